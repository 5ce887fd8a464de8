/** The angle, exponential and common functions. */
import type { Emitter } from '../emitter';
import type { Operator, Value } from '../ir/ir';
import { DESKTOP, GLSL_130, GPU_SHADER_5, since } from '../language';
import { each, type Emit, type Family, type FunctionTable } from './overloads';

const FROM_130 = { since: GLSL_130 };
const BIT_ENCODING = { since: since(330, 300, 'ARB_shader_bit_encoding', 'ARB_gpu_shader5') };
const FLOAT_PARTS = since(400, 310, 'ARB_gpu_shader5');
const INTEGER_MIX = since(450, 310, 'ARB_ES3_1_compatibility', 'EXT_shader_integer_mix');

export const direct = (operator: Operator): Emit => each((e, ...operands) => e.op(operator, ...operands));

const exp = (e: Emitter, x: Value): Value => e.op('exp2', e.op('fmul', x, Math.LOG2E));
const log = (e: Emitter, x: Value): Value => e.op('fmul', e.op('log2', x), Math.LN2);
const half = (e: Emitter, x: Value): Value => e.op('fmul', x, 0.5);
const isInfinite = (e: Emitter, x: Value): Value => e.op('feq', e.op('fabs', x), Infinity);

/** NaN gives the lower bound, as on GPUs: the IR's `fmax` then gives its first operand. */
export function clamp(e: Emitter, x: Value, low: Value | number, high: Value | number): Value {
  return e.op('fmin', e.op('fmax', low, x), high);
}

export function sign(e: Emitter, x: Value): Value {
  return e.op('fselect', e.op('flt', 0, x), 1, e.op('fselect', e.op('flt', x, 0), -1, 0));
}

function tanh(e: Emitter, x: Value): Value {
  // Past 10 the result is 1 to the last bit, and the exponential would overflow.
  const growth = exp(e, e.op('fmul', clamp(e, x, -10, 10), 2));
  return e.op('fdiv', e.op('fsub', growth, 1), e.op('fadd', growth, 1));
}

/** log(x + √(x² + addend)) */
function inverseHyperbolic(e: Emitter, x: Value, addend: number): Value {
  return log(e, e.op('fadd', x, e.op('sqrt', e.op('fadd', e.op('fmul', x, x), addend))));
}

function smoothstep(e: Emitter, from: Value, to: Value, x: Value): Value {
  const t = clamp(e, e.op('fdiv', e.op('fsub', x, from), e.op('fsub', to, from)), 0, 1);
  return e.op('fmul', e.op('fmul', t, t), e.op('fsub', 3, e.op('fadd', t, t)));
}

const biasedExponent = (e: Emitter, bits: Value): Value => e.op('iand', e.op('ushr', bits, 23), 0xff);

/** Replaces a float's biased exponent. Where either the old or the new one is below 1, gives zero with the float's sign. */
function withExponent(e: Emitter, bits: Value, biased: Value | number): Value {
  const isZero = e.op('slt', e.op('smin', biasedExponent(e, bits), biased), 1);
  const replaced = e.op('ior', e.op('iand', bits, 0x807fffff), e.op('shl', biased, 23));
  return e.op('bitsToFloat', e.op('iselect', isZero, e.op('iand', bits, 1 << 31), replaced));
}

function ldexp(e: Emitter, x: Value, exponent: Value): Value {
  const bits = e.op('floatToBits', x);
  const biased = e.op('iadd', biasedExponent(e, bits), e.op('smin', exponent, 255));
  return e.op(
    'fselect',
    e.op('slt', biased, 255),
    withExponent(e, bits, biased),
    e.op('fmul', withExponent(e, bits, 254), 2),
  );
}

const frexp: Emit = ({ emitter: e, store }, x) => {
  const words = x.map((value) => e.op('floatToBits', value));
  const exponents = words.map((bits) => biasedExponent(e, bits));
  store(
    1,
    exponents.map((biased) => e.op('iselect', e.op('ieq', biased, 0), 0, e.op('isub', biased, 126))),
  );
  return words.map((bits) => withExponent(e, bits, 126));
};

const modf: Emit = ({ emitter: e, store }, x) => {
  const whole = x.map((value) => e.op('trunc', value));
  store(1, whole);
  return x.map((value, i) => e.op('fselect', isInfinite(e, value), 0, e.op('fsub', value, whole[i])));
};

function unaryFloat(emit: Emit, conditions?: Family[2]): Family[] {
  return [['F = F', emit, conditions]];
}

function extreme(float: Operator, int: Operator, uint: Operator): Family[] {
  return [
    ['F = F F, F = F float', direct(float)],
    ['I = I I, I = I int', direct(int), FROM_130],
    ['U = U U, U = U uint', direct(uint), FROM_130],
  ];
}

const choose = each((e, x, y, a) => e.builder.select(a, y, x));

/** GLSL 4.40 defines noise to be zero. */
function noise(result: string): Family[] {
  return [
    [`${result} = F`, ({ emitter, overload }) => emitter.zeros(overload.result), { since: DESKTOP, purity: 'reads' }],
  ];
}

