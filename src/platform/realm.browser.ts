type InNode = typeof import('./realm');

export const oncePerThread: InNode['oncePerThread'] = (_name, make) => make();
export const lastingRequire: InNode['lastingRequire'] = () => undefined;
export const isSandboxed: InNode['isSandboxed'] = false;
export const setExitAction: InNode['setExitAction'] = () => {};
export const testFileEndings: InNode['testFileEndings'] = () => null;
