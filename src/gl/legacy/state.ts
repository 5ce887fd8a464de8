import * as GL from '../../constants.generated';
import { LEGACY_LIMITS, LIMITS } from '../../limits';
import type { Output } from '../c-forms/outputs';
import type { Context } from '../context';
import { Dirty } from '../dirty';
import type { Linkage } from '../programs/linkage';
import { mat4, type Matrix } from './algebra';
import { initialCombine } from './combine';
import { DirectDraws } from './draws';
import type { Steering } from './geometry';
import { Immediate } from './immediate';
import type { DisplayList, ListCompiler } from './list-compiler';
import type { Selection } from './on-demand/selection';
import type { Settings } from './settings';
import { TEXTURE_UNITS } from './slots';
import { LegacySource } from './source';

export const LIGHTS = LEGACY_LIMITS.lights;
export const MATRIX_STACK_DEPTH = 32;
export const NAME_STACK_DEPTH = 64;
export const STIPPLE_SIZE = 32;

/** Bits for the parts of the state that built-in uniforms are computed from. */
export const Part = {
  MODEL_VIEW: 1,
  PROJECTION: 2,
  TEXTURE_MATRICES: 4,
  LIGHTS: 8,
  MATERIALS: 16,
  OTHER: 32,
  ALL: 63,
} as const;

let clock = 0;

const times = <Item>(length: number, make: (index: number) => Item): Item[] =>
  Array.from({ length }, (_, i) => make(i));

export class MatrixStack {
  readonly matrices = [mat4.create()];
  depth = 1;

  constructor(readonly part: number) {}

  get top(): Matrix {
    return this.matrices[this.depth - 1];
  }
}

function defaultLight(index: number): Settings {
  const level = index === 0 ? 1 : 0;
  return {
    [GL.AMBIENT]: [0, 0, 0, 1],
    [GL.DIFFUSE]: [level, level, level, 1],
    [GL.SPECULAR]: [level, level, level, 1],
    [GL.POSITION]: [0, 0, 1, 0],
    [GL.SPOT_DIRECTION]: [0, 0, -1],
    [GL.SPOT_EXPONENT]: [0],
    [GL.SPOT_CUTOFF]: [180],
    [GL.CONSTANT_ATTENUATION]: [1],
    [GL.LINEAR_ATTENUATION]: [0],
    [GL.QUADRATIC_ATTENUATION]: [0],
  };
}

const grey = (level: number): number[] => [level, level, level, 1].map(Math.fround);

const defaultMaterial = (): Settings => ({
  [GL.AMBIENT]: grey(0.2),
  [GL.DIFFUSE]: grey(0.8),
  [GL.SPECULAR]: grey(0),
  [GL.EMISSION]: grey(0),
  [GL.SHININESS]: [0],
});

/** The capabilities that are on. It is replaced, never changed. */
export interface Switches {
  enabled: ReadonlySet<number>;
}

export interface TextureUnit extends Switches {
  readonly environment: Settings;
  readonly sprite: Settings;
  /** For S, T, R and Q. */
  readonly generators: readonly Settings[];
}

const defaultUnit = (): TextureUnit => ({
  enabled: new Set(),
  environment: { [GL.TEXTURE_ENV_MODE]: [GL.MODULATE], [GL.TEXTURE_ENV_COLOR]: [0, 0, 0, 0], ...initialCombine() },
  sprite: { [GL.COORD_REPLACE]: [GL.FALSE] },
  generators: times(4, (coordinate) => {
    const plane = [Number(coordinate === 0), Number(coordinate === 1), 0, 0];
    return { [GL.TEXTURE_GEN_MODE]: [GL.EYE_LINEAR], [GL.OBJECT_PLANE]: plane, [GL.EYE_PLANE]: plane };
  }),
});

export interface RasterPosition {
  readonly isValid: boolean;
  /** Window coordinates, and then the clip coordinate w. */
  readonly position: readonly number[];
  readonly colour: readonly number[];
  readonly secondary: readonly number[];
  /** Four for each texture unit. */
  readonly coordinates: readonly number[];
  readonly distance: number;
}

/** What the compatibility contexts of a share group have in common. */
export class SharedLegacy {
  readonly lists = new Map<number, DisplayList>();
  /** Where `genLists` starts to look. */
  nextList = 1;
  /** The fixed-function stages, by the key that their source is made from. */
  readonly stages = new Map<string, Linkage>();
  /** Null until the features that load on demand are used. A display list may carry their state to any context. */
  steering: Steering | null = null;
}

