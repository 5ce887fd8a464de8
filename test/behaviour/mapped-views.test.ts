import { runInNewContext } from 'node:vm';
import { describe, expect, test } from 'vitest';
import { buildCompute, errorOf, expectGLError, makeBuffer, openContext, readBuffer, target } from '../support/context';

function mapPersistently(gl, size: number, View: unknown = Uint8Array, offset = 0) {
  const flags = gl.MAP_READ_BIT | gl.MAP_WRITE_BIT | gl.MAP_PERSISTENT_BIT | gl.MAP_COHERENT_BIT;
  const [buffer] = gl.createBuffers(1);
  gl.namedBufferStorage(buffer, size, flags | gl.DYNAMIC_STORAGE_BIT);
  return { buffer, view: gl.mapNamedBufferRange(buffer, offset, size - offset, flags, View) };
}

describe('an ordinary mapping', () => {
  test.each(['unmap', 'delete', 'respecify', 'destroy'])('is emptied by %s, with every view of it', (ending) => {
    const gl = openContext();
    const buffer = makeBuffer(gl, gl.ARRAY_BUFFER, 16);
    const view = gl.mapBuffer(gl.ARRAY_BUFFER, gl.READ_WRITE, Float32Array);
    const [part, whole] = [view.subarray(1), new DataView(view.buffer)];
    expect(whole.byteLength).toBe(16);
    if (ending === 'unmap') gl.unmapBuffer(gl.ARRAY_BUFFER);
    if (ending === 'delete') gl.deleteBuffers([buffer]);
    if (ending === 'respecify') gl.bufferData(gl.ARRAY_BUFFER, 16, gl.STATIC_DRAW);
    if (ending === 'destroy') gl.destroy();
    expect([view.length, part.length]).toEqual([0, 0]);
    expect(() => whole.setUint8(0, 1)).toThrow(TypeError);
  });

  test('cannot reach the next mapping, which reuses its memory', () => {
    const gl = openContext();
    const [a, b] = [1, 2].map((byte) => makeBuffer(gl, gl.ARRAY_BUFFER, new Uint8Array(4).fill(byte)));
    const stale = gl.mapNamedBuffer(a, gl.READ_WRITE);
    gl.unmapNamedBuffer(a);
    gl.mapNamedBuffer(b, gl.READ_WRITE);
    stale[0] = 9;
    gl.unmapNamedBuffer(b);
    expect([...readBuffer(gl, a), ...readBuffer(gl, b)]).toEqual([1, 1, 1, 1, 2, 2, 2, 2]);
  });

  test("never shows another context's bytes", () => {
    const other = openContext();
    makeBuffer(other, other.ARRAY_BUFFER, new Uint8Array(256).fill(7));
    other.mapBuffer(other.ARRAY_BUFFER, other.READ_ONLY);
    other.unmapBuffer(other.ARRAY_BUFFER);
    const gl = openContext();
    makeBuffer(gl, gl.ARRAY_BUFFER, 256);
    expect(gl.mapBufferRange(gl.ARRAY_BUFFER, 0, 256, gl.MAP_WRITE_BIT | gl.MAP_INVALIDATE_BUFFER_BIT)).not.toContain(
      7,
    );
  });

  test('copies back nothing when read-only, and only what is flushed when explicit', () => {
    const gl = openContext();
    const buffer = makeBuffer(gl, gl.ARRAY_BUFFER, 4);
    gl.mapBuffer(gl.ARRAY_BUFFER, gl.READ_ONLY).fill(1);
    gl.unmapBuffer(gl.ARRAY_BUFFER);
    gl.mapBufferRange(gl.ARRAY_BUFFER, 0, 4, gl.MAP_WRITE_BIT | gl.MAP_FLUSH_EXPLICIT_BIT).fill(2);
    gl.flushMappedBufferRange(gl.ARRAY_BUFFER, 1, 2);
    gl.unmapBuffer(gl.ARRAY_BUFFER);
    expect(readBuffer(gl, buffer)).toEqual([0, 2, 2, 0]);
  });

  test('is reported lost if its array was transferred away', () => {
    const gl = openContext();
    const buffer = makeBuffer(gl, gl.ARRAY_BUFFER, Uint8Array.of(1, 2));
    const view = gl.mapBuffer(gl.ARRAY_BUFFER, gl.WRITE_ONLY);
    structuredClone(view.buffer, { transfer: [view.buffer] });
    expect(gl.unmapBuffer(gl.ARRAY_BUFFER)).toBe(false);
    expect(readBuffer(gl, buffer)).toEqual([1, 2]);
  });

  test('is reported lost if the context was', () => {
    const gl = openContext({ errors: 'record', fuel: 1000 });
    makeBuffer(gl, gl.ARRAY_BUFFER, 4);
    const view = gl.mapBuffer(gl.ARRAY_BUFFER, gl.WRITE_ONLY);
    gl.bindBufferBase(gl.SHADER_STORAGE_BUFFER, 0, makeBuffer(gl, gl.SHADER_STORAGE_BUFFER, 8));
    buildCompute(gl, 'layout(local_size_x = 1) in; buffer B { int stop, n; }; void main() { while (stop == 0) n++; }');
    gl.dispatchCompute(1, 1, 1);
    expect(errorOf(gl, () => gl.finish())).toBe(gl.CONTEXT_LOST);
    expect(gl.unmapBuffer(gl.ARRAY_BUFFER)).toBe(false);
    expect(view).toHaveLength(0);
  });
});

