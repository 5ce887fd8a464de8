// The compatibility profile's pictures beside Mesa's.
import { createContext } from 'anygl';
import { describe, expect, test } from 'vitest';
import { randomFrom } from '../../bench/scene';
import { rippledTorus, wavePixels } from '../../bench/shapes';
import { buildProgram, expectSamePicture, readPicture } from '../support/context';
import { createMesaContext } from '../support/mesa';

const SIDE = 96;

function expectMesasPicture(draw: (gl) => void, tolerance = 3) {
  const [ours, theirs] = [createContext, createMesaContext].map((create) => {
    const gl = create({ width: SIDE, height: SIDE, profile: 'compatibility' });
    try {
      gl.clearColor(0.1, 0.2, 0.3, 1);
      gl.clear(gl.COLOR_BUFFER_BIT | gl.DEPTH_BUFFER_BIT);
      gl.enable(gl.DEPTH_TEST);
      gl.matrixMode(gl.PROJECTION);
      gl.frustum(-0.4, 0.4, -0.4, 0.4, 1, 10);
      gl.matrixMode(gl.MODELVIEW);
      gl.translatef(0, 0, -3);
      gl.rotatef(40, 1, 0.7, 0.1);
      draw(gl);
      return readPicture(gl, SIDE, SIDE);
    } finally {
      gl.destroy();
    }
  });
  expect(new Set(new Uint32Array(theirs.data.buffer)).size, "colours in Mesa's picture").toBeGreaterThan(1);
  expectSamePicture(ours, theirs, { tolerance, edgeShare: 0.03 });
}

function bindWaves(gl, format = gl.RGBA) {
  gl.bindTexture(gl.TEXTURE_2D, gl.genTextures(1)[0]);
  gl.texImage2D(gl.TEXTURE_2D, 0, format, 32, 32, 0, gl.RGBA, gl.UNSIGNED_BYTE, wavePixels(32));
  gl.texParameteri(gl.TEXTURE_2D, gl.TEXTURE_MIN_FILTER, gl.LINEAR);
  gl.enable(gl.TEXTURE_2D);
}

