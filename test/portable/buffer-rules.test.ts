// The rules of chapters 5 and 6 of OpenGL 4.6 that tutorials most often get wrong.
import { describe, expect, test } from 'vitest';
import { expectGLError, makeBuffer, openContext, readBuffer, target } from '../support/context';
import { bindNewVertexArray, feed, recorder } from '../support/drawing';

const bytes = (...values: number[]) => Uint8Array.from(values);

function makeStorage(gl, dataOrSize: ArrayBufferView | number, flags: number) {
  const [buffer] = gl.createBuffers(1);
  gl.namedBufferStorage(buffer, dataOrSize, flags);
  return buffer;
}

describe('names and lifetime', () => {
  test('a generated name is no buffer until it is bound', () => {
    const gl = openContext();
    const [buffer] = gl.genBuffers(1);
    expect(gl.isBuffer(buffer)).toBe(false);
    expectGLError(gl, gl.INVALID_OPERATION, () => gl.namedBufferData(buffer, 4, gl.STATIC_DRAW), /reserved name/);
    gl.bindBuffer(gl.COPY_READ_BUFFER, buffer);
    expect(gl.isBuffer(buffer)).toBe(true);
    gl.namedBufferData(buffer, 4, gl.STATIC_DRAW);
    expect(gl.isBuffer(gl.createBuffers(1)[0])).toBe(true);
  });

  test('a generated name is no vertex array until it is bound', () => {
    const gl = openContext();
    const [array] = gl.genVertexArrays(1);
    expectGLError(gl, gl.INVALID_OPERATION, () => gl.vertexArrayElementBuffer(array, 0), /reserved name/);
    expect(gl.isVertexArray(array)).toBe(false);
    gl.bindVertexArray(array);
    expect(gl.isVertexArray(array)).toBe(true);
    gl.vertexArrayElementBuffer(array, 0);
    gl.vertexArrayElementBuffer(gl.createVertexArrays(1)[0], 0);
  });

  test('a name that was never generated binds only in the compatibility profile', () => {
    const core = openContext();
    expectGLError(core, core.INVALID_OPERATION, () => core.bindBuffer(core.ARRAY_BUFFER, 77));
    const gl = openContext({ profile: 'compatibility' });
    gl.bindBuffer(gl.ARRAY_BUFFER, 77);
    expect(gl.isBuffer(77)).toBe(true);
    expect(gl.genBuffers(100)).not.toContain(77);
  });

  test('deleting unmaps, and unbinds from the context and the bound vertex array', () => {
    const gl = openContext();
    bindNewVertexArray(gl);
    const buffer = feed(gl, 0, 1, [1, 2]);
    gl.bindBuffer(gl.ELEMENT_ARRAY_BUFFER, buffer);
    gl.bindBufferBase(gl.UNIFORM_BUFFER, 3, buffer);
    gl.bindBufferBase(gl.TRANSFORM_FEEDBACK_BUFFER, 1, buffer);
    gl.mapBuffer(gl.ARRAY_BUFFER, gl.READ_ONLY);
    gl.deleteBuffers([buffer, 0, 999]);
    expect([
      gl.getParameter(gl.ARRAY_BUFFER_BINDING),
      gl.getParameter(gl.ELEMENT_ARRAY_BUFFER_BINDING),
      gl.getParameter(gl.UNIFORM_BUFFER_BINDING),
      gl.getIndexedParameter(gl.UNIFORM_BUFFER_BINDING, 3),
      gl.getIndexedParameter(gl.TRANSFORM_FEEDBACK_BUFFER_BINDING, 1),
      gl.getVertexAttrib(0, gl.VERTEX_ATTRIB_ARRAY_BUFFER_BINDING),
    ]).toEqual([0, 0, 0, 0, 0, 0]);
    expect(gl.isBuffer(buffer)).toBe(false);
  });

  test('another vertex array keeps a deleted buffer alive, and unmapped', () => {
    const gl = openContext();
    const record = recorder(gl, 'vec4(value)');
    const array = gl.getParameter(gl.VERTEX_ARRAY_BINDING);
    const buffer = feed(gl, 0, 1, [5, 6]);
    gl.mapNamedBuffer(buffer, gl.WRITE_ONLY, Float32Array)[1] = 7;
    gl.bindVertexArray(0);
    gl.deleteBuffers([buffer]);
    makeBuffer(gl, gl.ARRAY_BUFFER, Float32Array.of(8, 9));
    gl.bindVertexArray(array);
    expect(record(() => gl.drawArrays(gl.POINTS, 0, 2)).map(([x]) => x)).toEqual([5, 7]);
  });

  test('another context keeps a deleted buffer alive', () => {
    const gl = openContext();
    const other = openContext({ share: gl });
    const buffer = makeBuffer(gl, gl.ARRAY_BUFFER, bytes(1, 2, 3));
    gl.finish();
    other.bindBuffer(gl.COPY_READ_BUFFER, buffer);
    gl.deleteBuffers([buffer]);
    makeBuffer(gl, gl.ARRAY_BUFFER, bytes(9, 9, 9));
    gl.destroy();
    const out = new Uint8Array(3);
    other.getBufferSubData(other.COPY_READ_BUFFER, 0, out);
    expect([...out]).toEqual([1, 2, 3]);
  });

  test('contexts share data objects, and never containers', () => {
    const gl = openContext({ profile: 'compatibility' });
    const other = openContext({ profile: 'compatibility', share: gl });
    const shared = {
      isBuffer: gl.createBuffers(1)[0],
      isTexture: gl.createTextures(gl.TEXTURE_2D, 1)[0],
      isRenderbuffer: gl.createRenderbuffers(1)[0],
      isSampler: gl.createSamplers(1)[0],
      isProgram: gl.createProgram(),
      isSync: gl.fenceSync(gl.SYNC_GPU_COMMANDS_COMPLETE, 0),
      isList: gl.genLists(1),
    };
    const own = {
      isVertexArray: gl.createVertexArrays(1)[0],
      isFramebuffer: gl.createFramebuffers(1)[0],
      isQuery: gl.createQueries(gl.SAMPLES_PASSED, 1)[0],
      isTransformFeedback: gl.createTransformFeedbacks(1)[0],
    };
    for (const [call, name] of Object.entries(shared)) expect(other[call](name), call).toBe(true);
    // Mesa keeps framebuffers in the share group, as an old extension did.
    if (target === 'mesa') delete own.isFramebuffer;
    for (const [call, name] of Object.entries(own))
      expect([gl[call](name), other[call](name)], call).toEqual([true, false]);
  });
});

