import * as GL from '../../constants.generated';
import { SHAPES } from '../../formats';
import { checkIndex } from '../arguments';
import type { Context } from '../context';
import { enumName, invalidOperation, invalidValue } from '../errors';
import { checkLevel, namedTexture, WITH_IMAGES } from '../textures/lookup';
import { faceOf, isCubeFace, refuseTarget } from '../textures/targets';
import { Attachment, type Framebuffer } from './framebuffer';
import { boundFramebuffer, checkRenderbufferTarget, namedFramebuffer, namedRenderbuffer, slotsOf } from './lookup';

/** `choose` runs once the framebuffer and the attachment point are known to be good. */
function attach(gl: Context, framebuffer: Framebuffer, point: number, name: number, choose: () => Attachment): void {
  const slots = slotsOf(gl, point);
  if (framebuffer.name === 0) invalidOperation('nothing can be attached to the default framebuffer');
  const attachment = name === 0 ? null : choose();
  for (const slot of slots) framebuffer.attach(slot, attachment);
  gl.framebuffers.changed(framebuffer);
}

function attachRenderbuffer(gl: Context, framebuffer: Framebuffer, point: number, target: number, name: number): void {
  checkRenderbufferTarget(target);
  attach(gl, framebuffer, point, name, () => new Attachment(namedRenderbuffer(gl, name)));
}

function attachWhole(gl: Context, framebuffer: Framebuffer, point: number, name: number, level: number): void {
  attach(gl, framebuffer, point, name, () => {
    const texture = namedTexture(gl, name, WITH_IMAGES);
    checkLevel(texture, level);
    return new Attachment(texture, level, 0, 0, texture.kind.shape.layered);
  });
}

function attachLayer(
  gl: Context,
  framebuffer: Framebuffer,
  point: number,
  name: number,
  level: number,
  layer: number,
): void {
  attach(gl, framebuffer, point, name, () => {
    const texture = namedTexture(
      gl,
      name,
      WITH_IMAGES.filter(({ layered, cube }) => layered && !(cube && gl.api.es)),
    );
    const { faces, mostDepth } = texture.kind;
    checkLevel(texture, level);
    checkIndex(layer, faces * mostDepth, 'the layer');
    return faces > 1 ? new Attachment(texture, level, layer) : new Attachment(texture, level, 0, layer);
  });
}

/** Attaches a renderbuffer to the bound framebuffer; 0 detaches. */
export function framebufferRenderbuffer(
  gl: Context,
  target: number,
  attachment: number,
  renderbuffertarget: number,
  renderbuffer: number,
): void {
  attachRenderbuffer(gl, boundFramebuffer(gl, target), attachment, renderbuffertarget, renderbuffer);
}

/** Attaches a renderbuffer to a framebuffer; 0 detaches. */
export function namedFramebufferRenderbuffer(
  gl: Context,
  framebuffer: number,
  attachment: number,
  renderbuffertarget: number,
  renderbuffer: number,
): void {
  attachRenderbuffer(gl, namedFramebuffer(gl, framebuffer), attachment, renderbuffertarget, renderbuffer);
}

/** Attaches a level of a 1D texture to the bound framebuffer; 0 detaches. */
export function framebufferTexture1D(
  gl: Context,
  target: number,
  attachment: number,
  textarget: number,
  texture: number,
  level: number,
): void {
  if (texture !== 0) {
    if (textarget !== GL.TEXTURE_1D) refuseTarget(textarget, '1D texture target');
    namedTexture(gl, texture, [SHAPES.line]);
  }
  attachWhole(gl, boundFramebuffer(gl, target), attachment, texture, level);
}

/** Attaches a level of a 2D texture, or of one face of a cube map, to the bound framebuffer; 0 detaches. */
export function framebufferTexture2D(
  gl: Context,
  target: number,
  attachment: number,
  textarget: number,
  texture: number,
  level: number,
): void {
  attach(gl, boundFramebuffer(gl, target), attachment, texture, () => {
    const onlyOnDesktop = textarget === GL.TEXTURE_2D_MULTISAMPLE || textarget === GL.TEXTURE_RECTANGLE;
    const flat = textarget === GL.TEXTURE_2D || (onlyOnDesktop && !gl.api.es);
    if (!flat && !isCubeFace(textarget)) refuseTarget(textarget, '2D texture target or a face');
    const object = namedTexture(gl, texture);
    if (flat ? object.kind.target !== textarget : object.kind.shape !== SHAPES.cube) {
      invalidOperation(`${object.describe()} is a ${enumName(object.kind.target)}, not a ${enumName(textarget)}`);
    }
    checkLevel(object, level);
    if (level > 0 && gl.api.name === 'webgl1' && !gl.api.extensions.has('OES_fbo_render_mipmap')) {
      invalidValue(`WebGL 1 renders to level ${level} only with OES_fbo_render_mipmap`);
    }
    return new Attachment(object, level, faceOf(textarget));
  });
}

/** Attaches one slice of a 3D texture to the bound framebuffer; 0 detaches. */
export function framebufferTexture3D(
  gl: Context,
  target: number,
  attachment: number,
  textarget: number,
  texture: number,
  level: number,
  layer: number,
): void {
  if (texture !== 0) {
    if (textarget !== GL.TEXTURE_3D) refuseTarget(textarget, '3D texture target');
    namedTexture(gl, texture, [SHAPES.volume]);
  }
  attachLayer(gl, boundFramebuffer(gl, target), attachment, texture, level, layer);
}

/** Attaches a whole level of a texture to the bound framebuffer; 0 detaches. */
export function framebufferTexture(
  gl: Context,
  target: number,
  attachment: number,
  texture: number,
  level: number,
): void {
  attachWhole(gl, boundFramebuffer(gl, target), attachment, texture, level);
}

/** Attaches a whole level of a texture to a framebuffer; 0 detaches. */
export function namedFramebufferTexture(
  gl: Context,
  framebuffer: number,
  attachment: number,
  texture: number,
  level: number,
): void {
  attachWhole(gl, namedFramebuffer(gl, framebuffer), attachment, texture, level);
}

/** Attaches one layer, slice or face of a texture to the bound framebuffer; 0 detaches. */
export function framebufferTextureLayer(
  gl: Context,
  target: number,
  attachment: number,
  texture: number,
  level: number,
  layer: number,
): void {
  attachLayer(gl, boundFramebuffer(gl, target), attachment, texture, level, layer);
}

/** Attaches one layer, slice or face of a texture to a framebuffer; 0 detaches. */
export function namedFramebufferTextureLayer(
  gl: Context,
  framebuffer: number,
  attachment: number,
  texture: number,
  level: number,
  layer: number,
): void {
  attachLayer(gl, namedFramebuffer(gl, framebuffer), attachment, texture, level, layer);
}
