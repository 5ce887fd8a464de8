/**
 * Bitmaps and rectangles of pixels. Each becomes a texture, and a triangle that is scissored to the rectangle makes the
 * fragments, so that texturing, fog, a fragment shader and the fragment operations all apply.
 */
import * as GL from '../../../constants.generated';
import type { DeviceTexture, PixelData } from '../../../device/resources';
import type { RasterState, Rectangle, SampledTexture } from '../../../device/state';
import { SHAPES, storageFormat, type StorageFormat, transferFormat } from '../../../formats';
import type { Builder } from '../../../glsl/ir/builder';
import type { Value } from '../../../glsl/ir/ir';
import { type EffectStorage, saturate } from '../../../glsl/link/variant';
import { LIMITS } from '../../../limits';
import { checkInt, checkNumber, checkRange } from '../../arguments';
import type { Context } from '../../context';
import { Dirty } from '../../dirty';
import { newCall, prepareDraw } from '../../draw/prepare';
import { reportWarnings } from '../../draw/warnings';
import { enumName, invalidOperation, invalidValue } from '../../errors';
import { completeTarget } from '../../framebuffers/completeness';
import { readSource } from '../../framebuffers/read-source';
import { copyArea } from '../../images/copy-area';
import { findTransferFormat, locatePixels, type Pixels, tightly } from '../../pixels/transfer';
import { toFloat } from '../../state/values';
import { Sampling } from '../../textures/sampler';
import { checkOneOf } from '../settings';
import { TEXTURE_UNITS } from '../slots';
import type { LegacyEffect } from '../source';
import { stageFor } from '../stages';
import { legacyOf } from '../state';
import { Bits } from './bits';
import { useEffect } from './capture';
import { NO_ARRAYS } from './raster-position';

/** Its one uniform holds the raster position's colours, its texture coordinates, and then its depth and distance. */
const VERTEX_SOURCE = `#version 130
uniform vec4 raster[${TEXTURE_UNITS + 3}];
void main() {
  gl_FrontColor = gl_BackColor = raster[0];
  gl_FrontSecondaryColor = gl_BackSecondaryColor = raster[1];
  ${Array.from({ length: TEXTURE_UNITS }, (_, unit) => `gl_TexCoord[${unit}] = raster[${unit + 2}];`).join(' ')}
  gl_Position = vec4(gl_VertexID == 1 ? 3.0 : -1.0, gl_VertexID == 2 ? 3.0 : -1.0, raster[${TEXTURE_UNITS + 2}].x, 1.0);
  gl_FogFragCoord = raster[${TEXTURE_UNITS + 2}].y;
}`;

/** For x and then y: where the picture starts, the size of its pixels, and the last of them. */
const placement = new Float32Array(8);
const placementWords = new Int32Array(placement.buffer);

function texelOf(b: Builder, { load, sampler }: EffectStorage): Value[] {
  const coordinates = [0, 1].map((axis) => {
    const [start, zoom, last] = [0, 1, 2].map((word) => load('float', 4 * axis + word));
    const place = b.op('fdiv', b.op('fsub', b.system('fragCoord', axis), start), zoom);
    return b.op('floatToSigned', b.op('fmin', place, last));
  });
  return b.texture({ mode: 'fetch', sampler, coordinates, level: b.int(0) }, 'float', 4);
}

const SHARED = {
  words: placement.length,
  sampler: { shape: SHAPES.flat, numberClass: 'float', shadow: false },
  vertexStage: (gl) => stageFor(gl, 'vertex', 'pixels', () => VERTEX_SOURCE),
  write: (_, words) => words.set(placementWords),
} satisfies Partial<LegacyEffect>;

const BITMAP: LegacyEffect = {
  ...SHARED,
  name: 'bitmap',
  finish(b, storage) {
    b.if(b.op('feq', texelOf(b, storage)[0], b.float(0)), () => b.mark('discard'));
    return [];
  },
};

const COLOURS: LegacyEffect = {
  ...SHARED,
  name: 'colour pixels',
  input: (b, name, values, storage) =>
    name === 'gl_Color' ? texelOf(b, storage).map((value) => saturate(b, value)) : values,
};

const DEPTHS: LegacyEffect = {
  ...SHARED,
  name: 'depth pixels',
  finish: (b, storage) => [{ name: 'depth', index: 0, value: texelOf(b, storage)[0] }],
};

const sampling = new Sampling();
sampling.set(GL.TEXTURE_MIN_FILTER, GL.NEAREST);

