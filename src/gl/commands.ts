/** Every command of the core profile. */
export * from './buffers/commands';
export * from './debug/commands';
export * from './draw/commands';
export * from './feedback/commands';
export * from './framebuffers/commands';
export * from './pixels/commands';
export * from './programs/commands';
export * from './queries/commands';
export * from './state/commands';
export * from './sync/commands';
export * from './textures/commands';
export * from './vertex-arrays/commands';
