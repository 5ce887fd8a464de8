/** What a program is told before it is linked. */
import * as GL from '../../constants.generated';
import { LIMITS } from '../../limits';
import { checkIndex, checkList, checkString } from '../arguments';
import type { Context } from '../context';
import { describeValue, enumName, invalidEnum, invalidOperation, invalidValue } from '../errors';
import { lookUpProgram } from './objects';

function checkBindable(name: string): void {
  checkString(name, 'the name');
  if (name.startsWith('gl_')) invalidOperation(`${describeValue(name)} starts with gl_, which is kept for built-ins`);
}

/** Gives an attribute a location at the next link, unless the shader states one. */
export function bindAttribLocation(gl: Context, program: number, index: number, name: string): void {
  const object = lookUpProgram(gl, program);
  checkIndex(index, LIMITS.vertexAttributes, 'the attribute index');
  checkBindable(name);
  object.attributeBindings.set(name, index);
}

/** Gives a fragment output a draw buffer at the next link, unless the shader states one. */
export function bindFragDataLocation(gl: Context, program: number, colorNumber: number, name: string): void {
  bindFragDataLocationIndexed(gl, program, colorNumber, 0, name);
}

/** Like `bindFragDataLocation`; index 1 makes the output the second colour of dual-source blending. */
export function bindFragDataLocationIndexed(
  gl: Context,
  program: number,
  colorNumber: number,
  index: number,
  name: string,
): void {
  const object = lookUpProgram(gl, program);
  checkIndex(index, 2, 'the index');
  checkIndex(colorNumber, index === 0 ? LIMITS.drawBuffers : 1, 'the colour number');
  checkBindable(name);
  object.colourBindings.set(name, { location: colorNumber, index });
}

/** Names the outputs that transform feedback will capture after the next link. */
export function transformFeedbackVaryings(
  gl: Context,
  program: number,
  varyings: readonly string[],
  bufferMode: number,
): void {
  const object = lookUpProgram(gl, program);
  checkList(varyings, 'the varyings');
  for (const name of varyings) checkString(name, "a varying's name");
  const separate = bufferMode === GL.SEPARATE_ATTRIBS;
  if (!separate && bufferMode !== GL.INTERLEAVED_ATTRIBS) {
    invalidEnum(`${enumName(bufferMode)} is not INTERLEAVED_ATTRIBS or SEPARATE_ATTRIBS`);
  }
  if (separate && varyings.length > LIMITS.feedbackBuffers) {
    invalidValue(`SEPARATE_ATTRIBS takes at most ${LIMITS.feedbackBuffers} varyings, and there are ${varyings.length}`);
  }
  if (!gl.api.es) checkMarkers(varyings, separate);
  object.feedbackVaryings = [...varyings];
  object.separateFeedback = separate;
}

function checkMarkers(varyings: readonly string[], separate: boolean): void {
  const markers = varyings.filter((name) => /^gl_(NextBuffer|SkipComponents[1-4])$/.test(name));
  if (separate && markers.length > 0) invalidOperation(`${markers[0]} needs the mode INTERLEAVED_ATTRIBS`);
  const buffers = 1 + markers.filter((name) => name === 'gl_NextBuffer').length;
  if (buffers > LIMITS.feedbackBuffers) {
    invalidOperation(`the varyings go to ${buffers} buffers, and the limit is ${LIMITS.feedbackBuffers}`);
  }
}

/** Sets `PROGRAM_SEPARABLE` or `PROGRAM_BINARY_RETRIEVABLE_HINT` for the next link. */
export function programParameteri(gl: Context, program: number, pname: number, value: number | boolean): void {
  const object = lookUpProgram(gl, program);
  if (pname !== GL.PROGRAM_SEPARABLE && pname !== GL.PROGRAM_BINARY_RETRIEVABLE_HINT) {
    invalidEnum(`${enumName(pname)} is not a program parameter that can be set`);
  }
  if (typeof value !== 'boolean') checkIndex(value, 2, 'the value');
  object[pname === GL.PROGRAM_SEPARABLE ? 'separable' : 'binaryRetrievable'] = Boolean(value);
}
