/** The values of a program's uniforms and blocks. */
import { describeBuffer } from '../../gl/buffers/buffer-object';
import type { Context } from '../../gl/context';
import type { Linkage } from '../../gl/programs/linkage';
import type { VariableResource } from '../../gl/snapshot/for-tools';
import { readBytes } from '../run/observed';
import type { BlockRecord, UniformRecord, Value } from '../data/report';
import { valueOf } from '../data/words';

/** Of one array, and of one block. */
const MOST_NUMBERS = 128;
const MOST_MEMBERS = 128;

/** `offsetOf` gives the byte at which one number lies. Those past the end of `bytes` are left out. */
function describe(
  { name, type, isArray, arraySize }: VariableResource,
  bytes: DataView,
  offsetOf: (element: number, column: number, row: number) => number,
): UniformRecord[] {
  if (type.kind !== 'numeric') return [];
  const { rows, columns, scalar } = type;
  const read = scalar === 'float' ? bytes.getFloat32 : scalar === 'int' ? bytes.getInt32 : bytes.getUint32;
  const values: Value[] = [];
  const elements = Math.min(arraySize || Infinity, Math.floor(MOST_NUMBERS / (rows * columns)));
  for (let at = 0; at < elements * columns * rows; at++) {
    const offset = offsetOf(Math.floor(at / rows / columns), Math.floor(at / rows) % columns, at % rows);
    if (offset + 4 > bytes.byteLength) break;
    values.push(valueOf(read.call(bytes, offset, true)));
  }
  const typeName = isArray ? `${type.name}[${arraySize || ''}]` : type.name;
  return [{ name: name.replace(/\[0\]$/, ''), type: typeName, rows, columns, values }];
}

const viewOf = ({ buffer, byteOffset, byteLength }: ArrayBufferView): DataView =>
  new DataView(buffer, byteOffset, byteLength);

export function describeUniforms({ linked, uniforms }: Linkage): UniformRecord[] {
  const bytes = viewOf(uniforms.words);
  return linked.reflection.uniforms.flatMap((uniform) => {
    const { type, storage, blockIndex } = uniform;
    if (blockIndex >= 0 || storage < 0 || type.kind !== 'numeric') return [];
    return describe(
      uniform,
      bytes,
      (element, column, row) => 4 * (storage + element * type.components + column * type.rows + row),
    );
  });
}

export function describeBlocks(gl: Context, { linked: { reflection }, bufferBindings }: Linkage): BlockRecord[] {
  const kinds = [
    ['uniform', reflection.uniformBlocks, reflection.uniforms],
    ['storage', reflection.storageBlocks, reflection.bufferVariables],
  ] as const;
  return kinds.flatMap(([kind, blocks, variables]) =>
    blocks.map(({ name, slot, bytes: bytesNeeded, variables: indices }): BlockRecord => {
      const binding = bufferBindings[slot];
      const { buffer, offset, availableBytes } = gl.buffers.indexed[kind][binding];
      const members = indices.slice(0, MOST_MEMBERS).flatMap((index) => {
        const member = variables[index];
        const { arrayStride, matrixStride, rowMajor, type, arraySize } = member;
        const span =
          Math.min(arraySize || Infinity, MOST_NUMBERS) * Math.max(arrayStride, 0) + 4 * Math.max(matrixStride, 4);
        const from = offset + member.offset;
        const bytes = buffer
          ? readBytes(buffer.storage, from, Math.min(from + span, offset + availableBytes))
          : new Uint8Array(0);
        const isMatrix = type.kind === 'numeric' && type.columns > 1;
        const records = describe(member, viewOf(bytes), (element, column, row) => {
          const [major, minor] = isMatrix && rowMajor ? [row, column] : [column, row];
          return element * arrayStride + major * matrixStride + 4 * minor;
        });
        return records.map((record) => ({ ...record, offset: member.offset }));
      });
      members.sort((a, b) => a.offset - b.offset);
      return {
        name,
        kind,
        binding,
        buffer: buffer && describeBuffer(buffer),
        offset,
        bytesNeeded,
        bytesBound: availableBytes,
        members,
      };
    }),
  );
}
