export { ShaderEmitter, type ShaderResult } from './emitter';
export { SHADER_SCRATCH_BYTES, type ShaderHost } from './host';
export { SoftwareProgram } from './program';
