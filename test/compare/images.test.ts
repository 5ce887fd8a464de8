// The texels that image files and resized bitmaps give, beside Chromium's.
import * as anygl from 'anygl/webgl';
import { afterAll, expect, test } from 'vitest';
import { launchChromium } from '../support/chromium';
import {
  exifOf,
  imageFile,
  meanError,
  pngOf,
  profiledJPEG,
  profiledPNG,
  profiledWebP,
  PROFILES,
  rampPNG,
  SAVED_FILES,
  turnedJPEG,
  words,
} from '../support/image-files';

const browser = await launchChromium();
const page = await browser.newPage();
afterAll(() => browser.close());

/** It runs on both sides, so it may use nothing from this file. Without `options`, it uploads an image element. */
async function upload({ bytes, converts, options }, { Image, createImageBitmap, createCanvas } = globalThis) {
  const gl = (globalThis.imageContext ??= (createCanvas?.(1, 1) ?? document.createElement('canvas')).getContext(
    'webgl2',
  ));
  const blob = new Blob([Uint8Array.from(bytes)]);
  const source = options
    ? await createImageBitmap(blob, options)
    : Object.assign(new Image(), { src: URL.createObjectURL(blob) });
  await source.decode?.();
  const texture = gl.createTexture();
  gl.bindTexture(gl.TEXTURE_2D, texture);
  gl.pixelStorei(gl.UNPACK_COLORSPACE_CONVERSION_WEBGL, converts ? gl.BROWSER_DEFAULT_WEBGL : gl.NONE);
  gl.texImage2D(gl.TEXTURE_2D, 0, gl.RGBA, gl.RGBA, gl.UNSIGNED_BYTE, source);
  gl.bindFramebuffer(gl.FRAMEBUFFER, gl.createFramebuffer());
  gl.framebufferTexture2D(gl.FRAMEBUFFER, gl.COLOR_ATTACHMENT0, gl.TEXTURE_2D, texture, 0);
  const texels = new Uint8Array(4 * source.width * source.height);
  gl.readPixels(0, 0, source.width, source.height, gl.RGBA, gl.UNSIGNED_BYTE, texels);
  return { width: source.width, error: gl.getError(), texels: [...texels] };
}

async function expectAsInChromium(file: Buffer, converts: boolean, options?: ImageBitmapOptions) {
  const request = { bytes: [...file], converts, options };
  const [ours, theirs] = [await upload(request, anygl), await page.evaluate(upload, request)];
  expect([ours.width, ours.error, theirs.error]).toEqual([theirs.width, 0, 0]);
  expect(meanError(ours.texels, theirs.texels)).toBeLessThan(1);
}

/**
 * Debian's Chromium 156 stretches the alpha of an AVIF, and all of an animated one, as if they had video's limited
 * range: a lossless alpha of 16 becomes 0. libavif's own decoder does not. test/software checks these two files.
 */
const MISREAD_BY_CHROMIUM = ['alpha.avif', 'animated.avif'];

const ADOBE_PRIMARIES = words(31270, 32900, 64000, 33000, 21000, 71000, 15000, 6000);

const FILES = Object.entries({
  ...Object.fromEntries(
    SAVED_FILES.filter((name) => !MISREAD_BY_CHROMIUM.includes(name)).map((name) => [name, imageFile(name)]),
  ),
  'a turned JPEG': turnedJPEG(7),
  // It is opaque, since Chromium loses the colour under zero alpha when it turns a picture.
  'a turned PNG': pngOf({}, [0, 250, 0, 0, 0, 250, 0, 0, 0, 0, 250, 9, 9, 9], { eXIf: exifOf(6) }),
  'gAMA of 1/1.8': rampPNG({ gAMA: words(55556) }),
  'gAMA of 1/2.2': rampPNG({ gAMA: words(45455) }),
  'gAMA with cHRM': rampPNG({ gAMA: words(45455), cHRM: ADOBE_PRIMARIES }),
  'cHRM alone': rampPNG({ cHRM: ADOBE_PRIMARIES }),
  'cICP of Display P3': rampPNG({ cICP: [12, 13, 0, 1] }),
  'cICP of BT.709': rampPNG({ cICP: [1, 1, 0, 1] }),
  'cICP of PQ': rampPNG({ cICP: [9, 16, 0, 1] }),
  'cICP of HLG': rampPNG({ cICP: [9, 18, 0, 1] }),
  'a profile in PNG': profiledPNG(PROFILES.linear),
  'a profile in WebP': profiledWebP(PROFILES.swapped),
  'a profile in JPEG': profiledJPEG('420.jpg', PROFILES.swapped),
  'a profile for grey': profiledJPEG('grey.jpg', PROFILES.linearGrey),
  'a profile for CMYK': profiledJPEG('ycck.jpg', PROFILES.cyanAsGrey),
});

test.each(FILES)('%s uploads as in Chromium, converted or not', async (_, file) => {
  await expectAsInChromium(file, true);
  await expectAsInChromium(file, false);
});

test.each(['pixelated', 'low', 'medium', 'high'] as const)(
  'a bitmap is resized in %s quality',
  async (resizeQuality) => {
    for (const [resizeWidth, resizeHeight] of [
      [5, 3],
      [11, 7],
      [50, 35],
      [5, 30],
    ]) {
      await expectAsInChromium(imageFile('animated.gif'), true, { resizeWidth, resizeHeight, resizeQuality });
    }
  },
);
