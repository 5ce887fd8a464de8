/** Draws that OpenGL runs with undefined results, and WebGL rejects. */
import type { DrawState } from '../../device/state';
import type { ProgramCode } from '../../glsl/program-code';
import type { Context } from '../context';
import { Dirty } from '../dirty';
import { invalidOperation } from '../errors';
import { checkConstantFactors } from '../state/blending';
import { checkAttributeClasses } from '../vertex-arrays/for-draw';

function checkStencilFaces({ depthStencil: { stencilTest, front, back }, target }: DrawState): void {
  if (!stencilTest || target.stencil === null) return;
  if (front.reference !== back.reference || front.readMask !== back.readMask || front.writeMask !== back.writeMask) {
    invalidOperation('front and back faces must have the same stencil reference, value mask and write mask');
  }
}

function checkOutputs(gl: Context, code: ProgramCode, { target, output, raster }: DrawState): void {
  const sources: number[] = [];
  const destinations: number[] = [];
  for (const [index, surface] of target.colours.entries()) {
    if (surface === null) continue;
    const { blend, writeMask, sourceRgb, destinationRgb } = output.colours[index];
    const { format } = surface.texture.description;
    if (blend) {
      sources.push(sourceRgb);
      destinations.push(destinationRgb);
    }
    if (writeMask === 0 || raster.discard) continue;
    const written = code.colours[index] ?? null;
    if (written === null)
      invalidOperation(`draw buffer ${index} is active, but the fragment shader has no output for it`);
    if (written !== format.numberClass) {
      invalidOperation(`fragment output ${index} is ${written}, but its draw buffer holds ${format.name}`);
    }
    const red = format.colour[0];
    if (blend && red?.kind === 'float' && red.bits === 32 && !gl.api.extensions.has('EXT_float_blend')) {
      invalidOperation(`blending into ${format.name} needs the extension EXT_float_blend`);
    }
  }
  if (sources.length > 1) checkConstantFactors(sources, destinations);
}

function checkDivisors(code: ProgramCode, { vertexInput }: DrawState): void {
  const used = vertexInput.attributes.filter((attribute, location) => attribute !== null && code.attributes[location]);
  if (used.length > 0 && used.every((attribute) => attribute!.divisor !== 0)) {
    invalidOperation('at least one enabled attribute must have a divisor of 0');
  }
}

export function checkWebGLState(gl: Context, code: ProgramCode, dirty: number): void {
  const { state } = gl.draws;
  if (dirty & (Dirty.DEPTH_STENCIL | Dirty.TARGET)) checkStencilFaces(state);
  if (dirty & (Dirty.PROGRAM | Dirty.TARGET | Dirty.OUTPUT | Dirty.RASTER)) checkOutputs(gl, code, state);
  if (dirty & (Dirty.PROGRAM | Dirty.VERTEX_INPUT)) {
    if (gl.api.name === 'webgl2') checkAttributeClasses(gl, code.attributes);
    else checkDivisors(code, state);
  }
}