describe('the classic vertex buffer samples', () => {
  const [stride, offset1, offset2, offset3] = [32, 0, 12, 24];

  /** A cube of 24 vertices and 36 indices, lit and textured. */
  function createCube(gl) {
    const corners = [0, 1, 2].flatMap((axis) =>
      [-1, 1].flatMap((sign) =>
        [
          [0, 0],
          [1, 0],
          [1, 1],
          [0, 1],
        ].flatMap(([s, t]) => {
          const turned = (values: number[]) => [0, 1, 2].map((i) => values[(i + axis) % 3]);
          return [...turned([sign / 2, s - 0.5, t - 0.5]), ...turned([sign, 0, 0]), s, t];
        }),
      ),
    );
    const vertices = Float32Array.from(corners);
    const indices = Uint8Array.from({ length: 36 }, (_, i) => 4 * Math.floor(i / 6) + [0, 1, 2, 0, 2, 3][i % 6]);
    const [vboId1, vboId2] = gl.genBuffers(2);
    gl.bindBuffer(gl.ARRAY_BUFFER, vboId1);
    gl.bufferData(gl.ARRAY_BUFFER, vertices, gl.STATIC_DRAW);
    gl.bindBuffer(gl.ELEMENT_ARRAY_BUFFER, vboId2);
    gl.bufferData(gl.ELEMENT_ARRAY_BUFFER, indices, gl.STATIC_DRAW);
    // The data has been copied, so the program may do as it likes with its own.
    vertices.fill(0);
    bindWaves(gl);
    gl.enable(gl.LIGHTING);
    gl.enable(gl.LIGHT0);
    return { vboId1, vboId2, corners };
  }

  function drawWithPointers(gl, { vboId1, vboId2 }) {
    gl.bindBuffer(gl.ARRAY_BUFFER, vboId1);
    gl.bindBuffer(gl.ELEMENT_ARRAY_BUFFER, vboId2);
    gl.enableClientState(gl.VERTEX_ARRAY);
    gl.enableClientState(gl.NORMAL_ARRAY);
    gl.enableClientState(gl.TEXTURE_COORD_ARRAY);
    gl.vertexPointer(3, gl.FLOAT, stride, offset1);
    gl.normalPointer(gl.FLOAT, stride, offset2);
    gl.texCoordPointer(2, gl.FLOAT, stride, offset3);
    gl.drawElements(gl.TRIANGLES, 36, gl.UNSIGNED_BYTE, 0);
    gl.disableClientState(gl.VERTEX_ARRAY);
    gl.disableClientState(gl.NORMAL_ARRAY);
    gl.disableClientState(gl.TEXTURE_COORD_ARRAY);
    gl.bindBuffer(gl.ARRAY_BUFFER, 0);
    gl.bindBuffer(gl.ELEMENT_ARRAY_BUFFER, 0);
  }

  test('creating, drawing with the conventional pointers, and deleting', () => {
    expectMesasPicture((gl) => {
      const cube = createCube(gl);
      drawWithPointers(gl, cube);
      gl.deleteBuffers([cube.vboId1, cube.vboId2]);
    });
  });

  test('drawing with generic attributes', () => {
    expectMesasPicture((gl) => {
      const { vboId1, vboId2 } = createCube(gl);
      const program = buildProgram(
        gl,
        `#version 110
        attribute vec3 vertex, normal; attribute vec2 texCoord; varying vec3 seen;
        void main() { seen = vec3(texCoord, (gl_NormalMatrix * normal).z); gl_Position = gl_ModelViewProjectionMatrix * vec4(vertex, 1.0); }`,
        '#version 110\nuniform sampler2D map; varying vec3 seen; void main() { gl_FragColor = texture2D(map, seen.xy) * seen.z; }',
      );
      const [attribVertex, attribNormal, attribTexCoord] = ['vertex', 'normal', 'texCoord'].map((name) =>
        gl.getAttribLocation(program, name),
      );
      gl.bindBuffer(gl.ARRAY_BUFFER, vboId1);
      gl.bindBuffer(gl.ELEMENT_ARRAY_BUFFER, vboId2);
      gl.enableVertexAttribArray(attribVertex);
      gl.enableVertexAttribArray(attribNormal);
      gl.enableVertexAttribArray(attribTexCoord);
      gl.vertexAttribPointer(attribVertex, 3, gl.FLOAT, false, stride, offset1);
      gl.vertexAttribPointer(attribNormal, 3, gl.FLOAT, false, stride, offset2);
      gl.vertexAttribPointer(attribTexCoord, 2, gl.FLOAT, false, stride, offset3);
      gl.drawElements(gl.TRIANGLES, 36, gl.UNSIGNED_BYTE, 0);
      gl.disableVertexAttribArray(attribVertex);
      gl.disableVertexAttribArray(attribNormal);
      gl.disableVertexAttribArray(attribTexCoord);
      gl.bindBuffer(gl.ARRAY_BUFFER, 0);
      gl.bindBuffer(gl.ELEMENT_ARRAY_BUFFER, 0);
    });
  });

  test('updating through a mapping', () => {
    expectMesasPicture((gl) => {
      const cube = createCube(gl);
      gl.bindBuffer(gl.ARRAY_BUFFER, cube.vboId1);
      const ptr = gl.mapBuffer(gl.ARRAY_BUFFER, gl.WRITE_ONLY, Float32Array);
      if (ptr) {
        for (let at = 0; at < ptr.length; at += 8) ptr[at] = cube.corners[at] * (1 - cube.corners[at + 1]);
        gl.unmapBuffer(gl.ARRAY_BUFFER);
      }
      drawWithPointers(gl, cube);
    });
  });
});

