export { PENDING_BYTES_BUDGET } from './deferred-frees';
export type { Kernel, KernelBuilder, Kernels } from './kernels';
export { Failure, SCRATCH_BYTES, SCRATCH_OFFSET, THREAD_NUMBER } from './protocol';
export { alignUp, record, type RecordLayout } from './record';
export { IMMEDIATE_NANOSECONDS, Stream, Usage } from './stream';
