import { bindStorage, dispatch, HISTOGRAM, MATRIX_PRODUCT, PREFIX_SUM, REDUCTION } from '../../test/support/compute';
import { buildCompute, count, randomFrom, type Scene } from '../scene';

const common = { target: 0.5, side: () => 16 };
const WORDS = { small: 2 ** 14, large: 2 ** 22 };

function randomWords(length: number): Uint32Array {
  const random = randomFrom(1);
  return Uint32Array.from({ length }, () => random() * 1000);
}

function contentsOf<Contents extends ArrayBufferView>(gl, buffer: number, into: Contents): Contents {
  gl.getNamedBufferSubData(buffer, 0, into);
  return into;
}

const reduction: Scene = {
  ...common,
  name: 'compute-reduction',
  sizes: WORDS,
  describe: (size) => `Compute: reduction of ${count(size)} words`,
  prepare(gl, size) {
    buildCompute(gl, REDUCTION);
    const levels = [{ buffer: bindStorage(gl, 0, randomWords(size)), words: size }];
    for (let words = size; words > 1;) {
      words = Math.ceil(words / 256);
      levels.push({ buffer: bindStorage(gl, 1, 4 * words), words });
    }
    return {
      frame() {
        for (let level = 1; level < levels.length; level++) {
          gl.bindBuffersBase(gl.SHADER_STORAGE_BUFFER, 0, [levels[level - 1].buffer, levels[level].buffer]);
          dispatch(gl, levels[level].words);
        }
      },
      result: () => contentsOf(gl, levels.at(-1)!.buffer, new Uint32Array(1)),
    };
  },
};

const prefixSum: Scene = {
  ...common,
  name: 'compute-prefix-sum',
  sizes: WORDS,
  describe: (size) => `Compute: prefix sums of ${count(size)} words, in blocks of 256`,
  prepare(gl, size) {
    buildCompute(gl, PREFIX_SUM);
    bindStorage(gl, 0, randomWords(size));
    const sums = bindStorage(gl, 1, 4 * size);
    bindStorage(gl, 2, size / 64);
    return { frame: () => dispatch(gl, size / 256), result: () => contentsOf(gl, sums, new Uint32Array(size)) };
  },
};

const matrixProduct: Scene = {
  ...common,
  name: 'compute-matrix-product',
  sizes: { small: 64, large: 512 },
  describe: (side) => `Compute: product of ${side}×${side} matrices`,
  prepare(gl, side) {
    buildCompute(gl, MATRIX_PRODUCT);
    gl.uniform1ui(0, side);
    const random = randomFrom(2);
    for (const binding of [0, 1]) bindStorage(gl, binding, Float32Array.from({ length: side * side }, random));
    const product = bindStorage(gl, 2, 4 * side * side);
    return {
      frame: () => dispatch(gl, side / 16, side / 16),
      result: () => contentsOf(gl, product, new Float32Array(side * side)),
    };
  },
};

const histogram: Scene = {
  ...common,
  name: 'compute-atomics',
  sizes: WORDS,
  describe: (size) => `Compute: histogram of ${count(size)} words, with atomics`,
  prepare(gl, size) {
    buildCompute(gl, HISTOGRAM);
    bindStorage(gl, 0, randomWords(size));
    const counts = bindStorage(gl, 1, 1024);
    return { frame: () => dispatch(gl, size / 8192), result: () => contentsOf(gl, counts, new Uint32Array(256)) };
  },
};

export default [reduction, prefixSum, matrixProduct, histogram] satisfies Scene[];
