/** The integer functions, and those that pack floats into integers. */
import type { Emitter } from '../emitter';
import type { Operator, Value } from '../ir/ir';
import { since, type Since } from '../language';
import { clamp, direct } from './maths';
import { each, type Emit, type Family, type FunctionTable } from './overloads';

const BITS = { since: since(400, 310, 'ARB_gpu_shader5') };
const BITS_WITH_OUTPUT = { ...BITS, purity: 'writes' } as const;
const UNORM_2X16 = since(400, 300, 'ARB_shading_language_packing', 'ARB_gpu_shader5');
const OTHER_2X16 = since(420, 300, 'ARB_shading_language_packing');
const ANY_4X8 = since(400, 310, 'ARB_shading_language_packing', 'ARB_gpu_shader5');

function extract(shiftRight: Operator): Emit {
  return each((e, value, offset, bits) => {
    const unused = e.op('isub', 32, bits);
    const field = e.op(shiftRight, e.op('shl', value, e.op('isub', unused, offset)), unused);
    return e.op('iselect', e.op('ieq', bits, 0), 0, field);
  });
}

function insert(e: Emitter, base: Value, inserted: Value, offset: Value, bits: Value): Value {
  const ones = e.op('iselect', e.op('ieq', bits, 0), 0, e.op('ushr', -1, e.op('isub', 32, bits)));
  const changed = e.op('iand', e.op('ixor', base, e.op('shl', inserted, offset)), e.op('shl', ones, offset));
  return e.op('ixor', base, changed);
}

function reverse(e: Emitter, value: Value): Value {
  return [0x55555555, 0x33333333, 0x0f0f0f0f, 0x00ff00ff, 0x0000ffff].reduce(
    (x, mask, step) =>
      e.op('ior', e.op('iand', e.op('ushr', x, 1 << step), mask), e.op('shl', e.op('iand', x, mask), 1 << step)),
    value,
  );
}

function highestBit(e: Emitter, value: Value): Value {
  const smeared = [1, 2, 4, 8, 16].reduce((x, shift) => e.op('ior', x, e.op('ushr', x, shift)), value);
  return e.op('isub', e.op('bitCount', smeared), 1);
}

function lowestBit(e: Emitter, x: Value): Value {
  return e.op('iselect', e.op('ieq', x, 0), -1, e.op('bitCount', e.op('iand', e.op('isub', x, 1), e.op('inot', x))));
}

function withOverflow(operator: 'iadd' | 'isub'): Family[] {
  const emit: Emit = ({ emitter: e, store }, x, y) => {
    const result = x.map((value, i) => e.op(operator, value, y[i]));
    const wrapped = x.map((value, i) =>
      operator === 'iadd' ? e.op('ult', result[i], value) : e.op('ult', value, y[i]),
    );
    store(
      2,
      wrapped.map((flag) => e.convert(flag, 'bool', 'uint')),
    );
    return result;
  };
  return [['U = U U out:U', emit, BITS_WITH_OUTPUT]];
}

function multiplyExtended(signature: string, high: Operator): Family[] {
  const emit: Emit = ({ emitter: e, store }, x, y) => {
    store(
      2,
      x.map((value, i) => e.op(high, value, y[i])),
    );
    store(
      3,
      x.map((value, i) => e.op('imul', value, y[i])),
    );
    return [];
  };
  return [[signature, emit, BITS_WITH_OUTPUT]];
}

/** How one float becomes a field of so many bits, and back. */
interface Encoding {
  readonly encode: (e: Emitter, value: Value, bits: number) => Value;
  readonly decode: (e: Emitter, word: Value, offset: number, bits: number) => Value;
}

const largest = (bits: number): number => (1 << bits) - 1;
const unsignedField = (e: Emitter, word: Value, offset: number, bits: number): Value =>
  e.op('iand', e.op('ushr', word, offset), largest(bits));
const quantise = (e: Emitter, value: Value, low: number, steps: number): Value =>
  e.op('floatToSigned', e.op('roundEven', e.op('fmul', clamp(e, value, low, 1), steps)));

const UNORM: Encoding = {
  encode: (e, value, bits) => quantise(e, value, 0, largest(bits)),
  decode: (e, word, offset, bits) =>
    e.op('fdiv', e.op('signedToFloat', unsignedField(e, word, offset, bits)), largest(bits)),
};
const SNORM: Encoding = {
  encode: (e, value, bits) => e.op('iand', quantise(e, value, -1, largest(bits - 1)), largest(bits)),
  decode: (e, word, offset, bits) => {
    const field = e.op('sshr', e.op('shl', word, 32 - offset - bits), 32 - bits);
    return e.op('fmax', e.op('fdiv', e.op('signedToFloat', field), largest(bits - 1)), -1);
  },
};
const HALF: Encoding = {
  encode: (e, value) => e.op('floatToHalfBits', value),
  decode: (e, word, offset, bits) => e.op('halfBitsToFloat', unsignedField(e, word, offset, bits)),
};

function pack({ encode }: Encoding, count: number, from: Since): Family[] {
  const bits = 32 / count;
  const emit: Emit = ({ emitter: e }, x) => [
    e.reduce(
      'ior',
      x.map((value, i) => e.op('shl', encode(e, value, bits), i * bits)),
    ),
  ];
  return [[`uint = vec${count}`, emit, { since: from }]];
}

function unpack({ decode }: Encoding, count: number, from: Since): Family[] {
  const bits = 32 / count;
  const emit: Emit = ({ emitter }, [word]) =>
    Array.from({ length: count }, (_, i) => decode(emitter, word, i * bits, bits));
  return [[`vec${count} = uint`, emit, { since: from }]];
}

export const INTEGERS: FunctionTable = {
  bitfieldExtract: () => [
    ['I = I int int', extract('sshr'), BITS],
    ['U = U int int', extract('ushr'), BITS],
  ],
  bitfieldInsert: () => [['I = I I int int, U = U U int int', each(insert), BITS]],
  bitfieldReverse: () => [['I = I, U = U', each(reverse), BITS]],
  bitCount: () => [['I = I, I = U', direct('bitCount'), BITS]],
  findLSB: () => [['I = I, I = U', each(lowestBit), BITS]],
  findMSB: () => [
    ['I = I', each((e, x) => highestBit(e, e.op('ixor', x, e.op('sshr', x, 31)))), BITS],
    ['I = U', each(highestBit), BITS],
  ],
  uaddCarry: () => withOverflow('iadd'),
  usubBorrow: () => withOverflow('isub'),
  umulExtended: () => multiplyExtended('void = U U out:U out:U', 'umulHigh'),
  imulExtended: () => multiplyExtended('void = I I out:I out:I', 'smulHigh'),

  packUnorm2x16: () => pack(UNORM, 2, UNORM_2X16),
  packSnorm2x16: () => pack(SNORM, 2, OTHER_2X16),
  packHalf2x16: () => pack(HALF, 2, OTHER_2X16),
  packUnorm4x8: () => pack(UNORM, 4, ANY_4X8),
  packSnorm4x8: () => pack(SNORM, 4, ANY_4X8),
  unpackUnorm2x16: () => unpack(UNORM, 2, UNORM_2X16),
  unpackSnorm2x16: () => unpack(SNORM, 2, OTHER_2X16),
  unpackHalf2x16: () => unpack(HALF, 2, OTHER_2X16),
  unpackUnorm4x8: () => unpack(UNORM, 4, ANY_4X8),
  unpackSnorm4x8: () => unpack(SNORM, 4, ANY_4X8),
};