/** What a compatibility context has beyond a core one. */
export class LegacyState implements Switches {
  readonly shared: SharedLegacy;

  matrixMode: number = GL.MODELVIEW;
  readonly modelView = new MatrixStack(Part.MODEL_VIEW);
  readonly projection = new MatrixStack(Part.PROJECTION);
  readonly textureMatrices = times(TEXTURE_UNITS, () => new MatrixStack(Part.TEXTURE_MATRICES));

  /** Apart from the capabilities of texture units. */
  enabled: ReadonlySet<number> = new Set();
  readonly lights = times(LIGHTS, defaultLight);
  /** Front, then back. */
  readonly materials = times(2, defaultMaterial);
  readonly lightModel: Settings = {
    [GL.LIGHT_MODEL_AMBIENT]: grey(0.2),
    [GL.LIGHT_MODEL_LOCAL_VIEWER]: [0],
    [GL.LIGHT_MODEL_TWO_SIDE]: [0],
    [GL.LIGHT_MODEL_COLOR_CONTROL]: [GL.SINGLE_COLOR],
  };
  colourMaterialFace: number = GL.FRONT_AND_BACK;
  colourMaterialMode: number = GL.AMBIENT_AND_DIFFUSE;
  shadeModel: number = GL.SMOOTH;

  readonly fog: Settings = {
    [GL.FOG_MODE]: [GL.EXP],
    [GL.FOG_DENSITY]: [1],
    [GL.FOG_START]: [0],
    [GL.FOG_END]: [1],
    [GL.FOG_COLOR]: [0, 0, 0, 0],
    [GL.FOG_COORD_SRC]: [GL.FRAGMENT_DEPTH],
  };
  alphaFunc: number = GL.ALWAYS;
  alphaReference = 0;
  /** In eye coordinates. */
  readonly clipPlanes = times(LIMITS.clipDistances, () => [0, 0, 0, 0]);

  readonly units = times(TEXTURE_UNITS, defaultUnit);
  clientUnit = 0;

  raster: RasterPosition = {
    isValid: true,
    position: [0, 0, 0, 1],
    colour: [1, 1, 1, 1],
    secondary: [0, 0, 0, 1],
    coordinates: times(4 * TEXTURE_UNITS, (at) => Number(at % 4 === 3)),
    distance: 0,
  };
  zoom: readonly number[] = [1, 1];
  lineStipple = { factor: 1, pattern: 0xffff };
  /** A word for each row, whose lowest bit is the leftmost. */
  polygonStipple = new Int32Array(STIPPLE_SIZE).fill(-1);
  selectBuffer: { readonly size: number; readonly buffer: Output } | null = null;
  /** Null outside selection mode. */
  selection: Selection | null = null;

  /** What `popAttrib` and `popClientAttrib` must do. */
  readonly attributeStack: (() => void)[][] = [];
  readonly clientAttributeStack: (() => void)[][] = [];

  listBase = 0;
  /** Set between `newList` and `endList`, except while a list runs. */
  compiler: ListCompiler | null = null;
  /** How many lists are running, one inside another. */
  listDepth = 0;

  /** Tells contexts apart without holding on to them. */
  readonly id = ++clock;
  /** By the number of a `Part`'s bit. */
  private readonly changedAt = [0, 0, 0, 0, 0, 0];
  readonly immediate: Immediate;
  readonly source: LegacySource;
  readonly draws: DirectDraws;

  constructor(private readonly gl: Context) {
    this.shared = gl.shared.legacy ??= new SharedLegacy();
    this.immediate = new Immediate(gl, this);
    this.draws = new DirectDraws(gl, this);
    this.source = gl.draws.source = new LegacySource(gl, this);
  }

  /** Values that only uniforms depend on have changed. */
  touch(part: number): void {
    this.changedAt[31 - Math.clz32(part)] = ++clock;
    this.gl.dirty |= Dirty.BUILT_INS;
  }

  get now(): number {
    return clock;
  }

  /** As `Part` bits. */
  changedSince(time: number): number {
    let parts = 0;
    for (let bit = 0; bit < this.changedAt.length; bit++) if (this.changedAt[bit] > time) parts |= 1 << bit;
    return parts;
  }

  /** State that the shaders are generated from has changed. */
  reshape(): void {
    this.gl.dirty |= Dirty.PROGRAM;
  }

  release(): void {
    this.compiler?.list.destroy();
    this.immediate.release();
    this.source.release();
  }
}

/** For the commands that only a compatibility context has. */
export const legacyOf = (gl: Context): LegacyState => gl.legacy!;
