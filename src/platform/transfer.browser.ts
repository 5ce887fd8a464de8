export const transferBuffer: typeof import('./transfer').transferBuffer = (buffer) =>
  structuredClone(buffer, { transfer: [buffer] });