describe('storage', () => {
  test('all nine usages are legal', () => {
    const gl = openContext();
    for (const usage of ['STATIC', 'DYNAMIC', 'STREAM'].flatMap((a) =>
      ['DRAW', 'READ', 'COPY'].map((b) => `${a}_${b}`),
    )) {
      const buffer = makeBuffer(gl, gl.UNIFORM_BUFFER, bytes(1, 2), gl[usage]);
      gl.bufferSubData(gl.UNIFORM_BUFFER, 1, bytes(3));
      expect([gl.getNamedBufferParameter(buffer, gl.BUFFER_USAGE), ...readBuffer(gl, buffer)]).toEqual([
        gl[usage],
        1,
        3,
      ]);
    }
  });

  test('bufferData unmaps and allows size 0, which bufferStorage does not', () => {
    const gl = openContext();
    makeBuffer(gl, gl.ARRAY_BUFFER, 4);
    gl.mapBuffer(gl.ARRAY_BUFFER, gl.READ_WRITE);
    gl.bufferData(gl.ARRAY_BUFFER, 0, gl.STATIC_DRAW);
    expect(gl.getBufferParameter(gl.ARRAY_BUFFER, gl.BUFFER_MAPPED)).toBe(false);
    expect(gl.getBufferParameter(gl.ARRAY_BUFFER, gl.BUFFER_SIZE)).toBe(0);
    expectGLError(gl, gl.INVALID_VALUE, () => gl.bufferStorage(gl.ARRAY_BUFFER, 0, 0));
  });

  test('immutable storage cannot be specified again, even at the same size', () => {
    const gl = openContext();
    const buffer = makeStorage(gl, bytes(1, 2), gl.DYNAMIC_STORAGE_BIT);
    expectGLError(
      gl,
      gl.INVALID_OPERATION,
      () => gl.namedBufferStorage(buffer, 2, gl.DYNAMIC_STORAGE_BIT),
      /immutable/,
    );
    expectGLError(gl, gl.INVALID_OPERATION, () => gl.namedBufferData(buffer, 2, gl.DYNAMIC_DRAW), /immutable/);
    expect(readBuffer(gl, buffer)).toEqual([1, 2]);
  });

  test('PERSISTENT needs READ or WRITE, COHERENT needs PERSISTENT, and mutable storage has neither', () => {
    const gl = openContext();
    expectGLError(gl, gl.INVALID_VALUE, () => makeStorage(gl, 4, gl.MAP_PERSISTENT_BIT));
    expectGLError(gl, gl.INVALID_VALUE, () => makeStorage(gl, 4, gl.MAP_WRITE_BIT | gl.MAP_COHERENT_BIT));
    makeBuffer(gl, gl.ARRAY_BUFFER, 4);
    const access = gl.MAP_WRITE_BIT | gl.MAP_PERSISTENT_BIT;
    expectGLError(
      gl,
      gl.INVALID_OPERATION,
      () => gl.mapBufferRange(gl.ARRAY_BUFFER, 0, 4, access),
      /MAP_PERSISTENT_BIT/,
    );
  });

  test('sub-data on immutable storage needs DYNAMIC_STORAGE_BIT; clear, copy and get need no flag', () => {
    const gl = openContext();
    const buffer = makeStorage(gl, 4, gl.MAP_WRITE_BIT);
    expectGLError(gl, gl.INVALID_OPERATION, () => gl.namedBufferSubData(buffer, 0, bytes(1)), /DYNAMIC_STORAGE_BIT/);
    const bare = makeStorage(gl, bytes(1, 2, 3, 4), 0);
    gl.clearNamedBufferSubData(bare, gl.R8, 0, 1, gl.RED, gl.UNSIGNED_BYTE, bytes(9));
    gl.copyNamedBufferSubData(bare, bare, 0, 2, 2);
    expect(readBuffer(gl, bare)).toEqual([9, 2, 9, 2]);
  });

  test('a clear covers whole elements, converts its value, and takes null for zeros', () => {
    const gl = openContext();
    const buffer = makeBuffer(gl, gl.ARRAY_BUFFER, new Uint8Array(8).fill(1));
    const clear = (offset, size, value) =>
      gl.clearBufferSubData(gl.ARRAY_BUFFER, gl.RG8, offset, size, gl.RG, gl.FLOAT, value);
    expectGLError(gl, gl.INVALID_VALUE, () => clear(1, 2, null), /multiples of 2/);
    expectGLError(gl, gl.INVALID_VALUE, () => clear(0, 3, null), /multiples of 2/);
    clear(0, 4, Float32Array.of(0.2, 7));
    clear(6, 2, null);
    expect(readBuffer(gl, buffer)).toEqual([51, 255, 51, 255, 1, 1, 0, 0]);
  });

  test('a clear fills every buffer texture format', () => {
    const gl = openContext();
    const buffer = makeBuffer(gl, gl.ARRAY_BUFFER, 240);
    const half = { 0: 0, 1: 0x3c00 };
    const kinds = [
      ['8', Uint8Array, (x) => x * 255],
      ['16', Uint16Array, (x) => x * 65535],
      ['16F', Uint16Array, (x) => half[x]],
      ...['32F', '8I', '16I', '32I', '8UI', '16UI', '32UI'].map((suffix, i) => [
        suffix,
        [Float32Array, Int8Array, Int16Array, Int32Array, Uint8Array, Uint16Array, Uint32Array][i],
        (x) => x,
      ]),
    ];
    for (const [suffix, View, encode] of kinds) {
      for (const base of suffix.startsWith('32') ? ['R', 'RG', 'RGB', 'RGBA'] : ['R', 'RG', 'RGBA']) {
        const integer = suffix.endsWith('I');
        const value = integer ? Int32Array.of(3, 5, 7, 11) : Float32Array.of(1, 0, 1, 1);
        const [format, type] = integer ? [gl.RGBA_INTEGER, gl.INT] : [gl.RGBA, gl.FLOAT];
        gl.clearNamedBufferData(buffer, gl[base + suffix], format, type, value);
        const actual = readBuffer(gl, buffer, View);
        expect(actual, base + suffix).toEqual(actual.map((_, i) => encode(value[i % base.length])));
      }
    }
  });

  test('overlapping ranges of one buffer cannot be copied', () => {
    const gl = openContext();
    const buffer = makeBuffer(gl, gl.ARRAY_BUFFER, 8);
    expectGLError(gl, gl.INVALID_VALUE, () => gl.copyNamedBufferSubData(buffer, buffer, 0, 3, 4), /overlap/);
    expectGLError(gl, gl.INVALID_VALUE, () => gl.copyNamedBufferSubData(buffer, buffer, 3, 0, 4), /overlap/);
    expectGLError(gl, gl.NO_ERROR, () => gl.copyNamedBufferSubData(buffer, buffer, 4, 0, 4));
  });
});

