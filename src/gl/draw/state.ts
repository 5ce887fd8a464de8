import type { DrawCall, DrawState, VertexInput } from '../../device/state';
import type { BufferObject } from '../buffers/buffer-object';
import type { Context } from '../context';
import type { Executable } from '../programs/executable';
import { executableForDraw } from '../programs/for-draw';
import { elementBufferForDraw, vertexInputForDraw } from '../vertex-arrays/for-draw';

/** Where a draw's program and vertices come from. The compatibility profile puts its own in place. */
export interface DrawSource {
  /** Null draws nothing. */
  executable(gl: Context): Executable | null;
  vertexInput(gl: Context, executable: Executable | null): VertexInput;
  constantAttributes(gl: Context, executable: Executable | null): Int32Array;
  elements(gl: Context): BufferObject;
}

export const BOUND_OBJECTS: DrawSource = {
  executable: (gl) => executableForDraw(gl, 'graphics'),
  vertexInput: (gl) => vertexInputForDraw(gl),
  constantAttributes: (gl) => gl.vertexArrays.constants,
  elements: (gl) => elementBufferForDraw(gl),
};

/** What the last validation found. It holds while `Context.dirty` is 0. */
export class DrawCache {
  source = BOUND_OBJECTS;
  executable: Executable | null = null;
  /** Null until an indexed draw asks. */
  elements: BufferObject | null = null;
  /** Whether draws reach the device: there is a vertex shader, and conditional rendering lets them by. */
  runs = false;

  /** Validation fills every field before a device sees it. */
  readonly state = {
    program: null,
    uniforms: null,
    resources: null,
    vertexInput: null,
    constantAttributes: null,
    feedback: null,
    target: null,
    view: null,
    raster: null,
    depthStencil: null,
    output: null,
  } as unknown as DrawState;

  readonly call: DrawCall = {
    mode: 0,
    indexBytes: 0,
    restartIndex: -1,
    first: 0,
    count: 0,
    instances: 0,
    baseVertex: 0,
    baseInstance: 0,
    drawId: 0,
  };
}
