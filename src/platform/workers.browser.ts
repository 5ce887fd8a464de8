// A page's worker starts only once the page has returned to its event loop, so here one thread does everything.
type InNode = typeof import('./workers');

export const machineThreads: InNode['machineThreads'] = () => 1;
export const startWorker: InNode['startWorker'] = () => null;
