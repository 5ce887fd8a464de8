/** What the front end tells the linker about a shader. */
import type { Stage } from './ir/ir';
import type { Qualifiers } from './qualifiers';
import type { StageCode, UnitCode } from './tree';
import type { Type } from './types';

export interface CompileOptions {
  readonly stage: Stage;
  /** Decides which versions are accepted, the default version, and whether WebGL's extra rules hold. */
  readonly api: 'core' | 'compatibility' | 'webgl1' | 'webgl2';
  /** The WebGL extensions that have been enabled, named as for `getExtension`. */
  readonly webglExtensions?: ReadonlySet<string>;
}

/** `system` is a built-in input that lowering supplies itself, such as `gl_FragCoord` or `gl_DepthRange`. */
export type GlobalStorage = 'in' | 'out' | 'uniform' | 'buffer' | 'shared' | 'private' | 'system';

/**
 * A variable or an interface block at global scope. A built-in is listed, under its `gl_` name, only if the shader uses
 * or redeclares it; the members of `gl_PerVertex` are listed as separate variables.
 */
export interface Global {
  /** For a block, the block's name. */
  readonly name: string;
  /** For a block, a structure with the block's name, or an array of it. */
  readonly type: Type;
  readonly storage: GlobalStorage;
  readonly qualifiers: Qualifiers;
  readonly block: { readonly instanceName: string | null } | null;
  readonly builtIn: boolean;
  /** The array's size was not declared: it is one more than the highest index used. */
  readonly implicitlySized: boolean;
  /** A uniform's initial value, in flat order: the bits of floats, and 0 or 1 for bools. */
  readonly initialValue: Int32Array | null;
  /** GLSL's static use: some expression names it, whether or not that can ever run. */
  readonly used: boolean;
  /** Some expression assigns to it, or to a part of it. */
  readonly written: boolean;
}

/** What layout declarations such as `layout(local_size_x = 8) in;` say about the whole stage. */
export interface StageLayout {
  readonly workGroupSize: readonly [number, number, number] | null;
  readonly earlyFragmentTests: boolean;
  readonly originUpperLeft: boolean;
  readonly pixelCentreInteger: boolean;
  /** Something in it is `precise`. */
  readonly precise: boolean;
  /** By feedback buffer, from every `xfb_stride` in the source. */
  readonly xfbStrides: ReadonlyMap<number, number>;
}

export interface ShaderInterface {
  readonly stage: Stage;
  /** As in `#version`: 100, 300 or 310 in GLSL ES, 110 to 460 otherwise. */
  readonly version: number;
  readonly es: boolean;
  /** Those that `#extension` enabled, with their `GL_` prefix. */
  readonly extensions: ReadonlySet<string>;
  /** In order of declaration. */
  readonly globals: readonly Global[];
  readonly layout: StageLayout;
}

/** One shader object's compilation unit. It never changes, so any number of programs can link it. */
export interface CompiledShader extends ShaderInterface {
  /** For `combineUnits` and lowering only. */
  readonly code: UnitCode;
}

export interface CompileResult {
  /** Null if there was an error. */
  readonly shader: CompiledShader | null;
  /** Warnings and errors, each with its line, column and source line. */
  readonly log: string;
}

/** All the units of one stage as one shader: each global appears once, and `main` and all that it calls are defined. */
export interface CombinedStage extends ShaderInterface {
  /** The globals that `main`, the functions that it calls, and global initialisers name. */
  readonly reachable: ReadonlySet<Global>;
  /** For lowering only. */
  readonly code: StageCode;
}

/** Thrown by `combineUnits` and `lowerStage`; the message belongs in the program's log. */
export class LinkError extends Error {}
