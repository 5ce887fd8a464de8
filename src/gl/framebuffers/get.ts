import * as GL from '../../constants.generated';
import { EnumGroup } from '../api';
import { checkIndex } from '../arguments';
import type { Context } from '../context';
import { enumName, invalidEnum, invalidOperation } from '../errors';
import { colourBits, componentType, type InternalFormat } from '../images/internal-formats';
import { Slot, type Attachment, type Framebuffer } from './framebuffer';
import { boundFramebuffer, namedFramebuffer, slotsOf } from './lookup';
import { DEFAULT_PARAMETERS } from './objects';
import { FRAMEBUFFER_PROPERTIES, samplesOf } from './parameters';
import { LEFT_BUFFERS, RIGHT_BUFFERS } from './selection';

/** In sixteenths of a pixel. */
const SAMPLE_POSITIONS = [
  [6, 2],
  [14, 6],
  [2, 10],
  [10, 14],
];

function defaultAttachment(gl: Context, { attachments }: Framebuffer, point: number): Attachment | null {
  if (gl.api.name === 'webgl1') invalidOperation('no framebuffer is bound');
  if (point === GL.DEPTH) return attachments[Slot.DEPTH];
  if (point === GL.STENCIL) return attachments[Slot.STENCIL];
  if (point === GL.BACK || (!gl.api.es && LEFT_BUFFERS.includes(point))) return attachments[0];
  if (!gl.api.es && RIGHT_BUFFERS.includes(point)) return null;
  return invalidEnum(`${enumName(point)} is not a buffer of the default framebuffer`);
}

export function attachmentAt(gl: Context, framebuffer: Framebuffer, point: number): Attachment | null {
  if (framebuffer.name === 0) return defaultAttachment(gl, framebuffer, point);
  const [first, second = first] = slotsOf(gl, point).map((slot) => framebuffer.attachments[slot]);
  if (first?.owner !== second?.owner) invalidOperation('different objects are attached for depth and for stencil');
  return first;
}

const OF_TEXTURE: Record<number, ((attachment: Attachment) => number) | undefined> = {
  [GL.FRAMEBUFFER_ATTACHMENT_TEXTURE_LEVEL]: ({ level }) => level,
  [GL.FRAMEBUFFER_ATTACHMENT_TEXTURE_CUBE_MAP_FACE]: ({ texture, face, layered }) =>
    texture!.kind.faces > 1 && !layered ? GL.TEXTURE_CUBE_MAP_POSITIVE_X + face : GL.NONE,
  [GL.FRAMEBUFFER_ATTACHMENT_TEXTURE_LAYER]: ({ layer }) => layer,
  [GL.FRAMEBUFFER_ATTACHMENT_LAYERED]: ({ layered }) => Number(layered),
};

const OF_FORMAT: Record<number, ((format: InternalFormat, point: number) => number) | undefined> = {
  [GL.FRAMEBUFFER_ATTACHMENT_RED_SIZE]: (format) => colourBits(format)[0],
  [GL.FRAMEBUFFER_ATTACHMENT_GREEN_SIZE]: (format) => colourBits(format)[1],
  [GL.FRAMEBUFFER_ATTACHMENT_BLUE_SIZE]: (format) => colourBits(format)[2],
  [GL.FRAMEBUFFER_ATTACHMENT_ALPHA_SIZE]: (format) => colourBits(format)[3],
  [GL.FRAMEBUFFER_ATTACHMENT_DEPTH_SIZE]: ({ storage }) => storage.depth?.bits ?? 0,
  [GL.FRAMEBUFFER_ATTACHMENT_STENCIL_SIZE]: ({ storage }) => storage.stencil?.bits ?? 0,
  [GL.FRAMEBUFFER_ATTACHMENT_COLOR_ENCODING]: ({ storage }) => (storage.srgb ? GL.SRGB : GL.LINEAR),
  [GL.FRAMEBUFFER_ATTACHMENT_COMPONENT_TYPE]: ({ storage }, point) => {
    if (point === GL.DEPTH_STENCIL_ATTACHMENT) invalidOperation('depth and stencil have no one component type');
    return point === GL.STENCIL_ATTACHMENT || point === GL.STENCIL ? GL.UNSIGNED_INT : componentType(storage);
  },
};

