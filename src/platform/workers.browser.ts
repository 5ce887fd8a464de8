type InNode = typeof import('./workers');

export const startWorker: InNode['startWorker'] = () => null;
export const wordsOfProcess: InNode['wordsOfProcess'] = (_name, count) => new Int32Array(count);
