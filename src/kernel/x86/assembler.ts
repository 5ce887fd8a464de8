/** The encodings of x86-64 instructions, from Intel's manual, volume 2, chapter 2. It knows no instruction by name. */
import { BLOCK_BYTES, type Target } from '../ir';

export const [RAX, RCX, RDX, RBX, RSP, RBP, RSI, RDI, R8, R12, R13, R14, R15] = [
  0, 1, 2, 3, 4, 5, 6, 7, 8, 12, 13, 14, 15,
];
const NO_REGISTER = -1;

/** Two bases that are no register: the pool of constants, and the frame of the caller, whose size is not yet known. */
const POOL = -2;
const CALLER = -3;

export interface Memory {
  readonly base: number;
  readonly index: number;
  /** The index is shifted left by this. */
  readonly scale: number;
  readonly displacement: number;
}

/** A register of the bank that the instruction implies, or memory. */
export type Place = number | Memory;

export function at(base: number, displacement: number, index = NO_REGISTER, scale = 0): Memory {
  return { base, index, scale, displacement };
}

export const inCaller = (displacement: number): Memory => at(CALLER, displacement);

/** A vector instruction's opcode, such as `66 0F38 40`. `W1` is for the 64-bit lanes of its AVX-512 form. */
export interface Opcode {
  readonly prefix: number;
  readonly map: number;
  readonly byte: number;
  readonly wideLanes: boolean;
}

export function opcode(text: string): Opcode {
  const parts = text.split(' ');
  const prefix = ['66', 'F3', 'F2'].indexOf(parts[0]) + 1;
  const [map, byte, width] = parts.slice(prefix > 0 ? 1 : 0);
  return { prefix, map: ['0F', '0F38', '0F3A'].indexOf(map) + 1, byte: parseInt(byte, 16), wideLanes: width === 'W1' };
}

export class Label {
  position = -1;
}

/** Something whose bytes or position are settled only by `finish`. */
type Mark = { readonly position: number } & (
  | { readonly kind: 'label'; readonly label: Label }
  | { readonly kind: 'jump'; readonly label: Label }
  | { readonly kind: 'constant'; readonly offset: number; readonly trailing: number }
  | { readonly kind: 'frame'; readonly frame: FrameSize; readonly displacement: number }
  | { readonly kind: 'late'; readonly write: (position: number) => void }
);

export interface FrameSize {
  bytes: number;
}

export const NO_IMMEDIATE = -1;

export class Assembler {
  readonly vectorBytes: number;
  readonly hasAvx512: boolean;
  /** The encoding of the length of a whole vector. */
  readonly whole: number;
  /** Of the function being written. */
  frame: FrameSize = { bytes: 0 };
  private bytes: number[] = [];
  private readonly marks: Mark[] = [];
  private readonly pool: number[] = [];
  private readonly pooled = new Map<string, Memory>();

  constructor(target: Target) {
    this.vectorBytes = target.blocks * BLOCK_BYTES;
    this.hasAvx512 = target.name === 'avx512';
    this.whole = Math.log2(target.blocks);
  }

  raw(...bytes: number[]): void {
    this.bytes.push(...bytes);
  }

  word(value: number): void {
    this.bytes.push(value & 255, (value >> 8) & 255, (value >> 16) & 255, value >>> 24);
  }

  /** `code` is one byte, or 0x0F and one. `trailing` counts the bytes of an immediate that the caller adds. */
  general(code: number, register: number, place: Place, wide = false, trailing = 0): void {
    const rex = (wide ? 8 : 0) | ((register & 8) >> 1) | extensionsOf(place);
    if (rex !== 0) this.bytes.push(0x40 | rex);
    if (code > 0xff) this.bytes.push(code >> 8);
    this.bytes.push(code & 0xff);
    this.operands(register, place, trailing, true);
  }

  /** In the form that the target's vectors need. `mask` is one of AVX-512's mask registers. */
  vector(
    code: Opcode,
    register: number,
    second: number,
    place: Place,
    immediate = NO_IMMEDIATE,
    length = this.whole,
    mask = 0,
  ): void {
    if (!this.hasAvx512) return this.vex(code, register, second, place, immediate, length);
    const extensions = extensionsOf(place) | (typeof place === 'number' ? (place & 16) >> 3 : 0);
    this.bytes.push(
      0x62,
      (~((((register & 8) >> 1) | extensions) << 5) & 0xe0) | (~register & 16) | code.map,
      (code.wideLanes ? 0x80 : 0) | ((~second & 15) << 3) | 4 | code.prefix,
      (length << 5) | ((~second & 16) >> 1) | mask,
    );
    // A one-byte displacement would be scaled by the size of the operand.
    this.rest(code, register, place, immediate, false);
  }

  vex(code: Opcode, register: number, second: number, place: Place, immediate = NO_IMMEDIATE, length = 0): void {
    const extensions = extensionsOf(place);
    const last = ((~second & 15) << 3) | (length << 2) | code.prefix;
    if (extensions === 0 && code.map === 1) this.bytes.push(0xc5, ((~register & 8) << 4) | last);
    else this.bytes.push(0xc4, (~((((register & 8) >> 1) | extensions) << 5) & 0xe0) | code.map, last);
    this.rest(code, register, place, immediate, true);
  }

