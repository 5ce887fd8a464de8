type InNode = typeof import('./machine-code');

export const mayRunMachineCode: InNode['mayRunMachineCode'] = false;
export const packageOrigin: InNode['packageOrigin'] = null;
