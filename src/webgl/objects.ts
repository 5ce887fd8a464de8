/** The objects that WebGL hands out in place of OpenGL's names. */
import type { Context } from '../gl/context';
import { invalidOperation, invalidValue } from '../gl/errors';
import type { Labelled, Names } from '../gl/names';
import type { Linkage } from '../gl/programs/linkage';
import { asInterface, checkInternal, INTERNAL, refuseType } from './idl';

/** What stands behind one WebGL object. */
interface Reference {
  readonly kind: ObjectKind;
  /** A restored context is a new one, so objects from before the loss no longer match. */
  readonly gl: Context;
  readonly name: number;
  deleted: boolean;
}

let referenceIn: (value: unknown) => Reference | undefined;

export class WebGLObject {
  readonly #reference: Reference;

  constructor(proof: unknown, reference: Reference) {
    checkInternal(proof);
    this.#reference = reference;
  }

  static {
    referenceIn = (value) =>
      typeof value === 'object' && value !== null && #reference in value ? value.#reference : undefined;
  }
}

/** One class of objects, and the way between them and their names. */
export class ObjectKind {
  readonly Class: typeof WebGLObject;
  /** By context, then name. */
  private readonly living = new WeakMap<Context, Map<number, WebGLObject>>();
  /** Deleted objects that are still attached somewhere. Their names may have gone to others. */
  private readonly lingering = new WeakMap<object, WebGLObject>();

  constructor(
    readonly title: string,
    private readonly namesIn: (gl: Context) => Names<object>,
  ) {
    this.Class = asInterface(title, class extends WebGLObject {});
  }

  wrap(gl: Context, name: number): WebGLObject {
    const object = new this.Class(INTERNAL, { kind: this, gl, name, deleted: false });
    if (!this.living.has(gl)) this.living.set(gl, new Map());
    if (name !== 0) this.living.get(gl)!.set(name, object);
    return object;
  }

  named(gl: Context, name: number): WebGLObject | null {
    return this.living.get(gl)?.get(name) ?? null;
  }

  /** For an item that may have been deleted. */
  holding(gl: Context, item: Labelled | null | undefined): WebGLObject | null {
    return item ? (this.lingering.get(item) ?? this.named(gl, item.name)) : null;
  }

  nameOf(gl: Context, value: unknown): number {
    const { name, deleted } = this.owned(gl, value);
    return deleted ? invalidOperation(`the ${this.title} has been deleted`) : name;
  }

  nameOrZero(gl: Context, value: unknown): number {
    return value == null ? 0 : this.nameOf(gl, value);
  }

  /** A deleted shader or program still works while it is attached or in use. */
  nameWhileAlive(gl: Context, value: unknown): number {
    const { name, deleted } = this.owned(gl, value);
    return deleted && !this.lingers(gl, name, value) ? invalidValue(`the ${this.title} has been deleted`) : name;
  }

  exists(gl: Context, value: unknown): boolean {
    if (value == null) return false;
    const { gl: owner, name, deleted } = this.reference(value);
    return owner === gl && (deleted ? this.lingers(gl, name, value) : this.namesIn(gl).get(name) !== undefined);
  }

  delete(gl: Context, value: unknown, command: (gl: Context, names: number[]) => void): void {
    if (value == null) return;
    const reference = this.owned(gl, value);
    if (reference.deleted) return;
    const item = this.namesIn(gl).get(reference.name);
    command(gl, [reference.name]);
    reference.deleted = true;
    this.living.get(gl)!.delete(reference.name);
    if (item) this.lingering.set(item, value as WebGLObject);
  }

  private lingers(gl: Context, name: number, value: unknown): boolean {
    const item = this.namesIn(gl).get(name);
    return item !== undefined && this.lingering.get(item) === value;
  }

  private reference(value: unknown): Reference {
    const reference = referenceIn(value);
    return reference?.kind === this ? reference : refuseType(value, `a ${this.title}`);
  }

