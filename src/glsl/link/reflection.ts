/** What a program tells about itself: OpenGL's program interfaces. Every reflection call is a view of these lists. */
import type { Stage } from '../ir/ir';
import type { ArrayType, StructType, Type } from '../types';

/** What is left when structures and arrays have been taken apart. */
export type LeafType = Exclude<Type, ArrayType | StructType>;

export const STAGE_BITS: Readonly<Record<Stage, number>> = { vertex: 1, fragment: 2, compute: 32 };

export interface Resource {
  /** An array's ends in `[0]`. */
  readonly name: string;
  /** The `STAGE_BITS` of the stages that refer to it. */
  readonly stages: number;
}

/** A number that does not apply is -1. */
export interface VariableResource extends Resource {
  /** `void` for `gl_SkipComponents` and `gl_NextBuffer`. */
  readonly type: LeafType;
  readonly isArray: boolean;
  /** 1 for what is no array, and 0 for an unsized one. */
  readonly arraySize: number;
  readonly location: number;
  readonly component: number;
  /** Of a fragment output: 1 is the second colour of dual-source blending. */
  readonly colourIndex: number;
  readonly blockIndex: number;
  readonly counterBufferIndex: number;
  readonly feedbackBufferIndex: number;
  readonly offset: number;
  readonly arrayStride: number;
  readonly matrixStride: number;
  readonly rowMajor: boolean;
  readonly topLevelArraySize: number;
  readonly topLevelArrayStride: number;
  /** Of a uniform with a location: its first word in the default block, or its first sampler or image slot. */
  readonly storage: number;
}

/** A block, one binding's atomic counters, or a transform feedback buffer. */
export interface BufferResource extends Resource {
  /** As linked; a block's can be changed afterwards. */
  readonly binding: number;
  /** Of a feedback buffer, its stride. */
  readonly bytes: number;
  /** Indices into the matching list of variables. */
  readonly variables: readonly number[];
  /** In `ProgramCode.buffers`; -1 for a feedback buffer. */
  readonly slot: number;
}

export interface Reflection {
  readonly inputs: readonly VariableResource[];
  readonly outputs: readonly VariableResource[];
  readonly uniforms: readonly VariableResource[];
  readonly bufferVariables: readonly VariableResource[];
  readonly feedbackVaryings: readonly VariableResource[];
  readonly uniformBlocks: readonly BufferResource[];
  readonly storageBlocks: readonly BufferResource[];
  readonly counterBuffers: readonly BufferResource[];
  readonly feedbackBuffers: readonly BufferResource[];
}

type Identity = Pick<VariableResource, 'name' | 'type' | 'isArray' | 'arraySize'>;

export function variableResource(
  { name, type, isArray, arraySize }: Identity,
  stages: number,
  rest: Partial<VariableResource>,
): VariableResource {
  return {
    name,
    stages,
    type,
    isArray,
    arraySize,
    location: -1,
    component: 0,
    colourIndex: -1,
    blockIndex: -1,
    counterBufferIndex: -1,
    feedbackBufferIndex: -1,
    offset: -1,
    arrayStride: -1,
    matrixStride: -1,
    rowMajor: false,
    topLevelArraySize: 1,
    topLevelArrayStride: 0,
    storage: -1,
    ...rest,
  };
}

/** Splits a final subscript off a name. Anything but a plain decimal number is no subscript. */
export function splitSubscript(name: string): [base: string, index: number | null] {
  const open = name.lastIndexOf('[');
  const isSubscript = open > 0 && /^\[(0|[1-9]\d{0,9})\]$/.test(name.slice(open));
  return isSubscript ? [name.slice(0, open), Number(name.slice(open + 1, -1))] : [name, null];
}

const indices = new WeakMap<readonly { name: string }[], Map<string, number>>();

/** The position of the entry with this name, whose final `[0]` may be left out; or -1. */
export function indexOfName(list: readonly { readonly name: string }[], name: string): number {
  let byName = indices.get(list);
  if (!byName) indices.set(list, (byName = new Map(list.map((entry, index) => [entry.name, index]))));
  return byName.get(name) ?? byName.get(`${name}[0]`) ?? -1;
}

/** Finds a variable, or with a subscript one element of it. */
export function findElement<Entry extends Identity>(
  list: readonly Entry[],
  name: string,
): { entry: Entry; element: number | null } | null {
  const [base, element] = splitSubscript(name);
  const array = element === null ? undefined : list[indexOfName(list, `${base}[0]`)];
  if (array?.isArray && array.name === `${base}[0]`) {
    return element! < array.arraySize ? { entry: array, element } : null;
  }
  const entry = list[indexOfName(list, name)];
  return entry ? { entry, element: null } : null;
}
