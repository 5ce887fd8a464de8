/** Runs the libraries that are compiled to WebAssembly. */
import { noteUnseenMemory } from '../platform/collection';
import { inBackground } from '../platform/waiting';
import { unpack } from '../platform/zlib';
import { ImageError } from './format';
import type { Raster } from './raster';

/** WebAssembly's memory never shrinks, so an instance that has grown past this is let go. */
const MOST_KEPT_BYTES = 32 * 2 ** 20;

interface Running<Library> {
  readonly library: Library;
  readonly memory: WebAssembly.Memory;
}

/** Only the collector frees an instance's memory. It is prompted later, when nothing on the stack holds the instance. */
const collectSoon = (bytes: number): void => void inBackground(0, () => noteUnseenMemory(bytes));

/** Lends the library to `work`, which must keep no view of its memory. */
export type Codec<Library> = <Result>(work: (library: Library) => Result) => Result;

export function wasmCodec<Library>(
  packed: string,
  start: (code: WebAssembly.Module) => Running<Library>,
): Codec<Library> {
  let code: WebAssembly.Module | undefined;
  let kept: Running<Library> | undefined;
  return (work) => {
    const running = kept ?? start((code ??= new WebAssembly.Module(unpack(packed))));
    // An exception leaves the C code halfway, so an instance that throws is not used again.
    kept = undefined;
    try {
      const result = work(running.library);
      if (running.memory.buffer.byteLength <= MOST_KEPT_BYTES) kept = running;
      return result;
    } finally {
      if (!kept) collectSoon(running.memory.buffer.byteLength);
    }
  };
}

/** Emscripten's loader fills in the object that it is given, and does so at once if it is also given the instance. */
export function emscriptenCodec<Library>(
  packed: string,
  load: (module: never) => unknown,
  onMessage: (message: string) => void = () => {},
): Codec<Library> {
  return wasmCodec(packed, (code) => {
    let exported: WebAssembly.Exports | undefined;
    let failure: unknown;
    const library = {
      print: onMessage,
      printErr: onMessage,
      locateFile: (name: string) => name,
      instantiateWasm(imports: WebAssembly.Imports, receive: (instance: WebAssembly.Instance) => void) {
        try {
          const instance = new WebAssembly.Instance(code, imports);
          receive(instance);
          return (exported = instance.exports);
        } catch (error) {
          // The loader would turn it into a rejection that nothing handles.
          failure = error;
          return {};
        }
      },
    };
    load(library as never);
    if (!exported) throw failure;
    const memory = Object.values(exported).find((value) => value instanceof WebAssembly.Memory)!;
    return { library: library as Library, memory };
  });
}

/** From what a decoder of jSquash gives, which is null if it has failed. */
export function rasterOf(decoded: ImageData | null, format: string): Raster {
  if (!decoded) throw new ImageError(`the ${format} file is damaged, or of a rare kind`);
  return { width: decoded.width, height: decoded.height, bytes: new Uint8Array(decoded.data.buffer) };
}