  private owned(gl: Context, value: unknown): Reference {
    const reference = this.reference(value);
    if (reference.gl !== gl)
      invalidOperation(`the ${this.title} belongs to another context, or to this one before it was lost`);
    return reference;
  }
}

export const BUFFERS = new ObjectKind('WebGLBuffer', (gl) => gl.shared.buffers);
export const FRAMEBUFFERS = new ObjectKind('WebGLFramebuffer', (gl) => gl.framebuffers.names);
export const PROGRAMS = new ObjectKind('WebGLProgram', (gl) => gl.shared.programs);
export const RENDERBUFFERS = new ObjectKind('WebGLRenderbuffer', (gl) => gl.shared.renderbuffers);
export const SHADERS = new ObjectKind('WebGLShader', (gl) => gl.shared.programs);
export const TEXTURES = new ObjectKind('WebGLTexture', (gl) => gl.shared.textures);
export const QUERIES = new ObjectKind('WebGLQuery', (gl) => gl.queries.names);
export const SAMPLERS = new ObjectKind('WebGLSampler', (gl) => gl.shared.samplers);
export const SYNCS = new ObjectKind('WebGLSync', (gl) => gl.shared.syncs);
export const FEEDBACKS = new ObjectKind('WebGLTransformFeedback', (gl) => gl.feedback.names);
export const VERTEX_ARRAYS = new ObjectKind('WebGLVertexArrayObject', (gl) => gl.vertexArrays.names);
export const VERTEX_ARRAYS_OES = new ObjectKind('WebGLVertexArrayObjectOES', (gl) => gl.vertexArrays.names);

export const vertexArraysOf = (gl: Context): ObjectKind =>
  gl.api.name === 'webgl1' ? VERTEX_ARRAYS_OES : VERTEX_ARRAYS;

/** The location's number, if it came from this link of this program. */
export let locationIn: (linkage: Linkage | null | undefined, location: unknown) => number;

export class UniformLocation {
  /** Not the linkage itself, which a forgotten location would keep alive. */
  readonly #linkageId: number;
  readonly #location: number;

  constructor(proof: unknown, linkage: Linkage, location: number) {
    checkInternal(proof);
    this.#linkageId = linkage.id;
    this.#location = location;
  }

  static {
    locationIn = (linkage, value) => {
      if (typeof value !== 'object' || value === null || !(#location in value))
        refuseType(value, 'a WebGLUniformLocation');
      if (value.#linkageId !== linkage?.id) {
        invalidOperation(
          linkage ? 'the location is from another program, or from an earlier link' : 'no linked program is in use',
        );
      }
      return value.#location;
    };
  }
}

/** A result whose fields are fixed. */
class Record {
  constructor(proof: unknown, fields: object) {
    checkInternal(proof);
    for (const [name, value] of Object.entries(fields)) Object.defineProperty(this, name, { value, enumerable: true });
  }
}

const ActiveInfo = asInterface('WebGLActiveInfo', class extends Record {});
const PrecisionFormat = asInterface('WebGLShaderPrecisionFormat', class extends Record {});

export const activeInfo = (fields: WebGLActiveInfo): WebGLActiveInfo =>
  new ActiveInfo(INTERNAL, fields) as WebGLActiveInfo;

export const precisionFormat = (fields: WebGLShaderPrecisionFormat): WebGLShaderPrecisionFormat =>
  new PrecisionFormat(INTERNAL, fields) as WebGLShaderPrecisionFormat;

const KINDS = [
  BUFFERS,
  FRAMEBUFFERS,
  PROGRAMS,
  RENDERBUFFERS,
  SHADERS,
  TEXTURES,
  QUERIES,
  SAMPLERS,
  SYNCS,
  FEEDBACKS,
  VERTEX_ARRAYS,
];

export const OBJECT_CLASSES: readonly Function[] = [
  asInterface('WebGLObject', WebGLObject),
  ...KINDS.map((kind) => kind.Class),
  asInterface('WebGLUniformLocation', UniformLocation),
  ActiveInfo,
  PrecisionFormat,
];
