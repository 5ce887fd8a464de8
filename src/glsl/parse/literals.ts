import { GLSL_130, type Language, since } from '../language';
import type { Token } from '../preprocess/scanner';
import { fail } from '../source';
import { FLOAT, INT, UINT } from '../types';
import type { Expression } from './syntax';

const INTEGER = /^(0[xX][\da-fA-F]+|0[0-7]*|[1-9]\d*)([uU]|[uU]?[lL])?$/;
const REAL = /^((?:\d+\.\d*|\.\d+)(?:[eE][-+]?\d+)?|\d+[eE][-+]?\d+)([fF]|lf|LF)?$/;

/** It came with GLSL 1.20, but drivers accept it in 1.10, and shaders rely on that. */
const FLOAT_SUFFIX = since(110, 300);

/** The value of a decimal, octal or hexadecimal integer without its suffix. */
export function integerValue(digits: string): number {
  return /^0\d/.test(digits) ? parseInt(digits, 8) : Number(digits);
}

export function numberLiteral({ text, at }: Token, language: Language): Expression {
  const real = REAL.exec(text);
  const [, digits, suffix] = real ?? INTEGER.exec(text) ?? fail(at, `'${text}' is not a valid number`);
  if (suffix && /l/i.test(suffix)) fail(at, `'${text}' is not supported: anygl leaves out 64-bit types`);
  if (suffix) language.require(real ? FLOAT_SUFFIX : GLSL_130, at, `the suffix '${suffix}'`);
  if (real) return { kind: 'literal', at, type: FLOAT, value: Number(digits) };
  const value = integerValue(digits);
  if (value >= 2 ** 32 && language.has(GLSL_130)) fail(at, `'${text}' does not fit in 32 bits`);
  return { kind: 'literal', at, type: suffix ? UINT : INT, value: value | 0 };
}
