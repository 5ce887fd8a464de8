/** Which dialect of GLSL a shader is written in, and what that dialect has. */
import type { ExtensionName } from './extensions';
import type { Stage } from './ir/ir';
import type { CompileOptions } from './shader';
import { fail } from './source';

export const NEVER = Infinity;

/** The first desktop and ES versions that have something, and the extensions that bring it earlier. */
export interface Since {
  readonly desktop: number;
  readonly es: number;
  readonly extensions: readonly string[];
}

export function since(desktop: number, es: number, ...extensions: ExtensionName[]): Since {
  return { desktop, es, extensions: extensions.map((name) => `GL_${name}`) };
}

export const ALWAYS = since(110, 100);
export const DESKTOP = since(110, NEVER);
export const GLSL_120 = since(120, 300);
export const GLSL_130 = since(130, 300);
export const PACK_420 = since(420, 310, 'ARB_shading_language_420pack');
export const DESKTOP_420 = since(420, NEVER, 'ARB_shading_language_420pack');
export const GPU_SHADER_5 = since(400, NEVER, 'ARB_gpu_shader5');
export const ENHANCED_LAYOUTS = since(440, NEVER, 'ARB_enhanced_layouts');
export const COMPUTE = since(430, 310, 'ARB_compute_shader');
export const IMAGES = since(420, 310, 'ARB_shader_image_load_store');
export const STORAGE_BLOCKS = since(430, 310, 'ARB_shader_storage_buffer_object');
export const COUNTERS = since(420, 310, 'ARB_shader_atomic_counters');
export const MULTISAMPLE_TEXTURES = since(150, 310, 'ARB_texture_multisample');
export const SAMPLE_INTERPOLATION = since(400, NEVER, 'ARB_gpu_shader5', 'OES_shader_multisample_interpolation');

export function versionName(version: number, es: boolean): string {
  return `GLSL ${es ? 'ES ' : ''}${(version / 100).toFixed(2)}`;
}

export class Language {
  readonly stage: Stage;
  readonly webgl: boolean;
  readonly es100: boolean;
  /** Enabled by `#extension`, with their `GL_` prefix. */
  readonly extensions = new Set<string>();
  /** Set by `#pragma STDGL invariant(all)`. */
  allInvariant = false;

  constructor(
    readonly options: CompileOptions,
    readonly version: number,
    readonly es: boolean,
    private readonly keepsLegacy: boolean,
  ) {
    this.stage = options.stage;
    this.webgl = options.api === 'webgl1' || options.api === 'webgl2';
    this.es100 = es && version === 100;
    // This one is older than `#extension`, so it starts enabled.
    if (!es && version < 140) this.extensions.add('GL_ARB_texture_rectangle');
  }

  /** The shader can use the fixed-function built-ins. */
  get compatibility(): boolean {
    return this.keepsLegacy || this.extensions.has('GL_ARB_compatibility');
  }

  /** What GLSL 1.30 deprecated stayed in the core profile until GLSL 4.20, and in GLSL ES until 3.00. */
  get keepsDeprecated(): boolean {
    return this.compatibility || this.version < (this.es ? 300 : 420);
  }

  get name(): string {
    return versionName(this.version, this.es);
  }

  has(feature: Since): boolean {
    if (this.version >= (this.es ? feature.es : feature.desktop)) return true;
    return this.extensions.size > 0 && feature.extensions.some((name) => this.extensions.has(name));
  }

  /** `what` is the subject of "… needs". */
  require(feature: Since, at: number, what: string): void {
    if (!this.has(feature)) fail(at, `${what} ${this.explainLack(feature)}`);
  }

  /** Completes a sentence whose subject is the missing feature. */
  explainLack(feature: Since): string {
    const version = this.es ? feature.es : feature.desktop;
    const ways = feature.extensions.filter((name) => name.startsWith('GL_ARB') !== this.es);
    if (version !== NEVER) ways.unshift(versionName(version, this.es));
    if (ways.length === 0) return `is not part of ${this.name}`;
    return `needs ${ways.join(' or ')}, and this shader is ${this.name}`;
  }
}