export const MATHS: FunctionTable = {
  radians: () => unaryFloat(each((e, x) => e.op('fmul', x, Math.PI / 180))),
  degrees: () => unaryFloat(each((e, x) => e.op('fmul', x, 180 / Math.PI))),
  sin: () => unaryFloat(direct('sin')),
  cos: () => unaryFloat(direct('cos')),
  tan: () => unaryFloat(each((e, x) => e.op('fdiv', e.op('sin', x), e.op('cos', x)))),
  asin: () => unaryFloat(direct('asin')),
  acos: () => unaryFloat(direct('acos')),
  atan: () => [...unaryFloat(direct('atan')), ['F = F F', direct('atan2')]],
  sinh: () =>
    unaryFloat(
      each((e, x) => half(e, e.op('fsub', exp(e, x), exp(e, e.op('fneg', x))))),
      FROM_130,
    ),
  cosh: () =>
    unaryFloat(
      each((e, x) => half(e, e.op('fadd', exp(e, x), exp(e, e.op('fneg', x))))),
      FROM_130,
    ),
  tanh: () => unaryFloat(each(tanh), FROM_130),
  asinh: () =>
    unaryFloat(
      each((e, x) => e.op('fmul', sign(e, x), inverseHyperbolic(e, e.op('fabs', x), 1))),
      FROM_130,
    ),
  acosh: () =>
    unaryFloat(
      each((e, x) => inverseHyperbolic(e, x, -1)),
      FROM_130,
    ),
  atanh: () =>
    unaryFloat(
      each((e, x) => half(e, log(e, e.op('fdiv', e.op('fadd', x, 1), e.op('fsub', 1, x))))),
      FROM_130,
    ),

  pow: () => [['F = F F', direct('pow')]],
  exp: () => unaryFloat(each(exp)),
  log: () => unaryFloat(each(log)),
  exp2: () => unaryFloat(direct('exp2')),
  log2: () => unaryFloat(direct('log2')),
  sqrt: () => unaryFloat(direct('sqrt')),
  inversesqrt: () => unaryFloat(direct('inverseSqrt')),

  abs: () => [...unaryFloat(direct('fabs')), ['I = I', direct('iabs'), FROM_130]],
  sign: () => [...unaryFloat(each(sign)), ['I = I', each((e, x) => e.op('smin', e.op('smax', x, -1), 1)), FROM_130]],
  floor: () => unaryFloat(direct('floor')),
  ceil: () => unaryFloat(direct('ceil')),
  trunc: () => unaryFloat(direct('trunc'), FROM_130),
  round: () => unaryFloat(direct('roundEven'), FROM_130),
  roundEven: () => unaryFloat(direct('roundEven'), FROM_130),
  fract: () => unaryFloat(each((e, x) => e.op('fsub', x, e.op('floor', x)))),
  mod: () => [
    ['F = F F, F = F float', each((e, x, y) => e.op('fsub', x, e.op('fmul', y, e.op('floor', e.op('fdiv', x, y)))))],
  ],
  modf: () => [['F = F out:F', modf, { since: GLSL_130, purity: 'writes' }]],
  min: () => extreme('fmin', 'smin', 'umin'),
  max: () => extreme('fmax', 'smax', 'umax'),
  clamp: () => [
    ['F = F F F, F = F float float', each(clamp)],
    ['I = I I I, I = I int int', each((e, x, low, high) => e.op('smin', e.op('smax', x, low), high)), FROM_130],
    ['U = U U U, U = U uint uint', each((e, x, low, high) => e.op('umin', e.op('umax', x, low), high)), FROM_130],
  ],
  mix: () => [
    [
      'F = F F F, F = F F float',
      each((e, x, y, a) => e.op('fadd', e.op('fmul', x, e.op('fsub', 1, a)), e.op('fmul', y, a))),
    ],
    ['F = F F B', choose, FROM_130],
    ['I = I I B, U = U U B, B = B B B', choose, { since: INTEGER_MIX }],
  ],
  step: () => [['F = F F, F = float F', each((e, edge, x) => e.op('fselect', e.op('flt', x, edge), 0, 1))]],
  smoothstep: () => [['F = F F F, F = float float F', each(smoothstep)]],
  isnan: () => [['B = F', each((e, x) => e.op('fne', x, x)), FROM_130]],
  isinf: () => [['B = F', each(isInfinite), FROM_130]],
  floatBitsToInt: () => [['I = F', direct('floatToBits'), BIT_ENCODING]],
  floatBitsToUint: () => [['U = F', direct('floatToBits'), BIT_ENCODING]],
  intBitsToFloat: () => [['F = I', direct('bitsToFloat'), BIT_ENCODING]],
  uintBitsToFloat: () => [['F = U', direct('bitsToFloat'), BIT_ENCODING]],
  fma: () => [['F = F F F', each((e, a, b, c) => e.op('fadd', e.op('fmul', a, b), c)), { since: GPU_SHADER_5 }]],
  frexp: () => [['F = F out:I', frexp, { since: FLOAT_PARTS, purity: 'writes' }]],
  ldexp: () => [['F = F I', each(ldexp), { since: FLOAT_PARTS }]],

  noise1: () => noise('float'),
  noise2: () => noise('vec2'),
  noise3: () => noise('vec3'),
  noise4: () => noise('vec4'),
};
