export { PENDING_BYTES_BUDGET } from './deferred-frees';
export { type Crossing, KernelFamily, loadEncoder } from './kernel-family';
export { JOB_SIGNATURE, type Kernel, type KernelBuilder, type Kernels } from './kernels';
export { Failure, JobResult, SOLE_JOB } from '../schedule/protocol';
export { stopIfAsked } from './stop';
export { IMMEDIATE_NANOSECONDS, Stream } from './stream';
export { LEAST_FOLLOWED_BYTES } from './unseen-work';
export { Usage } from '../memory/usage';
