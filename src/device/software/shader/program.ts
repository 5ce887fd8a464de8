import type { ProgramCode } from '../../../glsl/program-code';
import { i32, type I32 } from '../../../kernel';
import type { DeviceProgram } from '../../resources';
import type { Resources, UniformValues } from '../../state';
import type { SoftwareBuffer } from '../buffer/buffer';
import { type Crossing, type Kernel, type KernelBuilder, KernelFamily, type Stream } from '../runtime';
import { TextureUnits } from '../texture';
import { ConstantPool } from './constant-pool';
import { BUFFER, descriptorsOffset } from './host';

/** Inside the heap's zeros, with room on both sides for loads that are then masked. */
const NOWHERE = 2048;
/** Above this many words, one call copies faster than a loop. */
const LONGEST_COPY_LOOP = 24;

/** A linked program: the kernels compiled for it, and the snapshots of its uniforms and resources that they read. */
export class SoftwareProgram implements DeviceProgram {
  readonly constants: ConstantPool;
  readonly textureUnits: TextureUnits;
  private readonly family: KernelFamily;
  private readonly variants = new Map<string, Kernel>();
  private readonly lastUniforms = { values: null as UniformValues | null, version: 0, serial: 0, address: 0 };
  private readonly lastResources = { values: null as Resources | null, relocations: 0, serial: 0, address: 0 };

  constructor(
    private readonly stream: Stream,
    readonly code: ProgramCode,
  ) {
    this.constants = new ConstantPool(stream.heap);
    this.family = new KernelFamily(stream.runtime.kernels);
    this.textureUnits = new TextureUnits(code, this.family);
    stream.own(this);
  }

  /** Compiled once for each key, which must say all that the code depends on besides the program. */
  variant(key: string, build: KernelBuilder, crossing: () => Crossing | null): Kernel {
    let kernel = this.variants.get(key);
    if (!kernel) this.variants.set(key, (kernel = this.family.compile(build, crossing())));
    return kernel;
  }

  /** Gives the address of a copy in command memory. */
  writeUniforms(stream: Stream, values: UniformValues): number {
    const last = this.lastUniforms;
    const { serial } = stream;
    if (last.values === values && last.version === values.version && last.serial === serial) return last.address;
    const { words } = values;
    const address = stream.allocate(4 * words.length);
    const memory = stream.heap.i32;
    const first = address >>> 2;
    if (words.length > LONGEST_COPY_LOOP) memory.set(words, first);
    else for (let word = 0; word < words.length; word++) memory[first + word] = words[word];
    last.values = values;
    last.version = values.version;
    last.serial = serial;
    return (last.address = address);
  }

  /** Gives the address of their descriptors, and marks their storage as used by the task being recorded. */
  writeResources(stream: Stream, resources: Resources): number {
    const last = this.lastResources;
    const { serial, relocations } = stream;
    if (last.values === resources && last.relocations === relocations && last.serial === serial) return last.address;
    const slots = this.code.buffers;
    const textures = descriptorsOffset(slots.length);
    const address = stream.allocate(textures + this.textureUnits.bytes);
    const memory = stream.heap.i32;
    for (let slot = 0; slot < slots.length; slot++) {
      const range = resources.buffers[slot];
      const buffer = range.buffer as SoftwareBuffer | null;
      const size = buffer ? Math.max(Math.min(range.size, buffer.size - range.offset), 0) & ~3 : 0;
      const record = address + slot * BUFFER.BYTES;
      memory[(record + BUFFER.address) >>> 2] = size > 0 ? buffer!.address + range.offset : NOWHERE;
      memory[(record + BUFFER.size) >>> 2] = size;
      if (size === 0) continue;
      stream.reads(buffer!.usage);
      if (slots[slot].written) stream.writes(buffer!.usage);
    }
    this.textureUnits.write(stream, resources, address + textures);
    last.values = resources;
    last.relocations = relocations;
    last.serial = serial;
    return (last.address = address);
  }

  /** Given the address that `writeResources` gave. */
  textureDescriptors(resources: I32): I32 {
    return i32.add(resources, descriptorsOffset(this.code.buffers.length));
  }

  destroy(): void {
    const { stream } = this;
    stream.disown(this);
    this.variants.clear();
    stream.afterPendingWork(() => {
      this.family.destroy();
      this.constants.free();
    });
  }
}
