/** The x86-64 encoder, for AVX2 and AVX-512. It has the instructions of the kernels that go wide, and no scalar floats. */
import { Entry, type KernelModule } from '../ir';
import type { DefinedFunction } from '../module-builder';
import { Allocator } from './allocate';
import { Assembler, Label } from './assembler';
import { leave, moveFrame, signatureWord } from './convention';
import { Frame } from './frame';
import { Digit } from './general-forms';
import { findLifetimes } from './lifetimes';
import { lower } from './lower';
import type { Instruction } from './machine';
import { dropDeadCode, sink } from './schedule';

export { encodeEntrance } from './convention';
export { MOST_FRAME_BYTES } from './frame';
export { TooLarge } from './machine';
export { encodeProbe, supportedTargets } from './processor';

export interface MachineCode {
  readonly bytes: Uint8Array;
  /** Where the function that was asked for starts. */
  readonly entry: number;
}

/** Shown each function's instructions after each pass. */
export type PassWatcher = (name: string, pass: string, instructions: readonly Instruction[]) => void;

export function encodeMachineCode(module: KernelModule, entry: DefinedFunction, watch?: PassWatcher): MachineCode {
  const a = new Assembler(module.target);
  const site = { a, trapped: new Label(), functions: module.functions.map(() => new Label()) };
  for (const [index, source] of module.functions.entries()) {
    const { instructions: lowered, outgoing } = lower(source, module.target);
    watch?.(source.name, 'lower', lowered);
    const needed = dropDeadCode(lowered);
    watch?.(source.name, 'dropDeadCode', needed);
    const instructions = sink(needed);
    watch?.(source.name, 'sink', instructions);
    findLifetimes(instructions);

    const frame = new Frame(a, outgoing);
    a.frame = { bytes: 0 };
    a.align(64, 4);
    a.word(signatureWord(source.signature));
    a.bind(site.functions[index]);
    moveFrame(a, Digit.sub);
    new Allocator(site, frame, instructions).run();
    a.frame.bytes = frame.size;
  }
  a.bind(site.trapped);
  leave(a, Entry.TRAPPED);
  return { bytes: a.finish(), entry: site.functions[entry.index].position };
}
