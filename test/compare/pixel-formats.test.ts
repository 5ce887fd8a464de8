// Every transfer format into and out of a texture, and every texture format, against Mesa.
import { createContext } from 'anygl';
import { afterAll, expect, test } from 'vitest';
import * as GL from '../../src/constants.generated';
import { type Format, storageFormat, transferFormat } from '../../src/formats';
import { randomNumbers } from '../support/lookups';
import { createMesaContext } from '../support/mesa';

const contexts = [createContext, createMesaContext].map((create) => create({ width: 1, height: 1 }));
afterAll(() => contexts.forEach((gl) => gl.destroy()));

const WIDTH = 7;
const enums = [...new Set(Object.values(GL))] as number[];
const named = (pattern: RegExp) => Object.entries(GL).flatMap(([name, value]) => (pattern.test(name) ? [value] : []));
const transfers = named(/^(RED|GREEN|RG|RGBA?|BGRA?)(_INTEGER)?$/).flatMap((format) =>
  named(/^((UNSIGNED_)?(BYTE|SHORT|INT)(_[\d_F]+(REV)?)?|(HALF_)?FLOAT)$/).flatMap(
    (type) => transferFormat(format, type) ?? [],
  ),
);
const storages = [...new Set(enums.flatMap((value) => storageFormat(value) ?? []))].filter(({ colour }) => colour[0]);

const WIDEST = {
  float: [GL.RGBA32F, GL.RGBA, GL.FLOAT],
  int: [GL.RGBA32I, GL.RGBA_INTEGER, GL.INT],
  uint: [GL.RGBA32UI, GL.RGBA_INTEGER, GL.UNSIGNED_INT],
};

function pass(gl, internalFormat: number, from: number[], data: ArrayBufferView, to: number[]): ArrayBuffer {
  const [texture] = gl.createTextures(gl.TEXTURE_2D, 1);
  gl.textureStorage2D(texture, 1, internalFormat, WIDTH, 1);
  gl.textureSubImage2D(texture, 0, 0, 0, WIDTH, 1, ...from, data);
  const result = new Uint8Array(16 * WIDTH + 4);
  gl.getTextureImage(texture, 0, ...to, result);
  gl.deleteTextures([texture]);
  return result.buffer;
}

/** `through` stores values of the format's class in it, and reads them back. */
function expectAsMesa(format: Format, through: (gl, wide: number[], values: ArrayBufferView) => ArrayBuffer): void {
  const View = { float: Float32Array, int: Int32Array, uint: Uint32Array }[format.numberClass];
  const random = randomNumbers(format.bytes);
  // Mesa turns 1 into a 32-bit unorm of 0.
  const range = format.name.endsWith('32_unorm') ? 2 : 3;
  const pick = () =>
    View === Float32Array
      ? random() * range - 1.2
      : (random() - (View === Int32Array ? 0.5 : 0)) * 2 ** (random() * 20);
  const values = View.from({ length: 4 * WIDTH }, pick);
  const [ours, theirs] = contexts.map((gl) => [...new View(through(gl, WIDEST[format.numberClass], values))]);
  // Mesa truncates to some small floats.
  const steps = format.colour.map((channel) => {
    if (channel?.kind === 'float' && channel.bits === 16) return 2 ** -10;
    return channel?.kind === 'ufloat' ? 2 ** (5 - channel.bits) : 1e-6;
  });
  expect(ours.map((value, at) => (Math.abs(value - theirs[at]) <= steps[at % 4] ? theirs[at] : value))).toEqual(theirs);
}

test.each(storages)('textures of $name', (format) => {
  expectAsMesa(format, (gl, [, ...wide], values) => pass(gl, format.internalFormat, wide, values, wide));
});

test.each(transfers)('transfers of $name', (format) => {
  expectAsMesa(format, (gl, [internalFormat, ...wide], values) => {
    const narrow = [format.format, format.type];
    return pass(gl, internalFormat, narrow, new Uint8Array(pass(gl, internalFormat, wide, values, narrow)), wide);
  });
});
