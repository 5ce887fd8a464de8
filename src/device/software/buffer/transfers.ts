/** Copies and fills that take their turn among the draws. */
import { i32, memory, signature, v128 } from '../../../kernel';
import type { FunctionBuilder, I32, Local, ModuleBuilder } from '../../../kernel';
import { TRANSFER } from '../layout/scratch';
import type { Kernel, Stream, Usage } from '../runtime';

/** Three vectors: a whole number of pixels of every buffer format. */
const PATTERN_BYTES = 48;
const JOB_BYTES = PATTERN_BYTES * 16384;
const BYTES_PER_NANOSECOND = 10;
const Arguments = { TO: 0, FROM: 4, SIZE: 8, DATA: 16 } as const;

type Body = (f: FunctionBuilder, to: Local<'i32'>, from: Local<'i32'>, start: I32, bytes: Local<'i32'>) => void;

function transferKernel(stream: Stream, name: string, body: Body): Kernel {
  return stream.kernels.shared(name, (module: ModuleBuilder) =>
    module.function(name, signature(['i32', 'i32', 'i32']), (f, args, job) => {
      const start = f.let(i32.mul(job, JOB_BYTES));
      const left = f.let(i32.sub(i32.load(args, Arguments.SIZE), start));
      const to = f.let(i32.add(i32.load(args, Arguments.TO), start));
      body(f, to, f.let(i32.load(args, Arguments.FROM)), start, f.let(i32.minU(left, JOB_BYTES)));
    }),
  );
}

const copyBody: Body = (f, to, from, start, bytes) => f.do(memory.copy(to, i32.add(from, start), bytes));

const fillBody: Body = (f, to, pattern, _start, bytes) => {
  const vectors = [0, 16, 32].map((offset) => f.let(v128.load(pattern, offset)));
  f.while(i32.geU(bytes, PATTERN_BYTES), () => {
    f.do(...vectors.map((vector, index) => v128.store(to, index * 16, vector)));
    f.increase(to, PATTERN_BYTES);
    f.increase(bytes, -PATTERN_BYTES);
  });
  f.do(memory.copy(to, pattern, bytes));
};

function setArguments({ heap: { u32 } }: Stream, args: number, to: number, from: number, size: number): void {
  u32[(args + Arguments.TO) >>> 2] = to;
  u32[(args + Arguments.FROM) >>> 2] = from;
  u32[(args + Arguments.SIZE) >>> 2] = size;
}

function setFill(stream: Stream, args: number, to: number, size: number, pixel: Uint8Array): Kernel {
  const pattern = args + Arguments.DATA;
  for (let at = 0; at < PATTERN_BYTES; at++) stream.heap.u8[pattern + at] = pixel[at % pixel.length];
  setArguments(stream, args, to, pattern, size);
  return transferKernel(stream, 'fill buffer', fillBody);
}

function submit(stream: Stream, kernel: Kernel, args: number, size: number, target: Usage): void {
  stream.writes(target);
  stream.submit(kernel, args, Math.ceil(size / JOB_BYTES), size / BYTES_PER_NANOSECOND);
}

export function copyInOrder(
  stream: Stream,
  to: number,
  target: Usage,
  from: number,
  source: Usage,
  size: number,
): void {
  const args = stream.beginTask(Arguments.DATA);
  setArguments(stream, args, to, from, size);
  stream.reads(source);
  submit(stream, transferKernel(stream, 'copy buffer', copyBody), args, size, target);
}

/** The data travels in command memory, so it should be small. */
export function writeInOrder(stream: Stream, to: number, target: Usage, data: ArrayBufferView): void {
  const size = data.byteLength;
  const args = stream.beginTask(Arguments.DATA + size);
  stream.heap.write(args + Arguments.DATA, data);
  setArguments(stream, args, to, args + Arguments.DATA, size);
  submit(stream, transferKernel(stream, 'copy buffer', copyBody), args, size, target);
}

export function fillInOrder(stream: Stream, to: number, target: Usage, size: number, pixel: Uint8Array): void {
  const args = stream.beginTask(Arguments.DATA + PATTERN_BYTES);
  submit(stream, setFill(stream, args, to, size, pixel), args, size, target);
}

/** For storage that no pending work uses. */
export function fillNow(stream: Stream, to: number, size: number, pixel: Uint8Array): void {
  if (pixel.every((byte) => byte === pixel[0])) return stream.heap.fill(to, pixel[0], size);
  const args = stream.scratch + TRANSFER.arguments;
  const kernel = setFill(stream, args, to, size, pixel);
  for (let job = 0; job * JOB_BYTES < size; job++) kernel.run(args, job, stream.scratch);
}
