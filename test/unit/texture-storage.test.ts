import fc from 'fast-check';
import { expect, test } from 'vitest';
import * as GL from '../../src/constants.generated';
import { Texture } from '../../src/gl/textures/texture';
import { SHAPES } from '../../src/formats';
import { Image } from '../../src/gl/images/image';
import { desktopFormat } from '../../src/gl/images/internal-formats';
import { kindOfShape } from '../../src/gl/textures/targets';

/** Its textures hold one mark for each image, and fail a test if they are used after their end. */
function markingDevice() {
  const living = new Set<object>();
  const createTexture = (description) => {
    const texture = {
      description,
      marks: new Map<string, number>(),
      copyFrom(source, sourceLevel, box, level, _x, _y, z) {
        expect(living.has(source) && level < description.levels && z < description.depth).toBe(true);
        expect(box.width).toBe(Math.max(description.width >> level, 1));
        texture.marks.set(`${level},${z}`, source.marks.get(`${sourceLevel},${box.z}`));
      },
      destroy: () => expect(living.delete(texture)).toBe(true),
    };
    living.add(texture);
    return texture;
  };
  return { living, createTexture };
}

const step = fc.record({
  level: fc.nat(2),
  size: fc.constantFrom(1, 2, 4),
  faces: fc.integer({ min: 4, max: 6 }),
  base: fc.nat(1),
});

test('images keep their texels through any order of definitions, and all storage is freed once', () => {
  const format = desktopFormat(GL.RGBA8, false)!;
  const property = fc.property(
    fc.constantFrom(kindOfShape(SHAPES.flat), kindOfShape(SHAPES.cube)),
    fc.array(step, { size: 'medium' }),
    (kind, steps) => {
      const device = markingDevice();
      const gl = { device, touchShared() {} };
      const texture = new Texture(1, kind);
      const expected = new Map<string, number>();
      for (const [mark, { level, size, faces, base }] of steps.entries()) {
        for (let face = 0; face < Math.min(faces, kind.faces); face++) {
          const image = new Image(format, size, size, 1).allocate(device, '2d');
          image.texture.marks.set('0,0', 6 * mark + face);
          expected.set(`${level},${face}`, 6 * mark + face);
          texture.define(gl, level, face, image);
        }
        texture.baseLevel = base;
        const chain = texture.settle(device);
        if (chain > 0)
          expect(texture.image(base + chain - 1, kind.faces - 1)!.texture).toBe(texture.image(base)!.texture);
      }
      for (const [place, mark] of expected) {
        const image = texture.image(...place.split(',').map(Number))!;
        expect(image.texture.marks.get(`${image.level},${image.layer}`)).toBe(mark);
      }
      texture.release();
      expect(device.living.size).toBe(0);
    },
  );
  fc.assert(property, { seed: 1, numRuns: 200 });
});
