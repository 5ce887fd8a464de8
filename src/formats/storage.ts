import * as GL from '../constants.generated';
import type { ChannelKind, StorageFormat } from './format';
import { buildFormat, intern, isEnum, type Layout, type Order } from './layout';

const BASE_FORMATS: Record<Order, number> = {
  r: GL.RED,
  rg: GL.RG,
  rgb: GL.RGB,
  rgbx: GL.RGB,
  bgr: GL.RGB,
  rgba: GL.RGBA,
  abgr: GL.RGBA,
  d: GL.DEPTH_COMPONENT,
  ds: GL.DEPTH_STENCIL,
  s: GL.STENCIL_INDEX,
};

function listLayouts(): Map<number, Layout> {
  const layouts = new Map<number, Layout>();
  const rgba = (kind: ChannelKind, bits: number, ...formats: number[]): void => {
    for (const [index, order] of ['r', 'rg', 'rgb', 'rgba'].entries()) {
      layouts.set(formats[index], { order, kind, bits, bytes: ((order === 'rgb' ? 4 : order.length) * bits) / 8 });
    }
  };

  rgba('unorm', 8, GL.R8, GL.RG8, GL.RGB8, GL.RGBA8);
  rgba('unorm', 16, GL.R16, GL.RG16, GL.RGB16, GL.RGBA16);
  rgba('snorm', 8, GL.R8_SNORM, GL.RG8_SNORM, GL.RGB8_SNORM, GL.RGBA8_SNORM);
  rgba('snorm', 16, GL.R16_SNORM, GL.RG16_SNORM, GL.RGB16_SNORM, GL.RGBA16_SNORM);
  rgba('float', 16, GL.R16F, GL.RG16F, GL.RGB16F, GL.RGBA16F);
  rgba('float', 32, GL.R32F, GL.RG32F, GL.RGB32F, GL.RGBA32F);
  rgba('uint', 8, GL.R8UI, GL.RG8UI, GL.RGB8UI, GL.RGBA8UI);
  rgba('uint', 16, GL.R16UI, GL.RG16UI, GL.RGB16UI, GL.RGBA16UI);
  rgba('uint', 32, GL.R32UI, GL.RG32UI, GL.RGB32UI, GL.RGBA32UI);
  rgba('sint', 8, GL.R8I, GL.RG8I, GL.RGB8I, GL.RGBA8I);
  rgba('sint', 16, GL.R16I, GL.RG16I, GL.RGB16I, GL.RGBA16I);
  rgba('sint', 32, GL.R32I, GL.RG32I, GL.RGB32I, GL.RGBA32I);

  layouts.set(GL.SRGB8, { order: 'rgb', kind: 'unorm', bits: 8, bytes: 4, srgb: true });
  layouts.set(GL.SRGB8_ALPHA8, { order: 'rgba', kind: 'unorm', bits: 8, srgb: true });
  layouts.set(GL.RGB565, { order: 'bgr', kind: 'unorm', bits: [5, 6, 5] });
  layouts.set(GL.RGBA4, { order: 'abgr', kind: 'unorm', bits: 4 });
  layouts.set(GL.RGB5_A1, { order: 'abgr', kind: 'unorm', bits: [1, 5, 5, 5] });
  layouts.set(GL.RGB10, { order: 'rgb', kind: 'unorm', bits: 10, bytes: 4 });
  layouts.set(GL.RGB10_A2, { order: 'rgba', kind: 'unorm', bits: [10, 10, 10, 2] });
  layouts.set(GL.RGB10_A2UI, { order: 'rgba', kind: 'uint', bits: [10, 10, 10, 2] });
  layouts.set(GL.R11F_G11F_B10F, { order: 'rgb', kind: 'ufloat', bits: [11, 11, 10] });
  layouts.set(GL.RGB9_E5, { order: 'rgbx', kind: 'shared-exponent', bits: [9, 9, 9, 5] });
  layouts.set(GL.DEPTH_COMPONENT16, { order: 'd', kind: 'unorm', bits: 16 });
  layouts.set(GL.DEPTH_COMPONENT24, { order: 'd', kind: 'unorm', bits: 24, bytes: 4 });
  layouts.set(GL.DEPTH_COMPONENT32F, { order: 'd', kind: 'float', bits: 32 });
  layouts.set(GL.DEPTH24_STENCIL8, { order: 'ds', kind: 'unorm', bits: [24, 8] });
  layouts.set(GL.DEPTH32F_STENCIL8, { order: 'ds', kind: 'float', bits: [32, 8], bytes: 8 });
  layouts.set(GL.STENCIL_INDEX8, { order: 's', kind: 'uint', bits: 8 });
  return layouts;
}

/** Old sized formats that OpenGL lets an implementation store as a near one. */
function nearestStored(internalFormat: number): number {
  const groups = [
    [GL.RGB565, GL.R3_G3_B2, GL.RGB4, GL.RGB5],
    [GL.RGB16, GL.RGB12],
    [GL.RGBA4, GL.RGBA2],
    [GL.RGBA16, GL.RGBA12],
    [GL.DEPTH_COMPONENT24, GL.DEPTH_COMPONENT32],
    [GL.STENCIL_INDEX8, GL.STENCIL_INDEX1, GL.STENCIL_INDEX4, GL.STENCIL_INDEX16],
  ];
  return groups.find((group: number[]) => group.includes(internalFormat))?.[0] ?? internalFormat;
}

let layouts: Map<number, Layout> | undefined;
const stored = new Map<number, StorageFormat>();
const tight = new Map<number, StorageFormat>();

const layoutOf = (internalFormat: number): Layout | undefined => (layouts ??= listLayouts()).get(internalFormat);

function build(internalFormat: number, layout: Layout | undefined): StorageFormat | undefined {
  return layout && { ...buildFormat(layout), internalFormat, baseFormat: BASE_FORMATS[layout.order] };
}

/** For a sized internal format. An old one such as RGB5 gives the format that stores it, here RGB565. */
export function storageFormat(internalFormat: number): StorageFormat | undefined {
  const known = stored.get(internalFormat);
  if (known || !isEnum(internalFormat)) return known;
  const nearest = nearestStored(internalFormat);
  const format = nearest === internalFormat ? build(nearest, layoutOf(nearest)) : storageFormat(nearest);
  return intern(stored, internalFormat, format);
}

/** For the formats that a buffer texture may have. These are not padded, so RGB32F has 12 bytes. */
export function texelBufferFormat(internalFormat: number): StorageFormat | undefined {
  const layout = layoutOf(internalFormat);
  if (!layout || !'rgba'.startsWith(layout.order) || layout.srgb || layout.kind === 'snorm') return undefined;
  if (layout.order !== 'rgb') return typeof layout.bits === 'number' ? storageFormat(internalFormat) : undefined;
  if (layout.bits !== 32) return undefined;
  return tight.get(internalFormat) ?? intern(tight, internalFormat, build(internalFormat, { ...layout, bytes: 12 }));
}

/** For the formats that an image unit may have. */
export function imageFormat(internalFormat: number): StorageFormat | undefined {
  const layout = layoutOf(internalFormat);
  const legal = layout && (['r', 'rg', 'rgba'].includes(layout.order) ? !layout.srgb : layout.kind === 'ufloat');
  return legal ? storageFormat(internalFormat) : undefined;
}