/** What is about polygons has no say. */
const AS_A_RECTANGLE: Partial<RasterState> = {
  cull: GL.NONE,
  frontFace: GL.CCW,
  frontMode: GL.FILL,
  backMode: GL.FILL,
  offsetFill: false,
  clipDistances: 0,
  clipOriginUpper: false,
  clipDepthZeroToOne: true,
};

/** Along one axis, the fragments of the target and the scissor box whose centres lie from `start` to `end`. */
function span(start: number, end: number, size: number, boxStart = 0, boxSize = size): [first: number, count: number] {
  const first = Math.max(Math.ceil(Math.min(start, end) - 0.5), boxStart, 0);
  return [first, Math.min(Math.ceil(Math.max(start, end) - 0.5), boxStart + boxSize, size) - first];
}

interface Picture {
  readonly effect: LegacyEffect;
  readonly format: StorageFormat;
  /** `x` and `y` are in the window, and the size is before the zoom. */
  readonly area: Rectangle;
  readonly zoom: readonly number[];
  fill(texture: DeviceTexture): void;
}

function drawPicture(gl: Context, { effect, format, area, zoom, fill }: Picture): void {
  const { raster, source, selection } = legacyOf(gl);
  const { width, height } = area;
  const target = completeTarget(gl, gl.framebuffers.draw);
  const viewport = { x: 0, y: 0, width: target.width, height: target.height };
  const box = gl.state.view.scissor;
  const [x, columns] = span(area.x, area.x + width * zoom[0], target.width, box?.x, box?.width);
  const [y, rows] = span(area.y, area.y + height * zoom[1], target.height, box?.y, box?.height);
  if (!raster.isValid || selection !== null || !(columns > 0 && rows > 0)) return;

  useEffect(gl, effect);
  const { uniforms } = effect.vertexStage!(gl);
  uniforms.floats.set([
    ...raster.colour,
    ...raster.secondary,
    ...raster.coordinates,
    raster.position[2],
    raster.distance,
  ]);
  uniforms.version++;
  placement.set([area.x, zoom[0], width - 1, 0, area.y, zoom[1], height - 1]);
  gl.dirty |= Dirty.BUILT_INS;
  source.use(NO_ARRAYS, null);
  prepareDraw(gl, GL.TRIANGLES);
  const { state, runs } = gl.draws;
  if (!runs) return;

  const texture = gl.device.createTexture({
    shape: SHAPES.flat,
    format,
    width,
    height,
    depth: 1,
    levels: 1,
    samples: 1,
  });
  try {
    fill(texture);
    const swizzle = [GL.RED, GL.GREEN, GL.BLUE, GL.ALPHA] as const;
    const sampled: SampledTexture = {
      texture,
      baseLevel: 0,
      lastLevel: 0,
      swizzle,
      readsStencil: false,
      sampler: sampling.state(false),
    };
    const call = newCall(gl, GL.TRIANGLES, 0);
    call.count = 3;
    gl.device.draw(
      {
        ...state,
        resources: { ...state.resources, textures: [...state.resources.textures, sampled] },
        view: { viewport, near: 0, far: 1, scissor: { x, y, width: columns, height: rows } },
        raster: { ...state.raster, ...AS_A_RECTANGLE },
      },
      call,
    );
  } finally {
    texture.destroy();
  }
  reportWarnings(gl);
}

function checkSides(width: number, height: number): void {
  checkRange(width, 0, LIMITS.textureSize, 'the width');
  checkRange(height, 0, LIMITS.textureSize, 'the height');
}

const writing = (data: PixelData) => (texture: DeviceTexture) => {
  const { width, height } = texture.description;
  texture.write(0, { x: 0, y: 0, z: 0, width, height, depth: 1 }, data);
};