  /** Where a whole vector of these words lies. */
  constant(words: readonly number[]): Memory {
    const key = words.join();
    if (!this.pooled.has(key)) this.pooled.set(key, at(POOL, 4 * (this.pool.push(...words) - words.length)));
    return this.pooled.get(key)!;
  }

  bind(label: Label): void {
    this.marks.push({ kind: 'label', position: this.bytes.length, label });
  }

  /** The four bytes that end a jump or a call. */
  distanceTo(label: Label): void {
    this.marks.push({ kind: 'jump', position: this.bytes.length, label });
    this.word(0);
  }

  /** Four bytes: the size of this function's frame, and so much more. */
  frameSize(displacement = 0): void {
    this.marks.push({ kind: 'frame', position: this.bytes.length, frame: this.frame, displacement });
    this.word(0);
  }

  /** Lets `write` add bytes here once all else is known. They may refer to no label, constant or caller. */
  later(write: (position: number) => void): void {
    this.marks.push({ kind: 'late', position: this.bytes.length, write });
  }

  /** Pads with as few no-ops as it can, until `ahead` more bytes would end on a boundary. */
  align(boundary: number, ahead = 0): void {
    this.later((position) => {
      for (let left = -(position + ahead) & (boundary - 1); left > 0; left -= NO_OPS.length) {
        this.bytes.push(...NO_OPS[Math.min(left, NO_OPS.length) - 1]);
      }
    });
  }

  /** The code, and then the constants. It may be put at any multiple of 64. */
  finish(): Uint8Array {
    const early = this.bytes;
    // Only the late bytes are written now. They go between the early ones.
    const late: number[] = (this.bytes = []);
    const insertions: [position: number, lateEnd: number][] = [];
    const positions = this.marks.map((mark) => {
      const before = late.length;
      if (mark.kind === 'late') mark.write(mark.position + before);
      else if (mark.kind === 'label') mark.label.position = mark.position + before;
      if (late.length > before) insertions.push([mark.position, late.length]);
      return mark.position + before;
    });

    const poolStart = (early.length + late.length + 63) & ~63;
    const code = new Uint8Array(poolStart + 4 * this.pool.length);
    code.set(early);
    for (let index = insertions.length - 1, end = early.length; index >= 0; index--) {
      const [position, lateEnd] = insertions[index];
      const lateStart = index > 0 ? insertions[index - 1][1] : 0;
      code.copyWithin(position + lateEnd, position, end);
      code.set(late.slice(lateStart, lateEnd), position + lateStart);
      end = position;
    }
    new Int32Array(code.buffer, poolStart).set(this.pool);
    const view = new DataView(code.buffer);
    this.marks.forEach((mark, index) => {
      const position = positions[index];
      if (mark.kind === 'jump') view.setInt32(position, mark.label.position - (position + 4), true);
      else if (mark.kind === 'frame') view.setInt32(position, mark.frame.bytes + mark.displacement, true);
      else if (mark.kind === 'constant') {
        view.setInt32(position, poolStart + mark.offset - (position + 4 + mark.trailing), true);
      }
    });
    return code;
  }

  private rest(code: Opcode, register: number, place: Place, immediate: number, mayBeShort: boolean): void {
    this.bytes.push(code.byte);
    this.operands(register, place, immediate === NO_IMMEDIATE ? 0 : 1, mayBeShort);
    if (immediate !== NO_IMMEDIATE) this.bytes.push(immediate);
  }

  /** The ModR/M and SIB bytes, and the displacement. */
  private operands(register: number, place: Place, trailing: number, mayBeShort: boolean): void {
    const { bytes } = this;
    const field = (register & 7) << 3;
    if (typeof place === 'number') return void bytes.push(0xc0 | field | (place & 7));
    const { base, index, scale, displacement } = place;
    if (base === POOL) {
      bytes.push(field | 5);
      this.marks.push({ kind: 'constant', position: bytes.length, offset: displacement, trailing });
      return this.word(0);
    }
    if (base === CALLER) {
      bytes.push(0x80 | field | RSP, 0x24);
      return this.frameSize(RETURN_ADDRESS_BYTES + displacement);
    }
    const isShort = mayBeShort && displacement >= -128 && displacement < 128;
    const mode = displacement === 0 && (base & 7) !== RBP ? 0 : isShort ? 0x40 : 0x80;
    if (index === NO_REGISTER && (base & 7) !== RSP) bytes.push(mode | field | (base & 7));
    else bytes.push(mode | field | 4, (scale << 6) | ((index === NO_REGISTER ? 4 : index & 7) << 3) | (base & 7));
    if (mode === 0x40) bytes.push(displacement & 255);
    else if (mode === 0x80) this.word(displacement);
  }
}

export const RETURN_ADDRESS_BYTES = 8;

/** The X and B bits, which make an index and a base one of the upper eight registers. */
function extensionsOf(place: Place): number {
  if (typeof place === 'number') return (place & 8) >> 3;
  return (place.index >= 8 ? 2 : 0) | (place.base >= 8 ? 1 : 0);
}

const NO_OPS = [
  [0x90],
  [0x66, 0x90],
  [0x0f, 0x1f, 0],
  [0x0f, 0x1f, 0x40, 0],
  [0x0f, 0x1f, 0x44, 0, 0],
  [0x66, 0x0f, 0x1f, 0x44, 0, 0],
  [0x0f, 0x1f, 0x80, 0, 0, 0, 0],
  [0x0f, 0x1f, 0x84, 0, 0, 0, 0, 0],
];
