// What scripts/embed-codecs.ts makes of the codecs' files.

declare module '*.wasm' {
  /** Deflated, in base 64. */
  const packed: string;
  export default packed;
}

declare module 'lcms-wasm' {
  export default function start(module: object): unknown;
}