/** Draws the set bits in the raster position's colour, with (`xorig`, `yorig`) at that position, and then moves it. */
export function bitmap(
  gl: Context,
  width: number,
  height: number,
  xorig: number,
  yorig: number,
  xmove: number,
  ymove: number,
  bits: Pixels,
): void {
  checkSides(width, height);
  for (const value of [xorig, yorig, xmove, ymove]) checkNumber(value, 'each offset');
  const legacy = legacyOf(gl);
  const [x, y, z, w] = legacy.raster.position;
  if (width > 0 && height > 0 && (bits !== null || gl.buffers.pixelUnpack !== null)) {
    const given = new Bits(gl, 'unpack', width, height, bits);
    const bytes = new Uint8Array(width * height).map((_, at) => 255 * given.get(at % width, Math.floor(at / width)));
    // A position that was meant to be whole often comes out a little below it.
    const [left, bottom] = [x - xorig, y - yorig].map((value) => Math.floor(value + 1e-4));
    const fill = writing(tightly(bytes, transferFormat(GL.RED, GL.UNSIGNED_BYTE)!, width, height));
    drawPicture(gl, {
      effect: BITMAP,
      format: storageFormat(GL.R8)!,
      area: { x: left, y: bottom, width, height },
      zoom: [1, 1],
      fill,
    });
  }
  if (legacy.raster.isValid)
    legacy.raster = { ...legacy.raster, position: [x + xmove, y + ymove, z, w].map(Math.fround) };
}

/** Never sRGB, which a lookup would decode. */
function formatForColours({ colour, numberClass }: Pick<StorageFormat, 'colour' | 'numberClass'>): StorageFormat {
  if (numberClass !== 'float') invalidOperation('integer pixels cannot be drawn');
  const areBytes = colour.every((channel) => !channel || (channel.kind === 'unorm' && channel.bits === 8));
  return storageFormat(areBytes ? GL.RGBA8 : GL.RGBA32F)!;
}

function checkHasDepth(gl: Context): void {
  const { draw } = gl.framebuffers;
  if (!draw.depth) invalidOperation(`${draw.describe()} has no depth buffer`);
}

/** Draws a rectangle of colours or depths, bottom row first, from the raster position up and to the right. */
export function drawPixels(
  gl: Context,
  width: number,
  height: number,
  format: number,
  type: number,
  pixels: Pixels,
): void {
  checkSides(width, height);
  const transfer = findTransferFormat(gl, format, type);
  if (transfer.stencil) invalidOperation(`anygl leaves out drawing ${enumName(format)} pixels: use blitFramebuffer`);
  if (transfer.depth) checkHasDepth(gl);
  const stored = transfer.depth ? storageFormat(GL.DEPTH_COMPONENT32F)! : formatForColours(transfer);
  const data = locatePixels(gl, 'unpack', transfer, { width, height, depth: 1, dimensions: 2 }, pixels);
  if (width === 0 || height === 0) return;
  const fill = writing(data ?? invalidValue('the pixels are null, and no buffer is bound to PIXEL_UNPACK_BUFFER'));
  const { raster, zoom } = legacyOf(gl);
  const [x, y] = raster.position;
  drawPicture(gl, {
    effect: transfer.depth ? DEPTHS : COLOURS,
    format: stored,
    area: { x, y, width, height },
    zoom,
    fill,
  });
}

/** Draws a rectangle of the read framebuffer's COLOR or DEPTH at the raster position, as `drawPixels` would. */
export function copyPixels(gl: Context, x: number, y: number, width: number, height: number, type: number): void {
  checkInt(x, 'x');
  checkInt(y, 'y');
  checkSides(width, height);
  if (type === GL.STENCIL || type === GL.DEPTH_STENCIL)
    invalidOperation(`anygl leaves out copying ${enumName(type)} pixels: use blitFramebuffer`);
  checkOneOf(type, [GL.COLOR, GL.DEPTH], 'the type');
  const isDepth = type === GL.DEPTH;
  if (isDepth) checkHasDepth(gl);
  const source = readSource(gl, transferFormat(isDepth ? GL.DEPTH_COMPONENT : GL.RGBA, GL.FLOAT)!);
  const format = isDepth ? source.format.storage : formatForColours(source.format.storage);
  const from = source.clip({ x, y, width, height });
  if (from === null) return;
  const { raster, zoom } = legacyOf(gl);
  const area = {
    ...from,
    x: raster.position[0] + (from.x - x) * zoom[0],
    y: raster.position[1] + (from.y - y) * zoom[1],
  };
  const fill = (texture: DeviceTexture): void =>
    copyArea(gl.device, source.surface(gl, from), from, { texture, level: 0, layer: 0 }, 0, 0);
  drawPicture(gl, { effect: isDepth ? DEPTHS : COLOURS, format, area, zoom, fill });
}

/** Sets how large `drawPixels` and `copyPixels` draw each pixel. A negative factor mirrors the picture. */
export function pixelZoom(gl: Context, xfactor: number, yfactor: number): void {
  legacyOf(gl).zoom = [xfactor, yfactor].map((factor) => toFloat(factor, 'each factor'));
}
