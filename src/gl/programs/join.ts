/** Runs stages of different programs together, and variants of a program, on the programs' own uniform values. */
import type { UniformValues } from '../../device/state';
import { generateCode, type GeneratedCode } from '../../glsl/link/generate';
import { type Variant, wordsOf } from '../../glsl/link/variant';
import { LinkError } from '../../glsl/shader';
import type { Context } from '../context';
import { invalidOperation } from '../errors';
import { Executable } from './executable';
import { UniformBlock, type Linkage } from './linkage';

/** Several default blocks end to end. It copies those that have changed whenever a device looks at it. */
export class JoinedUniforms implements UniformValues {
  /** A variant's own values, at the words that glsl/link/variant.ts names. Raise its version after writing. */
  readonly variant: UniformBlock;
  private readonly blocks: readonly UniformBlock[];
  private readonly copied: number[];
  private readonly joined: Int32Array;
  private changes = 0;

  constructor(parts: readonly Linkage[], variantWords: number) {
    this.variant = new UniformBlock(new Int32Array(variantWords));
    this.blocks = [...parts.map((part) => part.uniforms), this.variant];
    this.copied = this.blocks.map(() => -1);
    this.joined = new Int32Array(this.blocks.reduce((sum, block) => sum + block.words.length, 0));
  }

  get words(): Int32Array {
    this.refresh();
    return this.joined;
  }

  get version(): number {
    this.refresh();
    return this.changes;
  }

  private refresh(): void {
    for (let i = 0, start = 0; i < this.blocks.length; start += this.blocks[i++].words.length) {
      const { words, version } = this.blocks[i];
      if (version === this.copied[i]) continue;
      this.joined.set(words, start);
      this.copied[i] = version;
      this.changes++;
    }
  }
}

export type JoinedExecutable = Executable & { readonly uniforms: JoinedUniforms };

function generateJoined(vertex: Linkage, fragment: Linkage | null, variant: Variant | null): GeneratedCode {
  try {
    return generateCode({ vertex: vertex.linked, fragment: fragment?.linked }, variant);
  } catch (error) {
    if (error instanceof LinkError) invalidOperation(`the stages cannot run together: ${error.message}`);
    throw error;
  }
}

/** The vertex stage of one program with the fragment stage of the same or another. It lasts as long as both do. */
export function joinStages(
  gl: Context,
  vertex: Linkage,
  fragment: Linkage | null,
  variant: Variant | null = null,
): JoinedExecutable {
  const variantKey = variant && Object.values({ ...variant, effect: variant.effect?.name }).join();
  const key = `${vertex.id} ${fragment?.id} ${variantKey}`;
  let joined = vertex.joins.get(key);
  if (!joined) {
    const parts = fragment && fragment !== vertex ? [vertex, fragment] : [vertex];
    const uniforms = new JoinedUniforms(parts, wordsOf(variant));
    joined = new Executable(gl.device, generateJoined(vertex, fragment, variant), parts, uniforms);
    for (const part of parts) part.joins.set(key, joined);
  }
  return joined as JoinedExecutable;
}
