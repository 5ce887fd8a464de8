import type { Format } from '../../../formats';
import { bytesOf } from '../../../platform/views';
import { signature, v128 } from '../../../kernel';
import { TRANSFER } from '../layout/scratch';
import type { Stream } from '../runtime';
import { type Conversion, convertWords } from './convert';
import { elementStores, gatherElements } from './elements';

export const conversionKey = ({ from, to, srgb }: Conversion): string =>
  `${from.name} ${from.id} to ${to.name} ${to.id} ${srgb}`;

/** Converts one pixel at once. With `srgb`, sRGB formats are converted to and from linear. */
export function convertPixel(
  stream: Stream,
  from: Format,
  pixel: ArrayBufferView,
  to: Format,
  srgb = false,
): Uint8Array {
  const conversion = { from, to, srgb };
  const name = `convert one ${conversionKey(conversion)}`;
  const kernel = stream.kernels.shared(name, (module) =>
    module.function(name, signature(['i32']), (f, address) => {
      const source = gatherElements(f, from.bytes, [address, address, address, address]);
      const words = convertWords(f, conversion, source, () => [v128.zero, v128.zero]);
      f.do(...elementStores(f, to.bytes, words)[0](address));
    }),
  );
  const address = stream.scratch + TRANSFER.pixels;
  stream.heap.u8.set(bytesOf(pixel).subarray(0, from.bytes), address);
  kernel.run(address);
  return stream.heap.u8.slice(address, address + to.bytes);
}
