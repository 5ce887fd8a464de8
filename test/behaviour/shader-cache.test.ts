// Each test builds its shaders three times, since they are kept from the second.
import { createCanvas } from 'anygl/webgl';
import { expect, test } from 'vitest';
import { buildProgram, drawFullScreen, expectPixel, FULL_SCREEN_VERTEX, openContext, target } from '../support/context';

test('a context sees none of the uniforms and bindings that another set, and outlives it', () => {
  const fragment = `uniform vec4 paint = vec4(0, 1, 0, 1); uniform sampler2D image; uniform Block { vec4 extra; };
    out vec4 colour; void main() { colour = paint.a > 2.0 ? texture(image, vec2(0)) + extra : paint; }`;
  let earlier;
  for (let round = 0; round < 4; round++) {
    const gl = openContext();
    const program = buildProgram(gl, FULL_SCREEN_VERTEX, fragment);
    earlier?.destroy();
    const [paint, image] = ['paint', 'image'].map((name) => gl.getUniformLocation(program, name));
    expect(gl.getUniform(program, image)).toBe(0);
    expect(gl.getActiveUniformBlockParameter(program, 0, gl.UNIFORM_BLOCK_BINDING)).toBe(0);
    const members = gl.getActiveUniformBlockParameter(program, 0, gl.UNIFORM_BLOCK_ACTIVE_UNIFORM_INDICES);
    expect(members.splice(0)).toHaveLength(1);
    drawFullScreen(gl);
    expectPixel(gl, 1, 1, [0, 255, 0, 255]);
    gl.uniform4f(paint, 1, 0, 0, 1);
    gl.uniform1i(image, 3);
    gl.uniformBlockBinding(program, 0, 2);
    drawFullScreen(gl);
    expectPixel(gl, 1, 1, [255, 0, 0, 255]);
    earlier = gl;
  }
});

test("one context's WebGL extension does not let another's shader compile", () => {
  const compiles = [true, true, true, false].map((enables) => {
    const gl = createCanvas(1, 1).getContext('webgl', { device: target });
    if (enables) gl.getExtension('OES_standard_derivatives');
    const shader = gl.createShader(gl.FRAGMENT_SHADER);
    gl.shaderSource(shader, '#extension GL_OES_standard_derivatives : require\nvoid main() {}');
    gl.compileShader(shader);
    return gl.getShaderParameter(shader, gl.COMPILE_STATUS);
  });
  expect(compiles).toEqual([true, true, true, false]);
});