describe('mapping', () => {
  test('mapBuffer takes an enum, not bits', () => {
    const gl = openContext();
    makeBuffer(gl, gl.ARRAY_BUFFER, 4);
    expectGLError(gl, gl.INVALID_ENUM, () => gl.mapBuffer(gl.ARRAY_BUFFER, gl.MAP_WRITE_BIT), /mapBufferRange/);
    for (const access of [gl.READ_ONLY, gl.WRITE_ONLY, gl.READ_WRITE]) {
      expect(gl.mapBuffer(gl.ARRAY_BUFFER, access)).toHaveLength(4);
      expect(gl.getBufferParameter(gl.ARRAY_BUFFER, gl.BUFFER_ACCESS)).toBe(access);
      expect(gl.unmapBuffer(gl.ARRAY_BUFFER)).toBe(true);
    }
  });

  test('the mappings that are INVALID_OPERATION', () => {
    const gl = openContext();
    const buffer = makeBuffer(gl, gl.ARRAY_BUFFER, 4);
    const refuses = (name, length, access) =>
      expectGLError(gl, gl.INVALID_OPERATION, () => gl.mapNamedBufferRange(name, 0, length, access));
    refuses(buffer, 0, gl.MAP_READ_BIT);
    refuses(buffer, 4, 0);
    for (const bit of ['INVALIDATE_RANGE', 'INVALIDATE_BUFFER', 'UNSYNCHRONIZED', 'FLUSH_EXPLICIT']) {
      refuses(buffer, 4, gl.MAP_READ_BIT | gl[`MAP_${bit}_BIT`]);
    }
    refuses(makeStorage(gl, 4, gl.MAP_WRITE_BIT), 4, gl.MAP_READ_BIT);
    refuses(makeStorage(gl, 4, gl.MAP_READ_BIT), 4, gl.MAP_WRITE_BIT);
    const persistent = gl.MAP_READ_BIT | gl.MAP_PERSISTENT_BIT;
    refuses(makeStorage(gl, 4, persistent), 4, persistent | gl.MAP_COHERENT_BIT);
    gl.mapNamedBufferRange(buffer, 2, 2, gl.MAP_READ_BIT);
    refuses(buffer, 1, gl.MAP_READ_BIT);
    expect(gl.getNamedBufferParameter(buffer, gl.BUFFER_MAP_OFFSET)).toBe(2);
  });

  test('a write mapping keeps the bytes that were not written', () => {
    const gl = openContext();
    const buffer = makeBuffer(gl, gl.ARRAY_BUFFER, bytes(1, 2, 3, 4));
    gl.mapBufferRange(gl.ARRAY_BUFFER, 1, 2, gl.MAP_WRITE_BIT)[0] = 9;
    gl.unmapBuffer(gl.ARRAY_BUFFER);
    expect(readBuffer(gl, buffer)).toEqual([1, 9, 3, 4]);
  });

  test('a read mapping shows its own range', () => {
    const gl = openContext();
    makeBuffer(gl, gl.ARRAY_BUFFER, bytes(1, 2, 3, 4));
    expect([...gl.mapBufferRange(gl.ARRAY_BUFFER, 1, 2, gl.MAP_READ_BIT)]).toEqual([2, 3]);
  });

  test("a flush's offset is relative to the mapping", () => {
    const gl = openContext();
    const buffer = makeBuffer(gl, gl.ARRAY_BUFFER, bytes(1, 2, 3, 4));
    gl.mapBufferRange(gl.ARRAY_BUFFER, 2, 2, gl.MAP_WRITE_BIT | gl.MAP_FLUSH_EXPLICIT_BIT)[1] = 9;
    expectGLError(gl, gl.INVALID_VALUE, () => gl.flushMappedBufferRange(gl.ARRAY_BUFFER, 2, 2), /within the mapping/);
    gl.flushMappedBufferRange(gl.ARRAY_BUFFER, 1, 1);
    gl.unmapBuffer(gl.ARRAY_BUFFER);
    expect(readBuffer(gl, buffer)).toEqual([1, 2, 3, 9]);
  });

  test('a flush needs FLUSH_EXPLICIT, and an unmap needs a mapping', () => {
    const gl = openContext();
    const buffer = makeBuffer(gl, gl.ARRAY_BUFFER, 4);
    expectGLError(gl, gl.INVALID_OPERATION, () => gl.unmapNamedBuffer(buffer), /not mapped/);
    gl.mapNamedBufferRange(buffer, 0, 4, gl.MAP_WRITE_BIT);
    expectGLError(gl, gl.INVALID_OPERATION, () => gl.flushMappedNamedBufferRange(buffer, 0, 4), /FLUSH_EXPLICIT/);
  });

  test.each([false, true])('what a mapping forbids, persistent: %s', (persistent) => {
    const gl = openContext();
    const access = gl.MAP_WRITE_BIT | (persistent ? gl.MAP_PERSISTENT_BIT : 0);
    const buffer = makeStorage(gl, 8, access | gl.DYNAMIC_STORAGE_BIT);
    const other = makeStorage(gl, 8, 0);
    gl.mapNamedBufferRange(buffer, 4, 2, access);
    const refusal = persistent ? gl.NO_ERROR : gl.INVALID_OPERATION;
    for (const [offset, code] of [
      [3, refusal],
      [5, refusal],
      [2, gl.NO_ERROR],
      [6, gl.NO_ERROR],
    ]) {
      expectGLError(gl, code, () => gl.namedBufferSubData(buffer, offset, bytes(1, 2)));
      expectGLError(gl, code, () => gl.clearNamedBufferSubData(buffer, gl.R8, offset, 2, gl.RED, gl.BYTE, null));
      expectGLError(gl, code, () => gl.invalidateBufferSubData(buffer, offset, 2));
    }
    expectGLError(gl, refusal, () => gl.copyNamedBufferSubData(buffer, other, 0, 0, 1));
    expectGLError(gl, refusal, () => gl.copyNamedBufferSubData(other, buffer, 0, 0, 1));
    expectGLError(gl, refusal, () => gl.getNamedBufferSubData(buffer, 0, bytes(0)));
  });

  test('a persistent mapping is drawn from, and shows what was written to the buffer after a fence', () => {
    const gl = openContext();
    const record = recorder(gl, 'vec4(value)');
    const flags = gl.MAP_READ_BIT | gl.MAP_WRITE_BIT | gl.MAP_PERSISTENT_BIT | gl.MAP_COHERENT_BIT;
    const buffer = makeStorage(gl, 16, flags);
    const view = gl.mapNamedBufferRange(buffer, 4, 8, flags, Float32Array);
    view.set([3, 4]);
    gl.bindVertexBuffer(0, buffer, 4, 4);
    gl.vertexAttribFormat(0, 1, gl.FLOAT, false, 0);
    gl.enableVertexAttribArray(0);
    expect(record(() => gl.drawArrays(gl.POINTS, 0, 2)).map(([x]) => x)).toEqual([3, 4]);
    gl.clearNamedBufferData(buffer, gl.R32F, gl.RED, gl.FLOAT, Float32Array.of(8));
    gl.clientWaitSync(gl.fenceSync(gl.SYNC_GPU_COMMANDS_COMPLETE, 0), gl.SYNC_FLUSH_COMMANDS_BIT, 60e9);
    expect([...view]).toEqual([8, 8]);
  });
});

