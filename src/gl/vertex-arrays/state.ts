import type { NumberClass } from '../../glsl/program-code';
import { LIMITS } from '../../limits';
import type { Context } from '../context';
import { Dirty } from '../dirty';
import { Names } from '../names';
import { VertexArray } from './vertex-array';

/** A context's vertex arrays, and the values that disabled attributes take. */
export class VertexArrayState {
  readonly names = new Names<VertexArray>();
  /** Bound for the name 0. In the core profile it can hold an element buffer, and nothing else. */
  readonly fallback: VertexArray;
  readonly fallbackIsUsable: boolean;
  bound: VertexArray;

  /** Four words for each attribute, seen both ways. */
  readonly constantInts = new Int32Array(LIMITS.vertexAttributes * 4);
  readonly constantFloats = new Float32Array(this.constantInts.buffer);
  readonly constantClasses = Array.from({ length: LIMITS.vertexAttributes }, (): NumberClass => 'float');
  private snapshot: Int32Array | null = null;

  constructor(private readonly gl: Context) {
    this.bound = this.fallback = new VertexArray(gl, 0);
    this.fallbackIsUsable = gl.api.name !== 'core';
    for (let index = 0; index < LIMITS.vertexAttributes; index++) this.constantFloats[index * 4 + 3] = 1;
  }

  /** An immutable copy, for draws. */
  get constants(): Int32Array {
    return (this.snapshot ??= this.constantInts.slice());
  }

  setConstant(index: number, numberClass: NumberClass, x: number, y: number, z: number, w: number): void {
    const words = numberClass === 'float' ? this.constantFloats : this.constantInts;
    words[index * 4] = x;
    words[index * 4 + 1] = y;
    words[index * 4 + 2] = z;
    words[index * 4 + 3] = w;
    this.constantClasses[index] = numberClass;
    this.snapshot = null;
    this.gl.dirty |= Dirty.VERTEX_INPUT;
  }

  bind(array: VertexArray): void {
    if (array === this.bound) return;
    this.bound = array;
    this.gl.dirty |= this.gl.api.es ? Dirty.VERTEX_INPUT | Dirty.FEEDBACK : Dirty.VERTEX_INPUT;
  }

  release(): void {
    for (const array of [this.fallback, ...this.names.values()]) array.detach();
  }
}
