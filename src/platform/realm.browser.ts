type InNode = typeof import('./realm');

export const oncePerThread: InNode['oncePerThread'] = (_name, make) => make();
export const lastingRequire: InNode['lastingRequire'] = () => undefined;
export const testFileEndings: InNode['testFileEndings'] = () => null;
