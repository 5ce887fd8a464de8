import { expect, onTestFinished, test } from 'vitest';
import * as helpers from '../support/helpers';
import { createMesaContext } from '../support/mesa';

function open(options = {}) {
  const gl = createMesaContext({ width: 8, height: 8, ...options });
  onTestFinished(() => gl.destroy());
  return gl;
}

test('the oracle is llvmpipe, with an RGBA8, depth and stencil framebuffer', () => {
  const gl = open();
  expect(gl.getParameter(gl.RENDERER)).toMatch(/llvmpipe/);
  expect(gl.getParameter(gl.VIEWPORT)).toEqual([0, 0, 8, 8]);
  expect(gl.getParameter(gl.DEPTH_WRITEMASK)).toBe(true);
  expect(gl.getFramebufferAttachmentParameter(gl.FRAMEBUFFER, gl.STENCIL, gl.FRAMEBUFFER_ATTACHMENT_STENCIL_SIZE)).toBe(
    8,
  );
  const fragment = '#version 460\nuniform vec4 tint[2]; out vec4 colour; void main() { colour = tint[1]; }';
  const program = helpers.buildProgram(gl, helpers.FULL_SCREEN_VERTEX, fragment);
  gl.uniform4fv(gl.getUniformLocation(program, 'tint'), [0, 0, 0, 0, 0, 1, 0, 1]);
  helpers.drawFullScreen(gl);
  expect(helpers.readPixel(gl)).toEqual([0, 255, 0, 255]);
  expect(gl.getActiveUniform(program, 0)).toEqual({ name: 'tint[0]', size: 2, type: gl.FLOAT_VEC4 });
  expect(gl.getActiveUniforms(program, [0], gl.UNIFORM_SIZE)).toEqual([2]);
});

test('contexts share buffers, and need no makeCurrent', () => {
  const first = open();
  const second = open({ share: first, errors: 'record' });
  const buffer = helpers.makeBuffer(first, first.ARRAY_BUFFER, Float32Array.of(1, 2));
  second.mapNamedBuffer(buffer, second.READ_WRITE, Float32Array)[1] = 5;
  expect(second.unmapNamedBuffer(buffer)).toBe(true);
  expect(second.clientWaitSync(second.fenceSync(second.SYNC_GPU_COMMANDS_COMPLETE, 0), 1, 10n ** 9n)).not.toBe(
    second.WAIT_FAILED,
  );
  expect(helpers.readBuffer(first, buffer, Float32Array)).toEqual([1, 5]);
  first.objectLabel(first.BUFFER, buffer, 'pair');
  expect(second.getObjectLabel(second.BUFFER, buffer)).toBe('pair');
  first.bindBuffersRange(first.UNIFORM_BUFFER, 1, [buffer], [0], [8]);
  expect(first.getIndexedParameter(first.UNIFORM_BUFFER_SIZE, 1)).toBe(8);
  first.bindBuffersBase(first.UNIFORM_BUFFER, 0, 2);
  expect(first.getIndexedParameter(first.UNIFORM_BUFFER_BINDING, 1)).toBe(0);
  expect(() => first.bindBuffer(1, 0)).toThrow('bindBuffer: INVALID_ENUM');
  second.bindBuffer(1, 0);
  expect(second.getError()).toBe(second.INVALID_ENUM);
});

test('the compatibility profile draws from client arrays and between begin and end', () => {
  const gl = open({ profile: 'compatibility' });
  gl.enableClientState(gl.VERTEX_ARRAY);
  gl.vertexPointer(2, gl.FLOAT, 0, Float32Array.of(-1, -1, 3, -1, -1, 3));
  gl.drawElements(gl.TRIANGLES, 3, gl.UNSIGNED_BYTE, Uint8Array.of(0, 1, 2));
  expect(helpers.readPixel(gl)).toEqual([255, 255, 255, 255]);
  gl.color3fv([1, 0, 0]);
  gl.begin(gl.POINTS);
  gl.vertex2f(-0.875, -0.875);
  gl.end();
  expect(helpers.readPixel(gl)).toEqual([255, 0, 0, 255]);
});