describe('binding', () => {
  test('base and range also set the general binding', () => {
    const gl = openContext();
    const [a, b] = gl.createBuffers(2);
    for (const name of ['UNIFORM', 'SHADER_STORAGE', 'ATOMIC_COUNTER', 'TRANSFORM_FEEDBACK']) {
      const state = () => [
        gl.getParameter(gl[`${name}_BUFFER_BINDING`]),
        ...['BINDING', 'START', 'SIZE'].map((what) => gl.getIndexedParameter(gl[`${name}_BUFFER_${what}`], 1)),
      ];
      gl.bindBufferRange(gl[`${name}_BUFFER`], 1, a, 256, 8);
      expect(state(), name).toEqual([a, a, 256, 8]);
      gl.bindBufferBase(gl[`${name}_BUFFER`], 1, b);
      expect(state(), name).toEqual([b, b, 0, 0]);
      expectGLError(gl, gl.INVALID_VALUE, () => gl.bindBufferRange(gl[`${name}_BUFFER`], 1, a, 2, 8), /multiple of/);
    }
  });

  test('base follows later resizes, and a range past the end is clamped at use', () => {
    const gl = openContext();
    const record = recorder(
      gl,
      'vec4(items.length())',
      'layout(std430, binding = 0) readonly buffer B { int items[]; };',
    );
    const length = () => record(() => gl.drawArrays(gl.POINTS, 0, 1))[0][0];
    const buffer = makeBuffer(gl, gl.SHADER_STORAGE_BUFFER, 16);
    gl.bindBufferBase(gl.SHADER_STORAGE_BUFFER, 0, buffer);
    expect(length()).toBe(4);
    gl.namedBufferData(buffer, 300, gl.STATIC_DRAW);
    expect(length()).toBe(75);
    gl.bindBufferRange(gl.SHADER_STORAGE_BUFFER, 0, buffer, 256, 4000);
    expect(length()).toBe(11);
  });

  test('transform feedback needs the size to be a multiple of 4 too', () => {
    const gl = openContext();
    const buffer = makeBuffer(gl, gl.ARRAY_BUFFER, 16);
    expectGLError(
      gl,
      gl.INVALID_VALUE,
      () => gl.bindBufferRange(gl.TRANSFORM_FEEDBACK_BUFFER, 0, buffer, 4, 6),
      /size/,
    );
    expectGLError(gl, gl.NO_ERROR, () => gl.bindBufferRange(gl.ATOMIC_COUNTER_BUFFER, 0, buffer, 4, 6));
  });

  test('multi-bind leaves the general binding alone, creates nothing, and a bad entry fails alone', () => {
    const gl = openContext();
    const [a, b] = gl.createBuffers(2);
    const [reserved] = gl.genBuffers(1);
    const bound = () => [0, 1, 2].map((index) => gl.getIndexedParameter(gl.UNIFORM_BUFFER_BINDING, index));
    expectGLError(
      gl,
      gl.INVALID_OPERATION,
      () => gl.bindBuffersBase(gl.UNIFORM_BUFFER, 0, [a, reserved, b]),
      /entry 1/,
    );
    expect([...bound(), gl.getParameter(gl.UNIFORM_BUFFER_BINDING), gl.isBuffer(reserved)]).toEqual([
      a,
      0,
      b,
      0,
      false,
    ]);
    expectGLError(gl, gl.INVALID_VALUE, () => gl.bindBuffersRange(gl.UNIFORM_BUFFER, 0, [b, b], [1, 256], [4, 4]));
    expect(bound()).toEqual([a, b, b]);
    gl.bindBuffersBase(gl.UNIFORM_BUFFER, 1, 2);
    expect(bound()).toEqual([a, 0, 0]);
    const last = gl.getParameter(gl.MAX_UNIFORM_BUFFER_BINDINGS) - 1;
    expectGLError(gl, gl.INVALID_OPERATION, () => gl.bindBuffersBase(gl.UNIFORM_BUFFER, last, [a, a]));
    expect(gl.getIndexedParameter(gl.UNIFORM_BUFFER_BINDING, last)).toBe(0);
  });
});
