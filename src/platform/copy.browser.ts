export const copyBytes: typeof import('./copy').copyBytes = (target, offset, source) => target.set(source, offset);
