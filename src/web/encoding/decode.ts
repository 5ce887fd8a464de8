import { encodeBytes, textOf } from '../../platform/node-values';

const BYTE_ORDER_MARKS = { 'utf-8': '\xef\xbb\xbf', 'utf-16le': '\xff\xfe', 'utf-16be': '\xfe\xff' };

const startOf = (bytes: Uint8Array): string => encodeBytes(bytes.subarray(0, 256), 'latin1');

/** Encoding, 6: a byte order mark overrules the label. An unknown label, such as a server's "binary", gives UTF-8. */
export function decode(bytes: Uint8Array, label?: string): string {
  const start = startOf(bytes);
  const marked = Object.entries(BYTE_ORDER_MARKS).find(([, mark]) => start.startsWith(mark))?.[0];
  try {
    return textOf(bytes, marked ?? label);
  } catch {
    return textOf(bytes);
  }
}

/** XML, 4.3.3: the file may name its encoding. If that name can be read as ASCII, the file is not UTF-16. */
export const decodeXML = (bytes: Uint8Array, label?: string): string =>
  decode(bytes, label ?? /^<\?xml[^>]*\sencoding\s*=\s*["'](?!utf-16)([\w-]+)/i.exec(startOf(bytes))?.[1]);
