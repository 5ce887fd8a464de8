import type { BufferRange } from '../../device/resources';
import type { Resources } from '../../device/state';
import { rangeForDraw } from '../buffers/for-draw';
import { NO_RANGE } from '../buffers/indexed-binding';
import type { Context } from '../context';
import { MessageId, reportUndefined } from '../debug/messages';
import { invalidOperation } from '../errors';
import { imageForDraw, textureForDraw } from '../textures/for-draw';
import type { Executable } from './executable';
import { joinStages } from './join';
import type { Linkage } from './linkage';
import { linkageOf, type ProgramObject } from './objects';
import { pipelineFault } from './pipelines';
import { samplerConflict } from './sampler-conflict';

function checkPipeline({ programs: { current, pipeline } }: Context): void {
  const fault = !current && pipeline ? pipelineFault(pipeline) : null;
  if (fault) invalidOperation(fault);
}

/** What supplies each stage of a draw in desktop OpenGL. */
export function stagesForDraw(gl: Context): { vertex: Linkage | null; fragment: Linkage | null } {
  checkPipeline(gl);
  const { programs } = gl;
  return {
    vertex: programs.programOf('vertex')?.linkage ?? null,
    fragment: programs.programOf('fragment')?.linkage ?? null,
  };
}

/** Null when nothing supplies a vertex stage, which only desktop OpenGL allows, and only for draws. */
export function executableForDraw(gl: Context, kind: 'graphics' | 'compute'): Executable | null {
  const { programs } = gl;
  if (gl.api.es) return linkageOf(programs.current ?? invalidOperation('no program is in use')).executable;
  if (kind === 'compute') {
    checkPipeline(gl);
    return (programs.programOf('compute') ?? invalidOperation('no program with a compute shader is in use')).executable;
  }
  const { vertex, fragment } = stagesForDraw(gl);
  if (!vertex) return null;
  return fragment && fragment !== vertex ? joinStages(gl, vertex, fragment) : vertex.executable;
}

/** The program whose outputs transform feedback would capture. */
export function feedbackProgram(gl: Context): ProgramObject | null {
  return gl.programs.programOf('vertex');
}

function bufferOf(gl: Context, part: Linkage, slot: number, isUsed: boolean): BufferRange {
  if (!isUsed && !gl.api.es) return NO_RANGE;
  const { kind, name, minimumBytes } = part.linked.storage.buffers[slot];
  const binding = part.bufferBindings[slot];
  const { buffer, availableBytes } = gl.buffers.indexed[kind][binding];
  if (availableBytes < minimumBytes) {
    const bound = buffer ? `${availableBytes} are` : 'no buffer is';
    const fault = `the ${kind} block '${name}' needs ${minimumBytes} bytes, and ${bound} bound at index ${binding}`;
    if (gl.api.es) invalidOperation(fault);
    gl.programs.shortBlock = fault;
  }
  return rangeForDraw(gl, kind, binding);
}

/** `list` itself if it already holds the item; else a copy that does, made at most once. */
function withItem<Item>(list: readonly Item[], original: readonly Item[], index: number, item: Item): readonly Item[] {
  if (list[index] === item) return list;
  const changed = list === original ? [...list] : (list as Item[]);
  changed[index] = item;
  return changed;
}

export function resourcesForDraw(gl: Context, executable: Executable): Resources {
  const { parts, used, code, resources: last } = executable;
  const conflict = samplerConflict(parts, used.samplers);
  if (conflict) invalidOperation(conflict);

  gl.programs.shortBlock = null;
  let { buffers, textures, images } = last;
  let buffer = 0;
  let sampler = 0;
  let image = 0;
  for (const part of parts) {
    const { bufferBindings, samplerUnits, imageUnits } = part;
    for (let i = 0; i < bufferBindings.length; i++, buffer++) {
      buffers = withItem(buffers, last.buffers, buffer, bufferOf(gl, part, i, used.buffers[buffer] !== 0));
    }
    for (let i = 0; i < samplerUnits.length; i++, sampler++) {
      const texture = used.samplers[sampler] ? textureForDraw(gl, samplerUnits[i], code.samplers[sampler]) : null;
      textures = withItem(textures, last.textures, sampler, texture);
    }
    for (let i = 0; i < imageUnits.length; i++, image++) {
      const bound = used.images[image] ? imageForDraw(gl, imageUnits[i], code.images[image]) : null;
      images = withItem(images, last.images, image, bound);
    }
  }
  if (buffers === last.buffers && textures === last.textures && images === last.images) return last;
  return (executable.resources = { buffers, textures, images });
}

/** Called once a draw or dispatch has done its work, since a debug callback may do anything. */
export function reportShortBlock(gl: Context): void {
  const { shortBlock } = gl.programs;
  if (shortBlock === null) return;
  gl.programs.shortBlock = null;
  reportUndefined(
    gl,
    MessageId.SHORT_BLOCK,
    `The missing bytes read as zeros, and writes to them are dropped: ${shortBlock}.`,
  );
}
