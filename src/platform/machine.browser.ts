type InNode = typeof import('./machine');

// A page's worker starts only once the page has returned to its event loop, so here one thread does everything.
export const machineThreads: InNode['machineThreads'] = () => 1;
export const machineMemory: InNode['machineMemory'] = () => Infinity;
export const addressRoom: InNode['addressRoom'] = () => Infinity;
export const environmentVariable: InNode['environmentVariable'] = () => undefined;
