// Runs kernels alone, as WebAssembly or as machine code, on a small memory of their own.
import { randomFrom } from '../../../bench/scene';
import { type DefinedFunction, MACHINE_SLOTS, ModuleBuilder, type Target, TARGETS } from '../../../src/kernel';
import { createDebugger } from '../../../src/kernel/debug/debugger';
import { encodeWebAssembly } from '../../../src/kernel/wasm';
import * as x86 from '../../../src/kernel/x86/encoder';
import { codeMemory, machineFunction, mayRunMachineCode } from '../../../src/platform/machine-code';

export type Build = (module: ModuleBuilder) => DefinedFunction;

/** Each kernel has the slot of its position. The first is called, and gives its results from `OUTPUT` on. */
export interface Trial {
  name: string;
  kernels: Build[];
}

export interface Outcome {
  trapped: boolean;
  output: Buffer;
}

const bitsOf = (value: number) => new Int32Array(Float32Array.of(value).buffer)[0];
const FLOATS = [1, -1, 0.5, -0.5, 1.5, 2.5, 2 ** 23 + 1, 2 ** 31 - 128, 2 ** 31, -(2 ** 31), 2 ** 32 - 256, 2 ** 32];

/** As floats, the small integers are denormals, `1 << 31` is −0, and those with all of an exponent's bits are NaNs. */
export const EDGES = [
  ...[0, 1, -1, 15, 16, 31, 32, 33, 127, 128, -129, 0xffff, 0x80008000, 0x80ff7f01, 0x007fffff, 1 << 31],
  ...[0x7fffffff, 0x7f800001, ...[Infinity, -Infinity, ...FLOATS].map(bitsOf)],
].map((word) => word | 0);

/** Each list has this many words. The first two lists start with every pair of edges. */
export const INPUT_WORDS = EDGES.length ** 2 + 128;
export const inputList = (index: number) => 4 * INPUT_WORDS * index;
const INPUT_LISTS = 4;
export const OUTPUT = 2 ** 15;
const PAGES = 2;

const random = randomFrom(1);
const INPUT = Int32Array.from({ length: INPUT_LISTS * INPUT_WORDS }, (_, at) => {
  const [list, index] = [Math.floor(at / INPUT_WORDS), at % INPUT_WORDS];
  const [low, high] = [index % EDGES.length, Math.floor(index / EDGES.length)];
  if (high >= EDGES.length) return random() * 2 ** 32;
  return EDGES[[low, high, 7 * low + high, low + 5 * high][list] % EDGES.length];
});

const memory = new WebAssembly.Memory({ initial: PAGES, maximum: PAGES, shared: true });
const heap = Buffer.from(memory.buffer);

function outcomeOf(hasTrapped: () => boolean): Outcome {
  heap.fill(0).set(new Uint8Array(INPUT.buffer));
  return { trapped: hasTrapped(), output: Buffer.from(heap.subarray(OUTPUT)) };
}

const checker = createDebugger('verify');

export function buildFor(target: Target, build: Build): [ModuleBuilder, DefinedFunction] {
  const module = new ModuleBuilder(target);
  const entry = build(module);
  checker.checkModule(module);
  return [module, entry];
}

export function runAsWebAssembly({ kernels }: Trial): Outcome {
  const table = new WebAssembly.Table({ element: 'anyfunc', initial: 8 });
  for (const [slot, build] of kernels.entries()) {
    const [module, run] = buildFor(TARGETS.wasm, build);
    const compiled = new WebAssembly.Module(encodeWebAssembly(module, { run }));
    table.set(slot, new WebAssembly.Instance(compiled, { env: { memory, table } }).exports.run);
  }
  return outcomeOf(() => {
    try {
      table.get(0)();
      return false;
    } catch (error) {
      if (error instanceof WebAssembly.RuntimeError) return true;
      throw error;
    }
  });
}

const pages = mayRunMachineCode ? codeMemory(x86.MOST_FRAME_BYTES) : null;
const table = new BigUint64Array(new SharedArrayBuffer(8 * MACHINE_SLOTS));

/** Those that this processor can run. */
export const machineTargets = pages ? x86.supportedTargets((leaf) => pages.runOnce(x86.encodeProbe(), leaf)) : [];

const entrances = new Map(
  machineTargets.map((target) => {
    const code = x86.encodeEntrance(target, pages!.addressOf(heap), pages!.addressOf(table));
    const mapped = pages!.map(code)!;
    return [target, { mapped, enter: machineFunction(null, mapped.address)! }];
  }),
);

export const encodeTrial = (target: Target, { kernels }: Trial): x86.MachineCode[] =>
  kernels.map((build) => x86.encodeMachineCode(...buildFor(target, build), checker.checkPass));

export function runMachineCode(target: Target, kernels: x86.MachineCode[]): Outcome {
  const mapped = kernels.map(({ bytes }) => pages!.map(bytes)!);
  table.set(kernels.map(({ entry }, slot) => mapped[slot].address + BigInt(entry)));
  const outcome = outcomeOf(() => entrances.get(target)!.enter(0, 0, 0, 0, 0) !== 0);
  table.fill(0n, 0, kernels.length);
  for (const each of mapped) each.free();
  return outcome;
}

/** The first way in which machine code differs from WebAssembly, or null. A target that cannot run is only encoded. */
export function differenceIn(trial: Trial, wanted = runAsWebAssembly(trial)): string | null {
  for (const target of [TARGETS.avx2, TARGETS.avx512]) {
    const kernels = encodeTrial(target, trial);
    if (!machineTargets.includes(target)) continue;
    const { trapped, output } = runMachineCode(target, kernels);
    const where = `${trial.name} under ${target.name}`;
    if (trapped !== wanted.trapped) return `${where} ${trapped ? 'trapped' : 'did not trap'}`;
    if (output.equals(wanted.output)) continue;
    const at = output.findIndex((byte, index) => byte !== wanted.output[index]) & ~3;
    const [given, right] = [output, wanted.output].map((bytes) => bytes.readUInt32LE(at).toString(16));
    return `${where} gave ${given} for ${right} at byte ${at}`;
  }
  return null;
}
