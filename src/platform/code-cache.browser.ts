type InNode = typeof import('./code-cache');

export const preloadChunk: InNode['preloadChunk'] = () => {};
