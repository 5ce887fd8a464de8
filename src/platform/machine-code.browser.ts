type InNode = typeof import('./machine-code');

export const mayRunMachineCode: InNode['mayRunMachineCode'] = false;
export const packageOrigin: InNode['packageOrigin'] = null;
export const mayLoadKoffiUnasked: InNode['mayLoadKoffiUnasked'] = () => false;
// A page may have no `SharedArrayBuffer`, and here one thread does everything.
export const sharedBytes: InNode['sharedBytes'] = (length) => new ArrayBuffer(length);
