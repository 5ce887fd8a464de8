export { Hoisted, ShaderEmitter, type ShaderResult } from './emitter';
export { SHADER_SCRATCH_BYTES, type ShaderHost } from './host';
export { planOf, planPhases, preferPairs } from './plan';
export { SoftwareProgram } from './program';
