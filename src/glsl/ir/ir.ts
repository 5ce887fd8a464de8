/**
 * The intermediate representation: scalar, structured, and with every function inlined.
 *
 * A value is computed once, where its node stands, and is visible to the later nodes of that body and of bodies nested
 * in them. Whatever must leave a body goes through a variable. Constants stand in no body and are visible everywhere.
 */

export type Stage = 'vertex' | 'fragment' | 'compute';

/** Signedness belongs to operators, so `int` serves GLSL's `int` and `uint`. */
export type ScalarType = 'float' | 'int' | 'bool';

type Signature = readonly [result: ScalarType, ...operands: ScalarType[]];

const family = <Name extends string>(signature: Signature, ...names: Name[]): Record<Name, Signature> =>
  Object.fromEntries(names.map((name) => [name, signature])) as Record<Name, Signature>;

/**
 * No operator traps. Shift counts wrap at 32, dividing by zero gives all ones, and float-to-integer conversions
 * saturate, with NaN giving 0. `fmin` and `fmax` give their first operand when either is NaN.
 */
export const OPERATORS = {
  ...family(['float', 'float', 'float'], 'fadd', 'fsub', 'fmul', 'fdiv', 'fmin', 'fmax', 'pow', 'atan2'),
  ...family(['float', 'float'], 'fneg', 'fabs', 'floor', 'ceil', 'trunc', 'roundEven', 'sqrt', 'inverseSqrt'),
  ...family(['float', 'float'], 'sin', 'cos', 'exp2', 'log2', 'asin', 'acos', 'atan'),
  ...family(['float', 'float'], 'dFdxFine', 'dFdyFine', 'dFdxCoarse', 'dFdyCoarse'),
  ...family(['bool', 'float', 'float'], 'feq', 'fne', 'flt', 'fle'),
  ...family(['int', 'int', 'int'], 'iadd', 'isub', 'imul', 'sdiv', 'udiv', 'srem', 'urem', 'smulHigh', 'umulHigh'),
  ...family(['int', 'int', 'int'], 'smin', 'smax', 'umin', 'umax', 'iand', 'ior', 'ixor', 'shl', 'sshr', 'ushr'),
  ...family(['int', 'int'], 'ineg', 'iabs', 'inot', 'bitCount'),
  ...family(['bool', 'int', 'int'], 'ieq', 'ine', 'slt', 'sle', 'ult', 'ule'),
  ...family(['bool', 'bool', 'bool'], 'and', 'or', 'xor'),
  ...family(['bool', 'bool'], 'not'),
  ...family(['int', 'float'], 'floatToSigned', 'floatToUnsigned', 'floatToBits', 'floatToHalfBits'),
  ...family(['float', 'int'], 'signedToFloat', 'unsignedToFloat', 'bitsToFloat', 'halfBitsToFloat'),
  ...family(['float', 'bool', 'float', 'float'], 'fselect'),
  ...family(['int', 'bool', 'int', 'int'], 'iselect'),
  ...family(['bool', 'bool', 'bool', 'bool'], 'bselect'),
};
export type Operator = keyof typeof OPERATORS;

/** What a stage is told about its invocation. `vertexId` includes the base vertex; `instanceId` starts at 0. */
export const SYSTEM_INPUTS = {
  vertexId: 'int',
  instanceId: 'int',
  drawId: 'int',
  baseVertex: 'int',
  baseInstance: 'int',
  /** Components: near, far. */
  depthRange: 'float',
  /** Lower-left origin, centres at halves. */
  fragCoord: 'float',
  /** Components: width, height; for `origin_upper_left`. */
  targetSize: 'float',
  frontFacing: 'bool',
  pointCoord: 'float',
  primitiveId: 'int',
  helperInvocation: 'bool',
  sampleId: 'int',
  samplePosition: 'float',
  sampleMask: 'int',
  sampleCount: 'int',
  localInvocationId: 'int',
  workGroupId: 'int',
  workGroupCount: 'int',
} as const satisfies Record<string, ScalarType>;
export type SystemInput = keyof typeof SYSTEM_INPUTS;

/**
 * `varying` is indexed by scalar slot, `colour` by 4 × draw buffer + component, `secondColour` (dual-source blending)
 * by component, and `feedback` by position in `ProgramCode.feedback.captures`.
 */
export type OutputName =
  | 'position'
  | 'pointSize'
  | 'clipDistance'
  | 'cullDistance'
  | 'varying'
  | 'feedback'
  | 'colour'
  | 'secondColour'
  | 'depth'
  | 'sampleMask';

/** Starts each invocation as zero. */
export interface Variable {
  readonly id: number;
  readonly type: ScalarType;
}

/** Private scalars that are indexed at run time. Starts as `constant`, which is never stored to, or else as zeros. */
export interface LocalArray {
  readonly id: number;
  readonly type: ScalarType;
  readonly length: number;
  readonly constant: Int32Array | null;
}

/** One of a program's buffer, sampler or image slots: `first + index`, with the index clamped below `count`. */
export interface SlotReference {
  readonly first: number;
  readonly count: number;
  readonly index: Value | null;
}

/** `uniforms` is the default block. Loads outside a memory give zero; stores outside it are dropped. */
export type Memory = 'uniforms' | 'shared' | SlotReference;

interface Computed<Kind extends string> {
  readonly kind: Kind;
  /** Unique among the values of one shader. */
  readonly id: number;
  readonly type: ScalarType;
}