test.each(Array.from({ length: 30 }, (_, seed) => seed))('random fixed-function state %d', (seed) => {
  const { vertices, indices } = rippledTorus(800);
  expectMesasPicture((gl) => {
    const random = randomFrom(7919 * seed + 1);
    const chance = (share: number) => random() < share;
    const pick = (...names: string[]) => gl[names[Math.floor(random() * names.length)]];
    const colour = (most = 1) => [most * random(), most * random(), most * random(), 0.3 + 0.7 * random()];
    const vector = () => [2 * random() - 1, 2 * random() - 1, 2 * random() - 1];
    const maybe = (cap: number, share: number) => chance(share) && gl.enable(cap);

    maybe(gl.LIGHTING, 0.85);
    for (const light of [gl.LIGHT0, gl.LIGHT2, gl.LIGHT7]) {
      maybe(light, 0.7);
      const position = vector().map((value) => 3 * value);
      const positional = chance(0.6);
      gl.lightfv(light, gl.POSITION, [...position, Number(positional)]);
      for (const [name, most] of [
        ['AMBIENT', 0.3],
        ['DIFFUSE', 1],
        ['SPECULAR', 1],
      ] as const)
        gl.lightfv(light, gl[name], colour(most));
      gl.lightf(light, pick('LINEAR_ATTENUATION', 'QUADRATIC_ATTENUATION'), 0.2 * random());
      if (!positional || chance(0.5)) continue;
      gl.lightfv(
        light,
        gl.SPOT_DIRECTION,
        position.map((value) => -value),
      );
      gl.lightf(light, gl.SPOT_CUTOFF, 10 + 30 * random());
      gl.lightf(light, gl.SPOT_EXPONENT, 20 * random());
    }
    for (const face of [gl.FRONT, gl.BACK]) {
      for (const [name, most] of [
        ['AMBIENT', 1],
        ['DIFFUSE', 1],
        ['SPECULAR', 1],
        ['EMISSION', 0.2],
      ] as const)
        gl.materialfv(face, gl[name], colour(most));
      gl.materialf(face, gl.SHININESS, 40 * random());
    }
    gl.lightModeli(gl.LIGHT_MODEL_TWO_SIDE, Number(chance(0.5)));
    gl.lightModeli(gl.LIGHT_MODEL_LOCAL_VIEWER, Number(chance(0.5)));
    const control = pick('SINGLE_COLOR', 'SEPARATE_SPECULAR_COLOR');
    gl.lightModeli(gl.LIGHT_MODEL_COLOR_CONTROL, control);
    gl.colorMaterial(
      pick('FRONT', 'BACK', 'FRONT_AND_BACK'),
      pick('AMBIENT', 'DIFFUSE', 'SPECULAR', 'EMISSION', 'AMBIENT_AND_DIFFUSE'),
    );
    maybe(gl.COLOR_MATERIAL, 0.5);
    maybe(pick('NORMALIZE', 'RESCALE_NORMAL'), 0.7);
    gl.shadeModel(pick('SMOOTH', 'SMOOTH', 'FLAT'));
    // Mesa does not clamp the sum of the two colours before fog, as the specification does.
    maybe(gl.FOG, control === gl.SINGLE_COLOR ? 0.7 : 0);
    gl.fogi(gl.FOG_MODE, pick('LINEAR', 'EXP', 'EXP2'));
    gl.fogf(gl.FOG_DENSITY, 0.3 * random());
    gl.fogf(gl.FOG_END, 4 + random());
    gl.fogfv(gl.FOG_COLOR, colour());
    maybe(gl.CLIP_PLANE1, 0.5);
    gl.clipPlane(gl.CLIP_PLANE1, [...vector(), 0.2]);
    gl.scalef(1.2, 1.2, 1.2);

    for (const unit of [gl.TEXTURE0, gl.TEXTURE3].filter(() => chance(0.6))) {
      gl.activeTexture(unit);
      bindWaves(gl, pick('RGBA', 'RGB', 'ALPHA', 'LUMINANCE', 'LUMINANCE_ALPHA', 'INTENSITY'));
      gl.texEnvi(gl.TEXTURE_ENV, gl.TEXTURE_ENV_MODE, pick('MODULATE', 'REPLACE', 'BLEND', 'ADD'));
      gl.texEnvfv(gl.TEXTURE_ENV, gl.TEXTURE_ENV_COLOR, colour());
      for (const coordinate of ['S', 'T'].filter(() => chance(0.5))) {
        gl.enable(gl[`TEXTURE_GEN_${coordinate}`]);
        gl.texGeni(
          gl[coordinate],
          gl.TEXTURE_GEN_MODE,
          pick('OBJECT_LINEAR', 'EYE_LINEAR', 'SPHERE_MAP', 'NORMAL_MAP', 'REFLECTION_MAP'),
        );
        gl.texGenfv(gl[coordinate], pick('OBJECT_PLANE', 'EYE_PLANE'), [...vector(), 0.3]);
      }
      gl.matrixMode(gl.TEXTURE);
      gl.rotatef(360 * random(), 0, 1, 1);
      gl.scalef(0.3, 0.3, 0.3);
      gl.clientActiveTexture(unit);
      gl.enableClientState(gl.TEXTURE_COORD_ARRAY);
      gl.texCoordPointer(3, gl.FLOAT, 24, vertices);
    }
    for (const array of [gl.VERTEX_ARRAY, gl.NORMAL_ARRAY, gl.COLOR_ARRAY]) gl.enableClientState(array);
    gl.vertexPointer(3, gl.FLOAT, 24, vertices);
    gl.normalPointer(gl.FLOAT, 24, vertices.subarray(3));
    gl.colorPointer(3, gl.FLOAT, 24, vertices.map(Math.abs));
    gl.drawElements(gl.TRIANGLES, indices.length, gl.UNSIGNED_INT, indices);
  }, 4);
});
