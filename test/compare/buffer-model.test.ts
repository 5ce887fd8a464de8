import { createContext } from 'anygl';
import { expect, test } from 'vitest';
import { Mismatch } from '../../tools/buffer-model/pair';
import { emptyTally, runSequence } from '../../tools/buffer-model/run';
import { createMesaContext } from '../support/mesa';

test.each([1, 2, 3, 4])('random buffer and vertex array calls agree with Mesa, seed %i', (seed) => {
  const tally = emptyTally();
  runSequence(createContext, createMesaContext, seed, tally);
  expect(tally.rejected / tally.calls).toBeGreaterThan(0.05);
  expect(tally.rejected / tally.calls).toBeLessThan(0.4);
  expect(tally.bytes).toBeGreaterThan(100_000);
});

/** Each replaces one call. `real` is the call as it was. */
const FAULTS: Record<string, [call: string, fault: (gl, real, ...args) => unknown]> = {
  'a flush ignores its offset': [
    'flushMappedNamedBufferRange',
    (_gl, real, buffer, _offset, length) => real(buffer, 0, length),
  ],
  'a write mapping loses the bytes that were not written': [
    'mapBufferRange',
    (gl, real, target, offset, length, access) => {
      const view = real(target, offset, length, access);
      return access & gl.MAP_READ_BIT ? view : view?.fill(0);
    },
  ],
  'a copy of overlapping ranges is let through': [
    'copyNamedBufferSubData',
    (_gl, real, from, to, ...range) => (from === to ? real(from, to, 0, 0, 0) : real(from, to, ...range)),
  ],
  'generated names are objects at once': ['genBuffers', (gl, _real, count) => gl.createBuffers(count)],
  'multi-bind sets the general binding': [
    'bindBuffersBase',
    (gl, real, target, first, buffers) => {
      real(target, first, buffers);
      if (first < 3 && target !== gl.ARRAY_BUFFER && gl.isBuffer(buffers[1])) gl.bindBuffer(target, buffers[1]);
    },
  ],
  'the element buffer follows the context': [
    'bindVertexArray',
    (gl, real, array) => {
      const elements = gl.getParameter(gl.ELEMENT_ARRAY_BUFFER_BINDING);
      real(array);
      if (gl.isBuffer(elements)) gl.bindBuffer(gl.ELEMENT_ARRAY_BUFFER, elements);
    },
  ],
  'a stride of 0 means packed in bindVertexBuffer': [
    'bindVertexBuffer',
    (_gl, real, index, buffer, offset, stride) => real(index, buffer, offset, stride || 16),
  ],
  'sub-data reaches draws that came before it': [
    'namedBufferSubData',
    (gl, real, buffer, offset, data) => {
      const plain = gl
        .inspect()
        .buffers.find((each) => each.name === buffer && !each.deleted && each.usage && !each.mapping);
      if (!plain || offset < 0 || data.length === 0 || offset + data.length > plain.size)
        return real(buffer, offset, data);
      gl.mapNamedBufferRange(buffer, offset, data.length, gl.MAP_WRITE_BIT | gl.MAP_UNSYNCHRONIZED_BIT).set(data);
      return gl.unmapNamedBuffer(buffer);
    },
  ],
};

test.each(Object.keys(FAULTS))('the model catches a planted fault: %s', (name) => {
  const [call, fault] = FAULTS[name];
  const openFaulty = (options) => {
    const gl = createContext(options);
    const real = gl[call].bind(gl);
    return Object.assign(gl, { [call]: (...args) => fault(gl, real, ...args) });
  };
  // The same seeds pass without the fault.
  expect(() => {
    for (const seed of [1, 2, 3, 4]) runSequence(openFaulty, createMesaContext, seed, emptyTally());
  }).toThrow(Mismatch);
});