export interface Constant extends Computed<'constant'> {
  /** As a signed 32-bit integer; a true bool is 1. */
  readonly bits: number;
}

export interface Operation extends Computed<'operation'> {
  readonly operator: Operator;
  readonly operands: readonly Value[];
}

/** In a vertex shader the slot is 4 × attribute location + component; in a fragment shader, a varying's scalar slot. */
export interface Input extends Computed<'input'> {
  readonly slot: number;
}

/** GLSL's `interpolateAt…`. Operands: none, the sample number, or the x and y offsets. */
export interface Interpolate extends Computed<'interpolate'> {
  readonly slot: number;
  readonly at: 'centroid' | 'sample' | 'offset';
  readonly operands: readonly Value[];
}

export interface System extends Computed<'system'> {
  readonly name: SystemInput;
  readonly component: number;
}

export interface Load extends Computed<'load'> {
  readonly variable: Variable;
}

/** The index is clamped to the array, as it is in `StoreElement`. */
export interface LoadElement extends Computed<'loadElement'> {
  readonly array: LocalArray;
  readonly index: Value;
}

/** A float or int at byte `offset + displacement`, a multiple of 4. Neighbouring words share one `offset` value. */
export interface LoadMemory extends Computed<'loadMemory'> {
  readonly memory: Memory;
  readonly offset: Value;
  readonly displacement: number;
}

/** The bytes bound to a buffer slot. */
export interface MemorySize extends Computed<'memorySize'> {
  readonly memory: SlotReference;
}

export type AtomicOperator = 'add' | 'and' | 'or' | 'xor' | 'smin' | 'smax' | 'umin' | 'umax' | 'exchange' | 'compare';

/** Gives the old value. `compare` stores `value` only where the old value equals `expected`. */
export interface Atomic extends Computed<'atomic'> {
  readonly operator: AtomicOperator;
  readonly memory: Memory;
  readonly offset: Value;
  readonly value: Value;
  readonly expected: Value | null;
}

/** One component of what a `TextureAccess` or `ImageAccess` gave. */
export interface Result extends Computed<'result'> {
  readonly source: TextureAccess | ImageAccess;
  readonly component: number;
}

export type Value =
  Constant | Operation | Input | Interpolate | System | Load | LoadElement | LoadMemory | MemorySize | Atomic | Result;

/**
 * Projection is already divided out. `sample` takes its level from derivatives, and stands in fragment shaders only.
 * A shadow lookup has one result, except `gather`; `size` has one per dimension, `queryLod` two.
 */
export interface TextureAccess {
  readonly kind: 'texture';
  readonly id: number;
  readonly mode: 'sample' | 'lod' | 'gradient' | 'fetch' | 'gather' | 'size' | 'levels' | 'samples' | 'queryLod';
  readonly sampler: SlotReference;
  /** Ends with the layer, for arrays. Ints for `fetch`. */
  readonly coordinates: readonly Value[];
  /** The bias of `sample`; the level of `lod`, `fetch` and `size`; the sample number of a multisample `fetch`. */
  readonly level: Value | null;
  readonly reference: Value | null;
  /** All of d/dx, then all of d/dy; empty unless the mode is `gradient`. */
  readonly gradients: readonly Value[];
  /** In texels; empty for none. */
  readonly offsets: readonly Value[];
  readonly gatherComponent: number;
}

/**
 * Cube faces count as layers, and a sample's number is the last coordinate.
 * `data` is four components for `store`, and value, then expected, for atomics.
 */
export interface ImageAccess {
  readonly kind: 'image';
  readonly id: number;
  readonly mode: 'load' | 'store' | 'size' | AtomicOperator;
  readonly image: SlotReference;
  readonly coordinates: readonly Value[];
  readonly data: readonly Value[];
}

export interface Store {
  readonly kind: 'store';
  readonly variable: Variable;
  readonly value: Value;
}

export interface StoreElement {
  readonly kind: 'storeElement';
  readonly array: LocalArray;
  readonly index: Value;
  readonly value: Value;
}

export interface StoreMemory {
  readonly kind: 'storeMemory';
  readonly memory: Memory;
  readonly offset: Value;
  readonly displacement: number;
  readonly value: Value;
}

export interface If {
  readonly kind: 'if';
  readonly condition: Value;
  readonly whenTrue: Body;
  readonly whenFalse: Body;
}

/** A `block` runs once. A `loop` repeats, spending fuel, until an `exit` leaves it. */
export interface Region {
  readonly kind: 'block' | 'loop';
  readonly id: number;
  readonly body: Body;
}

/** Goes to the end of the enclosing region with this id. It serves `break`, `continue` and `return`. */
export interface Exit {
  readonly kind: 'exit';
  readonly region: number;
}

/** A discarded fragment goes on as a helper, so that its neighbours keep their derivatives. */
export interface Marker {
  readonly kind: 'discard' | 'barrier' | 'memoryBarrier';
}

export type Node =
  | Exclude<Value, Constant>
  | TextureAccess
  | ImageAccess
  | Store
  | StoreElement
  | StoreMemory
  | If
  | Region
  | Exit
  | Marker;

export type Body = readonly Node[];

/** Read once the body has ended, so the value stands in the outermost body or is a constant. */
export interface Output {
  readonly name: OutputName;
  readonly index: number;
  readonly value: Value;
}

export interface Shader {
  readonly stage: Stage;
  readonly body: Body;
  /** An output that is not listed is zero; an absent `depth`, `pointSize` or `sampleMask` leaves the fixed one. */
  readonly outputs: readonly Output[];
}
