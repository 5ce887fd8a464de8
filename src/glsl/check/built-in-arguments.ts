/** What some built-in functions ask of their arguments besides a type. */
import { LIMITS } from '../../limits';
import type { Overload } from '../built-ins/overloads';
import { GPU_SHADER_5 } from '../language';
import { MemoryQualifier } from '../qualifiers';
import { fail } from '../source';
import { type Expression, isAccess, NOT_CONSTANT, rootVariable } from '../tree';
import { markWritten, memoryQualifiersOf } from './access';
import type { Checker } from './checker';

export function checkBuiltInArguments(checker: Checker, overload: Overload, args: readonly Expression[]): void {
  const { name } = overload;
  overload.parameters.forEach(({ role }, i) => {
    const arg = args[i];
    switch (role) {
      case 'gatherOffset':
        if (!checker.language.has(GPU_SHADER_5)) requireConstant(arg, `the offset of ${name}`);
        return;
      case 'gatherOffsets':
        return requireConstant(arg, `the offsets of ${name}`);
      case 'offset':
        return checkConstantRange(checker, arg, `the offset of ${name}`, LIMITS.minTexelOffset, LIMITS.maxTexelOffset);
      case 'component':
        return checkConstantRange(checker, arg, `the component of ${name}`, 0, 3);
      case 'interpolant':
        return checkInterpolant(checker, name, arg);
      case 'memory':
        return checkAtomicTarget(name, arg);
      case 'image':
        return checkImage(checker, name, arg);
    }
  });
}

function requireConstant(arg: Expression, what: string): void {
  if (arg.traits & NOT_CONSTANT) fail(arg.at, `${what} must be a constant expression`);
}

function checkConstantRange(checker: Checker, arg: Expression, what: string, least: number, most: number): void {
  requireConstant(arg, what);
  const outside = checker.fold(arg).bits.find((value) => value < least || value > most);
  if (outside !== undefined) fail(arg.at, `${what} must be from ${least} to ${most}, not ${outside}`);
}

function checkInterpolant({ language }: Checker, name: string, arg: Expression): void {
  if (rootVariable(arg)?.storage !== 'in') fail(arg.at, `${name} needs an input of the shader`);
  for (let part = arg; isAccess(part); part = part.base) {
    if (part.kind === 'swizzle' && (language.es || language.version < 440)) {
      fail(arg.at, `in ${language.name}, ${name} cannot take a selection of components`);
    }
  }
}

function checkAtomicTarget(name: string, arg: Expression): void {
  const storage = rootVariable(arg)?.storage;
  if (storage !== 'buffer' && storage !== 'shared') fail(arg.at, `${name} needs a buffer or shared variable`);
  markWritten(arg, arg.at);
}

function checkImage({ language }: Checker, name: string, arg: Expression): void {
  const memory = memoryQualifiersOf(arg);
  if (name !== 'imageLoad' && memory & MemoryQualifier.readonly) fail(arg.at, `${name} cannot write a readonly image`);
  if (name !== 'imageStore' && memory & MemoryQualifier.writeonly)
    fail(arg.at, `${name} cannot read a writeonly image`);
  const format = rootVariable(arg)?.qualifiers.layout.format;
  if (language.es && name.startsWith('imageAtomic') && format && !format.startsWith('r32')) {
    fail(arg.at, `${name} needs an image of one 32-bit channel, not ${format}`);
  }
}
