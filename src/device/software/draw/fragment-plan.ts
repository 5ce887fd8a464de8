/** Decides, from a draw's state and its fragment shader, what happens before shading and what after. */
import * as GL from '../../../constants.generated';
import type { Format } from '../../../formats';
import { shaderTraits } from '../../../glsl/ir/traits';
import { walk } from '../../../glsl/ir/walk';
import type { ProgramCode } from '../../../glsl/program-code';
import type { DrawState, StencilFace, Surface } from '../../state';
import { colourMasks } from '../output/channel-masks';
import type { ColourKey } from '../output/colour-writer';
import { type DepthStencilKey, NO_TESTS, type StencilRule, writesStencil } from '../output/depth-stencil';
import { Flags } from '../layout/records';

/** A shader with fewer nodes costs about as much to run as to skip. */
const COSTLY_NODES = 24;

export interface FragmentPlan {
  readonly shades: boolean;
  readonly late: boolean;
  readonly earlyTests: DepthStencilKey;
  readonly lateTests: DepthStencilKey;
  readonly colours: readonly ColourKey[];
  readonly alphaToCoverage: boolean;
  readonly flags: number;
}

export const formatOf = (surface: Surface): Format => surface.texture.description.format;

export const isSameImage = (a: Surface | null, b: Surface | null): boolean =>
  a !== null && b !== null && a.texture === b.texture && a.level === b.level && a.layer === b.layer;

export const isMultisampled = ({ target, raster }: DrawState): boolean => target.samples > 1 && raster.multisample;

function stencilRule({ func, fail, depthFail, pass, writeMask }: StencilFace): StencilRule {
  return writeMask === 0 ? { func, fail: GL.KEEP, depthFail: GL.KEEP, pass: GL.KEEP } : { func, fail, depthFail, pass };
}

function testsOf({ target, depthStencil }: DrawState): DepthStencilKey {
  const { depthFunc: func, depthWrite: write, front, back } = depthStencil;
  const testsDepth = depthStencil.depthTest && (write || func !== GL.ALWAYS);
  const depth = testsDepth && target.depth ? { format: formatOf(target.depth), func, write } : null;
  const stencil =
    depthStencil.stencilTest && target.stencil
      ? { format: formatOf(target.stencil), front: stencilRule(front), back: stencilRule(back) }
      : null;
  return { depth, stencil, packed: depth !== null && stencil !== null && isSameImage(target.depth, target.stencil) };
}

function coloursOf({ target, output }: DrawState, code: ProgramCode): ColourKey[] {
  return target.colours.flatMap((surface, drawBuffer): ColourKey[] => {
    const state = output.colours[drawBuffer];
    if (!surface || !code.colours[drawBuffer]) return [];
    const format = formatOf(surface);
    if (colourMasks(format, state.writeMask).every((bits) => bits === 0)) return [];
    const srgb = format.srgb && output.srgb;
    const isFloat = format.colour.some((channel) => channel?.kind === 'float' || channel?.kind === 'ufloat');
    const blends = state.blend && output.logicOp === null && format.numberClass === 'float';
    const logicOp = isFloat || srgb ? null : output.logicOp;
    return [{ drawBuffer, format, srgb, writeMask: state.writeMask, blend: blends ? state : null, logicOp }];
  });
}

function replacesEveryColour({ target }: DrawState, colours: readonly ColourKey[]): boolean {
  const replaces = ({ format, writeMask, blend, logicOp }: ColourKey): boolean =>
    !blend && logicOp === null && colourMasks(format, writeMask).every((bits) => bits === -1);
  return colours.filter(replaces).length === target.colours.filter((surface) => surface).length;
}

/** Depths only move one way under these, so what fails before queued fragments are written would fail after. */
const isMonotonic = (func: number): boolean => [GL.LESS, GL.LEQUAL, GL.GREATER, GL.GEQUAL].includes(func);

export function planFragments(state: DrawState, code: ProgramCode, counts: boolean): FragmentPlan {
  const tests = testsOf(state);
  const plain = {
    shades: false,
    late: false,
    earlyTests: tests,
    lateTests: NO_TESTS,
    colours: [],
    alphaToCoverage: false,
    flags: 0,
  };
  if (!code.fragment) return plain;

  const { sideEffects, discards, outputs, systemInputs } = shaderTraits(code.fragment);
  const multisample = isMultisampled(state);
  const colours = coloursOf(state, code);
  const alphaToCoverage = multisample && state.raster.alphaToCoverage && code.colours[0] === 'float';
  const dropsSamples = discards || alphaToCoverage || (multisample && outputs.has('sampleMask'));
  const movesDepth = outputs.has('depth') && tests.depth !== null;
  const testsHaveEffects = counts || tests.depth?.write === true || writesStencil(tests);
  const late = !code.earlyFragmentTests && (movesDepth || sideEffects || (dropsSamples && testsHaveEffects));
  if (!late && !sideEffects && colours.length === 0) return plain;

  let cost = 0;
  let readsCoverage = systemInputs.has('sampleMask') || systemInputs.has('helperInvocation');
  readsCoverage ||= multisample && code.varyings.some(({ sampling }) => sampling === 'centroid');
  walk(code.fragment.body, (node) => {
    cost += node.kind === 'texture' || node.kind === 'loop' ? COSTLY_NODES : 1;
    readsCoverage ||= node.kind === 'interpolate';
  });
  const flags =
    (!late && !dropsSamples && replacesEveryColour(state, colours) ? Flags.OPAQUE : 0) |
    (late || sideEffects || readsCoverage ? Flags.INDISPENSABLE : 0) |
    (late ? Flags.LATE_TESTS : 0) |
    (cost >= COSTLY_NODES ? Flags.COSTLY : 0);
  if (!late) return { ...plain, shades: true, colours, alphaToCoverage, flags };

  const rejectsEarly = tests.depth && !tests.stencil && !movesDepth && !sideEffects && isMonotonic(tests.depth.func);
  const earlyTests = rejectsEarly ? { ...NO_TESTS, depth: { ...tests.depth!, write: false } } : NO_TESTS;
  return { shades: true, late, earlyTests, lateTests: tests, colours, alphaToCoverage, flags };
}
