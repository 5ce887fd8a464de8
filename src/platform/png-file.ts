/** Writing a PNG, apart from its compression, which is the platform's. */

let crcTable: Int32Array | undefined;

/** Entry `256 * n + byte` is the remainder of that byte followed by `n` zeros, so four bytes are taken at a time. */
function makeCrcTable(): Int32Array {
  const table = new Int32Array(4 * 256);
  for (let at = 0; at < table.length; at++) {
    let remainder = at < 256 ? at : table[at - 256];
    for (let bit = 0; bit < 8; bit++) remainder = (remainder >>> 1) ^ (remainder & 1 ? 0xedb88320 : 0);
    table[at] = remainder;
  }
  return table;
}

/** The checksum of a chunk. Node has had its own only since 20.15. */
export function crc32(bytes: Uint8Array): number {
  const table = (crcTable ??= makeCrcTable());
  let crc = -1;
  let at = 0;
  for (; at + 4 <= bytes.length; at += 4) {
    crc =
      table[768 + ((crc ^ bytes[at]) & 255)] ^
      table[512 + (((crc >>> 8) ^ bytes[at + 1]) & 255)] ^
      table[256 + (((crc >>> 16) ^ bytes[at + 2]) & 255)] ^
      table[(crc >>> 24) ^ bytes[at + 3]];
  }
  for (; at < bytes.length; at++) crc = table[(crc ^ bytes[at]) & 255] ^ (crc >>> 8);
  return ~crc >>> 0;
}

const FILTER_UP = 2;
const TOP_BITS = 0x80808080 | 0;

/** Takes a pixel's four bytes at once. Their top bits are dealt with apart, so that none borrows from its neighbour. */
function subtractRow(source: DataView, start: number, rowBytes: number, target: DataView, offset: number): void {
  for (let at = start; at < start + rowBytes; at += 4) {
    const pixel = source.getInt32(at, true);
    const above = source.getInt32(at - rowBytes, true);
    target.setInt32(at + offset, ((pixel | TOP_BITS) - (above & ~TOP_BITS)) ^ ((pixel ^ ~above) & TOP_BITS), true);
  }
}

/** Every row has one filter, "up": trying all five on each takes several times as long and saves a few percent. */
export function filterRows(width: number, height: number, rgba: Uint8Array): Uint8Array {
  const rowBytes = 4 * width;
  const rows = new Uint8Array(height * (1 + rowBytes));
  rows.set(rgba.subarray(0, rowBytes), 1);
  for (let y = 0; y < height; y++) rows[y * (1 + rowBytes)] = FILTER_UP;
  const [source, target] = [rgba, rows].map((bytes) => new DataView(bytes.buffer, bytes.byteOffset, bytes.length));
  for (let y = 1; y < height; y++) subtractRow(source, y * rowBytes, rowBytes, target, y + 1);
  return rows;
}

const SIGNATURE = [0x89, 0x50, 0x4e, 0x47, 13, 10, 26, 10];
const [BIT_DEPTH, COLOUR_TYPE_RGBA] = [8, 6];
/** A chunk's length, type and checksum. */
const FRAMING_BYTES = 12;

/** `compressed` is the zlib stream of what `filterRows` gave. */
export function assemblePNG(width: number, height: number, compressed: Uint8Array): Uint8Array {
  const header = Uint8Array.of(0, 0, 0, 0, 0, 0, 0, 0, BIT_DEPTH, COLOUR_TYPE_RGBA, 0, 0, 0);
  new DataView(header.buffer).setUint32(0, width);
  new DataView(header.buffer).setUint32(4, height);
  const file = new Uint8Array(SIGNATURE.length + 3 * FRAMING_BYTES + header.length + compressed.length);
  const view = new DataView(file.buffer);
  file.set(SIGNATURE);
  let at = SIGNATURE.length;
  for (const [type, data] of Object.entries({ IHDR: header, IDAT: compressed, IEND: [] })) {
    const end = at + FRAMING_BYTES + data.length;
    view.setUint32(at, data.length);
    for (let nth = 0; nth < 4; nth++) file[at + 4 + nth] = type.charCodeAt(nth);
    file.set(data, at + 8);
    view.setUint32(end - 4, crc32(file.subarray(at + 4, end - 4)));
    at = end;
  }
  return file;
}
