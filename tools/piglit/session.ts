// The state of one running shader test, and the form of its commands.
import { Failure, type Built } from './programs';

export interface Texture {
  name: number;
  width: number;
  height: number;
}

export class Session {
  programs: Built[] = [];
  /** The one that `uniform` commands address. */
  active: Built | undefined;
  pipeline = 0;
  linkErrorExpected = false;

  tolerance = [0.01, 0.01, 0.01, 0.01];
  clearBits = 0;
  /** By texture unit. */
  readonly textures = new Map<number, Texture>();
  /** By block index. */
  uniformBuffers: number[] = [];
  blockArrayIndex = 0;
  /** By binding. */
  readonly storageBuffers = new Map<number, number>();
  readonly counterBuffers = new Map<number, number>();
  /** The vertex arrays of the `[vertex data]` section and of rectangles. */
  vertexData = 0;
  rectangle: { vertexArray: number; buffer: number } | null = null;
  drawSize: [number, number];
  readSize: [number, number];

  constructor(
    readonly gl,
    readonly compatibility: boolean,
    readonly windowSize: [number, number],
  ) {
    this.drawSize = this.readSize = windowSize;
  }

  checkLinked(): void {
    const failed = this.programs.find(({ linkLog }) => linkLog !== null);
    if (failed) throw new Failure(`did not link: ${failed.linkLog}`);
  }

  get program(): number {
    this.checkLinked();
    return this.active!.program;
  }

  /** The value of a name such as `GL_LINES` or `nearest`. */
  enumOf(name: string): number {
    const bare = name.replace(/^GL_/, '').replace('CLIP_PLANE', 'CLIP_DISTANCE');
    const value = this.gl[bare] ?? this.gl[bare.toUpperCase()];
    if (typeof value !== 'number') throw new Failure(`unknown enum ${name}`);
    return value;
  }
}

/** By the words that start a command. Brackets and commas have been taken out of what follows them. */
export type Commands = Record<string, (session: Session, words: string[]) => void>;

/** Hexadecimal stands for a float's bits. */
export function floatOf(word: string): number {
  if (/^0x[\da-f]+$/i.test(word)) return new Float32Array(Uint32Array.of(Number(word)).buffer)[0];
  return /^-?inf/i.test(word) ? (word[0] === '-' ? -Infinity : Infinity) : parseFloat(word);
}

export function intOf(word: string): number {
  return word.startsWith('-') ? -parseInt(word.slice(1)) : parseInt(word);
}

/** For a type such as `vec3`, `uint` or `mat2`. */
export function valuesOf(type: string, words: string[]): Float32Array | Int32Array | Uint32Array {
  if (type[0] === 'i') return Int32Array.from(words, intOf);
  return type[0] === 'u' ? Uint32Array.from(words, intOf) : Float32Array.from(words, floatOf);
}
