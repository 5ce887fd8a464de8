/** GLSL's types. Numeric and opaque types exist once each, so `===` compares them; `sameType` compares any two. */
import { ALL_SHAPES, type TextureShape } from '../formats/shape';
import type { NumberClass } from './program-code';
import type { Qualifiers } from './qualifiers';

export type ScalarKind = NumberClass | 'bool';

interface Sized<Kind extends string> {
  readonly kind: Kind;
  /** As GLSL spells it: `vec3`, `Light[4]`. */
  readonly name: string;
  /**
   * How many scalars and opaque handles it holds. They are numbered in *flat order*: members as declared, elements by
   * index, matrices column by column.
   */
  readonly components: number;
}

/** A scalar, a vector (one column) or a matrix. */
export interface NumericType extends Sized<'numeric'> {
  readonly scalar: ScalarKind;
  readonly rows: number;
  readonly columns: number;
}

export interface ArrayType extends Sized<'array'> {
  readonly element: Type;
  /** `UNSIZED` until a size is known; after `combineUnits`, only for the last member of a storage block. */
  readonly length: number;
}

export interface Member {
  readonly name: string;
  readonly type: Type;
  /** A block's member has inherited the block's interpolation, memory qualifiers, matrix order and `xfb_buffer`. */
  readonly qualifiers: Qualifiers;
}

/** A structure, or the members of an interface block. */
export interface StructType extends Sized<'struct'> {
  readonly members: readonly Member[];
}

export interface SamplerType extends Sized<'sampler'> {
  readonly shape: TextureShape;
  readonly numberClass: NumberClass;
  readonly shadow: boolean;
}

export interface ImageType extends Sized<'image'> {
  readonly shape: TextureShape;
  readonly numberClass: NumberClass;
}

export type Type = NumericType | ArrayType | StructType | SamplerType | ImageType | Sized<'counter'> | Sized<'void'>;

export const UNSIZED = 0;
export const VOID: Type = { kind: 'void', name: 'void', components: 0 };
export const ATOMIC_UINT: Type = { kind: 'counter', name: 'atomic_uint', components: 1 };

const PREFIXES: Record<ScalarKind, string> = { float: '', int: 'i', uint: 'u', bool: 'b' };
const numericTypes: Record<ScalarKind, NumericType[]> = { float: [], int: [], uint: [], bool: [] };

function numericName(scalar: ScalarKind, rows: number, columns: number): string {
  if (columns > 1) return columns === rows ? `mat${rows}` : `mat${columns}x${rows}`;
  return rows === 1 ? scalar : `${PREFIXES[scalar]}vec${rows}`;
}

export function numericType(scalar: ScalarKind, rows = 1, columns = 1): NumericType {
  return (numericTypes[scalar][(columns - 1) * 4 + rows - 1] ??= {
    kind: 'numeric',
    name: numericName(scalar, rows, columns),
    components: rows * columns,
    scalar,
    rows,
    columns,
  });
}

export const FLOAT = numericType('float');
export const INT = numericType('int');
export const UINT = numericType('uint');
export const BOOL = numericType('bool');

export function arrayType(element: Type, length: number): ArrayType {
  const base = innermostElement(element).name;
  const name = `${base}[${length === UNSIZED ? '' : length}]${element.name.slice(base.length)}`;
  return { kind: 'array', name, components: element.components * length, element, length };
}

export function structType(name: string, members: readonly Member[]): StructType {
  const components = members.reduce((sum, member) => sum + member.type.components, 0);
  return { kind: 'struct', name, components, members };
}

const samplerTypes: Record<string, SamplerType> = {};
const imageTypes: Record<string, ImageType> = {};

export function samplerType(shape: TextureShape, numberClass: NumberClass, shadow: boolean): SamplerType {
  const name = `${PREFIXES[numberClass]}sampler${shape.suffix}${shadow ? 'Shadow' : ''}`;
  return (samplerTypes[name] ??= { kind: 'sampler', name, components: 1, shape, numberClass, shadow });
}

export function imageType(shape: TextureShape, numberClass: NumberClass): ImageType {
  const name = `${PREFIXES[numberClass]}image${shape.suffix}`;
  return (imageTypes[name] ??= { kind: 'image', name, components: 1, shape, numberClass });
}

const inEveryClass = <Opaque>(make: (shape: TextureShape, numberClass: NumberClass) => Opaque): Opaque[] =>
  ALL_SHAPES.flatMap((shape) => (['float', 'int', 'uint'] as const).map((numberClass) => make(shape, numberClass)));

export const hasShadowSampler = ({ dimensions, multisampled, buffer }: TextureShape): boolean =>
  dimensions < 3 && !multisampled && !buffer;

export const allSamplerTypes = (): SamplerType[] => [
  ...inEveryClass((shape, numberClass) => samplerType(shape, numberClass, false)),
  ...ALL_SHAPES.filter(hasShadowSampler).map((shape) => samplerType(shape, 'float', true)),
];

export const allImageTypes = (): ImageType[] => inEveryClass(imageType);

/** The type with all its array dimensions taken off. */
export function innermostElement(type: Type): Exclude<Type, ArrayType> {
  while (type.kind === 'array') type = type.element;
  return type;
}

/** The parts of a type are its members, elements, columns or components. */
export function partCount(type: Type): number {
  if (type.kind === 'array') return type.length;
  if (type.kind === 'struct') return type.members.length;
  return type.kind !== 'numeric' ? 1 : type.columns > 1 ? type.columns : type.rows;
}

export function partType(type: Type, index: number): Type {
  if (type.kind === 'array') return type.element;
  if (type.kind === 'struct') return type.members[Math.min(index, type.members.length - 1)].type;
  return type.kind === 'numeric' ? numericType(type.scalar, type.columns > 1 ? type.rows : 1) : type;
}

export const isScalar = (type: Type): type is NumericType => type.kind === 'numeric' && type.components === 1;

/** The product of all array dimensions; 1 for any other type. */
export function elementCount(type: Type): number {
  return type.kind === 'array' ? type.length * elementCount(type.element) : 1;
}

export function isOpaque(type: Type): boolean {
  return type.kind === 'sampler' || type.kind === 'image' || type.kind === 'counter';
}

/** Whether the type, or any element or member within it, passes the test. */
export function containsType(type: Type, test: (part: Type) => boolean): boolean {
  if (test(type)) return true;
  if (type.kind === 'array') return containsType(type.element, test);
  return type.kind === 'struct' && type.members.some((member) => containsType(member.type, test));
}

/** Equality within one compilation unit, where each structure declaration is a type of its own. */
export function identicalType(a: Type, b: Type): boolean {
  if (a === b) return true;
  return a.kind === 'array' && b.kind === 'array' && a.length === b.length && identicalType(a.element, b.element);
}

/** Equality across shaders: structures match by name and by their members' names and types. */
export function sameType(a: Type, b: Type): boolean {
  if (a === b) return true;
  if (a.kind === 'array') return b.kind === 'array' && a.length === b.length && sameType(a.element, b.element);
  if (a.kind !== 'struct' || b.kind !== 'struct') return false;
  return (
    a.name === b.name &&
    a.members.length === b.members.length &&
    a.members.every(({ name, type }, i) => name === b.members[i].name && sameType(type, b.members[i].type))
  );
}
