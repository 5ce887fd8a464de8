type InNode = typeof import('./libc');

export const libc: InNode['libc'] = () => null;