export const ATTACHMENT_PARAMETERS = new EnumGroup('parameter of an attachment', [
  GL.FRAMEBUFFER_ATTACHMENT_OBJECT_TYPE,
  GL.FRAMEBUFFER_ATTACHMENT_OBJECT_NAME,
  ...Object.keys({ ...OF_TEXTURE, ...OF_FORMAT }).map(Number),
]);

function attachmentParameter(gl: Context, framebuffer: Framebuffer, point: number, pname: number): number {
  const attachment = attachmentAt(gl, framebuffer, point);
  if (pname === GL.FRAMEBUFFER_ATTACHMENT_OBJECT_TYPE) {
    if (!attachment) return GL.NONE;
    return framebuffer.name === 0 ? GL.FRAMEBUFFER_DEFAULT : attachment.texture ? GL.TEXTURE : GL.RENDERBUFFER;
  }
  const isName = pname === GL.FRAMEBUFFER_ATTACHMENT_OBJECT_NAME;
  if (!attachment) {
    if (gl.api.name === 'webgl1') invalidEnum(`nothing is attached at ${enumName(point)}`);
    return isName ? 0 : invalidOperation(`nothing is attached at ${enumName(point)}`);
  }
  gl.api.check(ATTACHMENT_PARAMETERS, pname);
  if (isName && framebuffer.name !== 0) return attachment.owner.name;
  const ofFormat = OF_FORMAT[pname];
  if (ofFormat && attachment.image) return ofFormat(attachment.image.format, point);
  if (ofFormat) return pname === GL.FRAMEBUFFER_ATTACHMENT_COLOR_ENCODING ? GL.LINEAR : 0;
  if (!attachment.texture) invalidEnum(`${enumName(pname)} does not apply to what is attached at ${enumName(point)}`);
  return OF_TEXTURE[pname]!(attachment);
}

/** What is attached at one point of the bound framebuffer, or a property of its format. */
export function getFramebufferAttachmentParameter(
  gl: Context,
  target: number,
  attachment: number,
  pname: number,
): number {
  return attachmentParameter(gl, boundFramebuffer(gl, target), attachment, pname);
}

/** What is attached at one point of a framebuffer, or a property of its format. */
export function getNamedFramebufferAttachmentParameter(
  gl: Context,
  framebuffer: number,
  attachment: number,
  pname: number,
): number {
  return attachmentParameter(gl, namedFramebuffer(gl, framebuffer), attachment, pname);
}

function parameterOf(gl: Context, framebuffer: Framebuffer, pname: number): number {
  const property = FRAMEBUFFER_PROPERTIES.get(pname);
  if (property) return Number(property(gl, framebuffer));
  if (!DEFAULT_PARAMETERS.has(pname)) invalidEnum(`${enumName(pname)} is not a framebuffer parameter`);
  if (framebuffer.name === 0) invalidOperation(`the default framebuffer has no ${enumName(pname)}`);
  return framebuffer.defaults.get(pname) ?? 0;
}

/** A parameter of the bound framebuffer. */
export function getFramebufferParameter(gl: Context, target: number, pname: number): number {
  return parameterOf(gl, boundFramebuffer(gl, target), pname);
}

/** A parameter of a framebuffer. */
export function getNamedFramebufferParameter(gl: Context, framebuffer: number, pname: number): number {
  return parameterOf(gl, namedFramebuffer(gl, framebuffer), pname);
}

/** Where in the pixel one sample of the draw framebuffer lies, as x and y from 0 to 1. */
export function getMultisample(gl: Context, pname: number, index: number): number[] {
  if (pname !== GL.SAMPLE_POSITION) invalidEnum(`${enumName(pname)} is not SAMPLE_POSITION`);
  checkIndex(index, samplesOf(gl, gl.framebuffers.draw), 'the sample');
  return SAMPLE_POSITIONS[index].map((sixteenths) => sixteenths / 16);
}
