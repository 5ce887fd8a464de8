import type { DrawCall, DrawState, VertexInput } from '../../device/state';
import type { BufferObject } from '../buffers/buffer-object';
import type { Context } from '../context';
import type { Executable } from '../programs/executable';
import { executableForDraw } from '../programs/for-draw';
import { vertexInputForDraw } from '../vertex-arrays/for-draw';

/** Where a draw's program and vertices come from. The compatibility profile puts its own in place. */
export interface DrawSource {
  /** May set more dirty bits. */
  beforeValidation?(gl: Context): void;
  /** Null draws nothing. */
  executable(gl: Context): Executable | null;
  vertexInput(gl: Context): VertexInput;
  constantAttributes(gl: Context): Int32Array;
  afterValidation?(gl: Context): void;
}

const BOUND_OBJECTS: DrawSource = {
  executable: (gl) => executableForDraw(gl, 'graphics'),
  vertexInput: (gl) => vertexInputForDraw(gl),
  constantAttributes: (gl) => gl.vertexArrays.constants,
};

/** What the last validation found. It holds while `Context.dirty` is 0. */
export class DrawCache {
  source: DrawSource = BOUND_OBJECTS;
  executable: Executable | null = null;
  /** Null until an indexed draw asks. */
  elements: BufferObject | null = null;
  /** Whether draws reach the device: there is a vertex shader, and conditional rendering lets them by. */
  runs = false;
  /** Debug messages that wait for the end of the draw. */
  readonly warnings: [type: number, id: number, severity: number, text: string][] = [];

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
