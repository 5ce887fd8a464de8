import { storedShape } from '../../../formats';
import type { ImageAccess, Node, TextureAccess } from '../../../glsl/ir/ir';
import { splitFragmentShader } from '../phases/fragment-phases';
import { walk } from '../../../glsl/ir/walk';
import type { ProgramCode } from '../../../glsl/program-code';
import { i32, type V128 } from '../../../kernel';
import type { Resources } from '../../state';
import type { KernelFamily, Stream } from '../runtime';
import { type AccessSite, emitTextureAccess } from './access';
import { Descriptor, lookupIndex } from './descriptor';
import { emitImageAccess, IMAGE_DESCRIPTOR_BYTES, writeImageDescriptor } from './images';
import { SamplerBinder } from './sampler-binding';

const COLOUR_MODES: readonly TextureAccess['mode'][] = ['sample', 'lod', 'gradient', 'fetch'];

function findBinders(code: ProgramCode, family: KernelFamily): SamplerBinder[] {
  if (code.samplers.length === 0) return [];
  const lookups = code.samplers.map(() => 0);
  const components = code.samplers.map(() => 0);
  const phases = code.fragment ? splitFragmentShader(code.fragment).phases : [];
  const batched = new Set(
    phases.flatMap(({ batches }) => batches.flatMap(({ lookups }) => lookups.map(({ access }) => access))),
  );
  const visit = (node: Node): void => {
    if (node.kind === 'result' && node.source.kind === 'texture' && COLOUR_MODES.includes(node.source.mode)) {
      components[node.source.sampler.first] |= 1 << node.component;
    } else if (node.kind === 'texture' && lookupIndex(node) >= 0) {
      const { first, count, index } = node.sampler;
      const bit = 1 << lookupIndex(node, batched.has(node));
      for (let slot = first; slot < first + (index ? count : 1); slot++) lookups[slot] |= bit;
      // The slots of an array that is indexed at run time must all have the same signature.
      if (index) components.fill(15, first, first + count);
    }
  };
  for (const shader of [code.vertex, code.fragment, code.compute]) if (shader) walk(shader.body, visit);
  const early = new Set<number>();
  const noteEarly = (node: Node): void => {
    if (node.kind !== 'texture') return;
    for (let slot = 0; slot < node.sampler.count; slot++) early.add(node.sampler.first + slot);
  };
  for (const shader of [code.vertex, code.compute]) if (shader) walk(shader.body, noteEarly);
  return code.samplers.map(
    (slot, index) =>
      new SamplerBinder(
        { ...slot, shape: storedShape(slot.shape), components: components[index] },
        lookups[index],
        family,
        !early.has(index),
      ),
  );
}

/** A program's sampler and image slots: the block of descriptors that a draw fills, and the code that reads it. */
export class TextureUnits {
  readonly bytes: number;
  private readonly binders: readonly SamplerBinder[];
  private readonly firstImage: number;

  constructor(
    private readonly code: ProgramCode,
    private readonly family: KernelFamily,
  ) {
    this.binders = findBinders(code, family);
    this.firstImage = code.samplers.length * Descriptor.BYTES;
    this.bytes = this.firstImage + code.images.length * IMAGE_DESCRIPTOR_BYTES;
  }

  /** Also compiles the functions that are missing, and marks the storage as used by the task being recorded. */
  write(stream: Stream, { textures, images }: Resources, address: number): void {
    const { binders, code } = this;
    for (let slot = 0; slot < binders.length; slot++) {
      binders[slot].write(stream, textures[slot], address + slot * Descriptor.BYTES);
    }
    for (let slot = 0; slot < code.images.length; slot++) {
      writeImageDescriptor(
        stream,
        this.family,
        code.images[slot],
        images[slot],
        address + this.firstImage + slot * IMAGE_DESCRIPTOR_BYTES,
      );
    }
  }

  emitTexture(site: AccessSite, access: TextureAccess): V128[] {
    return emitTextureAccess(site, this.binders[access.sampler.first].use, access);
  }

  emitImage(site: AccessSite, access: ImageAccess): V128[] {
    return emitImageAccess(
      site,
      i32.add(site.descriptors, this.firstImage),
      this.code.images[access.image.first],
      access,
    );
  }
}
