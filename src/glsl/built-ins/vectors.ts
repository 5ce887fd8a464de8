/** The geometric, matrix and relational functions. */
import type { Emitter, Scalars } from '../emitter';
import type { Value } from '../ir/ir';
import { GLSL_120, GLSL_130, since } from '../language';
import type { ComparisonOperator } from '../parse/operators';
import type { NumericType } from '../types';
import { direct, sign } from './maths';
import type { Emit, Family, FunctionTable } from './overloads';

const scale = (e: Emitter, x: Scalars, factor: Value): Scalars => x.map((value) => e.op('fmul', value, factor));
const minus = (e: Emitter, x: Scalars, y: Scalars): Scalars => x.map((value, i) => e.op('fsub', value, y[i]));
const length = (e: Emitter, x: Scalars): Value => (x.length === 1 ? e.op('fabs', x[0]) : e.op('sqrt', e.dot(x, x)));

/** ad − bc */
const crossTerm = (e: Emitter, a: Value, d: Value, b: Value, c: Value): Value =>
  e.op('fsub', e.op('fmul', a, d), e.op('fmul', b, c));

const refract: Emit = ({ emitter: e }, incident, normal, [eta]) => {
  const cosine = e.dot(normal, incident);
  const k = e.op('fsub', 1, e.op('fmul', e.op('fmul', eta, eta), e.op('fsub', 1, e.op('fmul', cosine, cosine))));
  const along = e.op('fadd', e.op('fmul', eta, cosine), e.op('sqrt', k));
  return minus(e, scale(e, incident, eta), scale(e, normal, along)).map((value) =>
    e.op('fselect', e.op('flt', k, 0), 0, value),
  );
};

function cofactor(e: Emitter, matrix: Scalars, size: number, column: number, row: number): Value {
  const minor = matrix.filter((_, i) => Math.floor(i / size) !== column && i % size !== row);
  const value = determinant(e, minor, size - 1);
  return (column + row) % 2 === 0 ? value : e.op('fneg', value);
}

/** By cofactors. The builder shares the small determinants that come up again and again. */
function determinant(e: Emitter, matrix: Scalars, size: number): Value {
  if (size === 1) return matrix[0];
  if (size === 2) return crossTerm(e, matrix[0], matrix[3], matrix[1], matrix[2]);
  const first = matrix.slice(0, size);
  return e.dot(
    first,
    first.map((_, row) => cofactor(e, matrix, size, 0, row)),
  );
}

const inverse: Emit = ({ emitter: e }, matrix) => {
  const size = Math.sqrt(matrix.length);
  const adjugate = matrix.map((_, i) => cofactor(e, matrix, size, i % size, Math.floor(i / size)));
  return scale(e, adjugate, e.op('fdiv', 1, determinant(e, matrix, size)));
};

const transpose: Emit = ({ overload }, matrix) => {
  const { rows, columns } = overload.result as NumericType;
  return matrix.map((_, i) => matrix[(i % rows) * columns + Math.floor(i / rows)]);
};

/** One signature for each shape of matrix, from a pattern in which C and R are its columns and rows. */
function everyMatrix(pattern: string): string {
  return ['2', '3', '4']
    .flatMap((c) => ['2', '3', '4'].map((r) => pattern.replaceAll('C', c).replaceAll('R', r)))
    .join(', ');
}

function relation(operator: ComparisonOperator): Family[] {
  const emit: Emit = ({ emitter, overload }, x, y) =>
    x.map((value, i) => emitter.compare(operator, (overload.parameters[0].type as NumericType).scalar, value, y[i]));
  const bools = operator === '==' || operator === '!=' ? ', bvec = bvec bvec' : '';
  return [
    [`bvec = vec vec, bvec = ivec ivec${bools}`, emit],
    ['bvec = uvec uvec', emit, { since: GLSL_130 }],
  ];
}

export const VECTORS: FunctionTable = {
  length: () => [['float = F', ({ emitter: e }, x) => [length(e, x)]]],
  distance: () => [['float = F F', ({ emitter: e }, x, y) => [length(e, minus(e, x, y))]]],
  dot: () => [['float = F F', ({ emitter: e }, x, y) => [e.dot(x, y)]]],
  cross: () => [
    [
      'vec3 = vec3 vec3',
      ({ emitter: e }, x, y) => [1, 2, 0].map((i) => crossTerm(e, x[i], y[(i + 1) % 3], y[i], x[(i + 1) % 3])),
    ],
  ],
  normalize: () => [
    [
      'F = F',
      ({ emitter: e }, x) => (x.length === 1 ? [sign(e, x[0])] : scale(e, x, e.op('inverseSqrt', e.dot(x, x)))),
    ],
  ],
  faceforward: () => [
    [
      'F = F F F',
      ({ emitter: e }, normal, incident, reference) =>
        normal.map((value) => e.op('fselect', e.op('flt', e.dot(reference, incident), 0), value, e.op('fneg', value))),
    ],
  ],
  reflect: () => [
    [
      'F = F F',
      ({ emitter: e }, incident, normal) =>
        minus(e, incident, scale(e, normal, e.op('fmul', e.dot(normal, incident), 2))),
    ],
  ],
  refract: () => [['F = F F float', refract]],

  matrixCompMult: () => [[everyMatrix('matCxR = matCxR matCxR'), direct('fmul')]],
  outerProduct: () => [
    [
      everyMatrix('matCxR = vecR vecC'),
      ({ emitter: e }, column, row) => row.flatMap((value) => scale(e, column, value)),
      { since: GLSL_120 },
    ],
  ],
  transpose: () => [[everyMatrix('matRxC = matCxR'), transpose, { since: GLSL_120 }]],
  determinant: () => [
    [
      'float = mat2, float = mat3, float = mat4',
      ({ emitter }, matrix) => [determinant(emitter, matrix, Math.sqrt(matrix.length))],
      { since: since(150, 300) },
    ],
  ],
  inverse: () => [['mat2 = mat2, mat3 = mat3, mat4 = mat4', inverse, { since: since(140, 300) }]],

  lessThan: () => relation('<'),
  lessThanEqual: () => relation('<='),
  greaterThan: () => relation('>'),
  greaterThanEqual: () => relation('>='),
  equal: () => relation('=='),
  notEqual: () => relation('!='),
  any: () => [['bool = bvec', ({ emitter }, x) => [emitter.reduce('or', x)]]],
  all: () => [['bool = bvec', ({ emitter }, x) => [emitter.reduce('and', x)]]],
  not: () => [['bvec = bvec', direct('not')]],
};
