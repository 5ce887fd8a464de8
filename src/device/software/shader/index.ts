export { shaderTraits, type ShaderTraits } from '../../../glsl/ir/traits';
export { ShaderEmitter, type ShaderResult } from './emitter';
export { SHADER_SCRATCH_BYTES, type ShaderHost } from './host';
export { SoftwareProgram } from './program';