describe('the View argument', () => {
  test('is any typed array class or DataView, from any realm', () => {
    const gl = openContext();
    makeBuffer(gl, gl.ARRAY_BUFFER, 16);
    for (const View of [Float64Array, BigInt64Array, Uint8ClampedArray, DataView, runInNewContext('Float32Array')]) {
      const view = gl.mapBufferRange(gl.ARRAY_BUFFER, 8, 8, gl.MAP_READ_BIT, View);
      expect(gl.getBufferPointer(gl.ARRAY_BUFFER, gl.BUFFER_MAP_POINTER)).toBe(view);
      for (const each of [view, mapPersistently(gl, 16, View, 8).view]) {
        expect([each instanceof View, each.byteLength]).toEqual([true, 8]);
      }
      gl.unmapBuffer(gl.ARRAY_BUFFER);
    }
  });

  test('must be such a class, and fit the range', () => {
    const gl = openContext();
    makeBuffer(gl, gl.ARRAY_BUFFER, 16);
    for (const [offset, length, View] of [
      [2, 4, Float32Array],
      [0, 6, Float32Array],
      [0, 4, Array],
      [0, 4, Buffer],
      [0, 4, null],
    ]) {
      expectGLError(gl, gl.INVALID_VALUE, () =>
        gl.mapBufferRange(gl.ARRAY_BUFFER, offset, length, gl.MAP_READ_BIT, View),
      );
    }
    expect(gl.getBufferParameter(gl.ARRAY_BUFFER, gl.BUFFER_MAPPED)).toBe(false);
  });
});

describe('a persistent mapping', () => {
  test('hides its buffer, and so do its subarrays; its copies are plain', () => {
    const gl = openContext();
    const { view } = mapPersistently(gl, 64, Float32Array);
    for (const each of [view, view.subarray(1), view.subarray(1).subarray(1), mapPersistently(gl, 4, DataView).view]) {
      expect(() => new DataView(each.buffer)).toThrow(/View argument/);
    }
    view.subarray(2, 4).fill(5);
    expect(new Float32Array(view.slice(1, 4).buffer)).toEqual(Float32Array.of(0, 5, 5));
  });

  test('minus its offset, it is aligned to MIN_MAP_BUFFER_ALIGNMENT', () => {
    const gl = openContext();
    const { view } = mapPersistently(gl, 64, Uint8Array, 5);
    expect((view.byteOffset - 5) % gl.getParameter(gl.MIN_MAP_BUFFER_ALIGNMENT)).toBe(0);
  });

  test('can be the data of another call', () => {
    const gl = openContext();
    const { view } = mapPersistently(gl, 2048);
    view.fill(3);
    const copy = makeBuffer(gl, gl.ARRAY_BUFFER, view);
    gl.bufferSubData(gl.ARRAY_BUFFER, 0, Uint8Array.of(4));
    gl.getNamedBufferSubData(copy, 0, view.subarray(1, 1025));
    expect([...view.subarray(0, 3)]).toEqual([3, 4, 3]);
  });

  test.each(['delete', 'destroy'])('kept after %s, it touches no other object', (ending) => {
    const gl = openContext();
    const owner = openContext({ device: target });
    const { buffer, view } = mapPersistently(owner, 4096);
    if (ending === 'delete') owner.deleteBuffers([buffer]);
    else owner.destroy();
    const user = ending === 'delete' ? owner : gl;
    const later = Array.from({ length: 20 }, () => makeBuffer(user, gl.ARRAY_BUFFER, new Uint8Array(4096).fill(1)));
    expect(view.includes(1)).toBe(false);
    view.fill(9);
    for (const each of later) expect(readBuffer(user, each).includes(9)).toBe(false);
  });

  test('stays valid while memory grows, and through invalidation', () => {
    const gl = openContext();
    const { buffer, view } = mapPersistently(gl, 4);
    makeBuffer(gl, gl.ARRAY_BUFFER, 300 * 2 ** 20);
    gl.invalidateBufferData(buffer);
    view.set([1, 2, 3, 4]);
    expect(readBuffer(gl, buffer)).toEqual([1, 2, 3, 4]);
  });
});
