import type { Device } from '../../device/device';
import type { DeviceProgram } from '../../device/resources';
import type { Resources, UniformValues } from '../../device/state';
import type { GeneratedCode, UsedSlots } from '../../glsl/link/generate';
import type { ProgramCode } from '../../glsl/program-code';
import type { Linkage } from './linkage';

/** What a draw or dispatch runs: the stages of one program, or of several that were joined. */
export class Executable {
  readonly code: ProgramCode;
  readonly used: UsedSlots;
  readonly program: DeviceProgram;
  /** The last that `resourcesForDraw` gave, so that a device sees the same object while nothing changes. */
  resources: Resources = { buffers: [], textures: [], images: [] };
  private references = 1;

  constructor(
    device: Device,
    { code, used }: GeneratedCode,
    /** Their slots and default blocks lie one after another, in this order. */
    readonly parts: readonly Linkage[],
    readonly uniforms: UniformValues,
  ) {
    this.code = code;
    this.used = used;
    this.program = device.createProgram(code);
  }

  retain(): void {
    this.references++;
  }

  release(): void {
    if (--this.references === 0) this.program.destroy();
  }
}
