export { Hoisted, ShaderEmitter, type ShaderResult } from './emitter';
export { Fuel, fullTank } from './fuel';
export type { ShaderHost } from './host';
export { type Plan, planPhases, planVertices } from './plan';
export { SoftwareProgram } from './program';
export { countsFuelByLane, leastBlocksToCross, loopsUnevenly, mostBlocks, prefersPairs } from './width';
