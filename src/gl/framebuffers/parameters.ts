import * as GL from '../../constants.generated';
import type { TransferFormat } from '../../formats';
import { LIMITS } from '../../limits';
import type { Context } from '../context';
import { invalidOperation } from '../errors';
import { colourBits } from '../images/internal-formats';
import type { ParameterTable } from '../parameter-table';
import { targetIfComplete } from './completeness';
import type { Framebuffer } from './framebuffer';
import { preferredReadFormat } from './read-pixels';

export function samplesOf(gl: Context, framebuffer: Framebuffer): number {
  const samples = targetIfComplete(gl, framebuffer)?.samples ?? 1;
  return samples > 1 ? samples : 0;
}

function readFormat(gl: Context, framebuffer: Framebuffer): TransferFormat {
  const image = targetIfComplete(gl, framebuffer) && framebuffer.colour(framebuffer.readBuffer)?.image;
  if (!image) invalidOperation(`${framebuffer.describe()} is incomplete, or its read buffer has no image`);
  return preferredReadFormat(gl, image.format.storage);
}

/** What `getFramebufferParameter` shares with `getParameter`. */
export const FRAMEBUFFER_PROPERTIES = new Map<number, (gl: Context, framebuffer: Framebuffer) => number | boolean>([
  [GL.SAMPLES, samplesOf],
  [GL.SAMPLE_BUFFERS, (gl, framebuffer) => Math.sign(samplesOf(gl, framebuffer))],
  [GL.DOUBLEBUFFER, (_, framebuffer) => framebuffer.name === 0],
  [GL.STEREO, () => false],
  [GL.IMPLEMENTATION_COLOR_READ_FORMAT, (gl, framebuffer) => readFormat(gl, framebuffer).format],
  [GL.IMPLEMENTATION_COLOR_READ_TYPE, (gl, framebuffer) => readFormat(gl, framebuffer).type],
]);

const of = (side: 'draw' | 'read', pname: number): ParameterTable => ({
  [pname]: (gl) => FRAMEBUFFER_PROPERTIES.get(pname)!(gl, gl.framebuffers[side]),
});

const bitsOf = (channel: number) => (gl: Context) => {
  const image = gl.framebuffers.draw.attachments[0]?.image;
  return image ? colourBits(image.format)[channel] : 0;
};

const drawBufferAt = (index: number) => (gl: Context) => gl.framebuffers.draw.drawBuffers[index] ?? GL.NONE;

export const parameters: ParameterTable = {
  [GL.DRAW_FRAMEBUFFER_BINDING]: (gl) => gl.framebuffers.draw.name,
  [GL.READ_FRAMEBUFFER_BINDING]: (gl) => gl.framebuffers.read.name,
  [GL.RENDERBUFFER_BINDING]: (gl) => gl.framebuffers.renderbuffer?.name ?? 0,
  [GL.READ_BUFFER]: (gl) => gl.framebuffers.read.readBuffer,
  [GL.DRAW_BUFFER]: drawBufferAt(0),
  ...Object.fromEntries(
    Array.from({ length: LIMITS.drawBuffers }, (_, index) => [GL.DRAW_BUFFER0 + index, drawBufferAt(index)]),
  ),
  [GL.COLOR_CLEAR_VALUE]: (gl) => [...gl.framebuffers.clearColour],
  [GL.DEPTH_CLEAR_VALUE]: (gl) => gl.framebuffers.clearDepth,
  [GL.STENCIL_CLEAR_VALUE]: (gl) => gl.framebuffers.clearStencil,
  [GL.RED_BITS]: bitsOf(0),
  [GL.GREEN_BITS]: bitsOf(1),
  [GL.BLUE_BITS]: bitsOf(2),
  [GL.ALPHA_BITS]: bitsOf(3),
  [GL.DEPTH_BITS]: (gl) => gl.framebuffers.draw.depth?.image?.format.storage.depth?.bits ?? 0,
  [GL.STENCIL_BITS]: (gl) => gl.framebuffers.draw.stencil?.image?.format.storage.stencil?.bits ?? 0,
  ...of('draw', GL.SAMPLES),
  ...of('draw', GL.SAMPLE_BUFFERS),
  ...of('draw', GL.DOUBLEBUFFER),
  ...of('draw', GL.STEREO),
  ...of('read', GL.IMPLEMENTATION_COLOR_READ_FORMAT),
  ...of('read', GL.IMPLEMENTATION_COLOR_READ_TYPE),
};
