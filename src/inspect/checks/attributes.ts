/** Finds attributes that run past their data or over each other, and shader inputs that nothing feeds. */
import * as GL from '../../constants.generated';
import { describeBuffer } from '../../gl/buffers/buffer-object';
import { enumName } from '../../gl/errors';
import type { VertexAttribute } from '../../gl/snapshot/for-tools';
import { describeVertexArray, type VertexArray } from '../../gl/vertex-arrays/vertex-array';
import type { Check, Draw, Scope } from '../run/observed';
import type { Site } from '../run/site';
import { listed } from '../data/words';

/** A pattern of strides repeats well within this many vertices. */
const VERTICES_COMPARED = 8;

const ARRAY_TYPES: Record<string, number | undefined> = {
  Int16Array: GL.SHORT,
  Uint16Array: GL.UNSIGNED_SHORT,
  Int32Array: GL.INT,
  Uint32Array: GL.UNSIGNED_INT,
  Float32Array: GL.FLOAT,
  Float64Array: GL.DOUBLE,
};
const INDEX_TYPES: Record<number, number> = { 1: GL.UNSIGNED_BYTE, 2: GL.UNSIGNED_SHORT, 4: GL.UNSIGNED_INT };

interface Numbered extends VertexAttribute {
  readonly index: number;
}

function describe(draw: Draw, { index, format, offset, stride }: Numbered): string {
  const layout = `${format.size === GL.BGRA ? 'BGRA' : format.size} × ${enumName(format.type)}, offset ${offset}, stride ${stride}`;
  return `${index} (${draw.inputAt(index) ?? 'not read'}: ${layout})`;
}

/** The first byte that two attributes both read, and the vertex for which each does. */
function firstOverlap(a: Numbered, b: Numbered, vertices: number): { byte: number; ofA: number; ofB: number } | null {
  for (let ofB = 0; ofB < vertices; ofB++) {
    for (let ofA = 0; ofA < vertices; ofA++) {
      const [startA, startB] = [a.offset + ofA * a.stride, b.offset + ofB * b.stride];
      if (startA < startB + b.format.bytes && startB < startA + a.format.bytes) {
        return { byte: Math.max(startA, startB), ofA, ofB };
      }
    }
  }
  return null;
}

export function attributes({ gl, journal, timeline }: Scope): Check {
  const pointerSites = new WeakMap<VertexArray, Site[]>();
  const constantsSet = new Set<unknown>();
  /** The program that each layout was last compared for. */
  const compared = new WeakMap<object, object>();

  const siteOf = (draw: Draw, index: number): Site =>
    pointerSites.get(gl.vertexArrays.bound)?.[index] ?? draw.origin.site;

  function checkRanges(draw: Draw): void {
    for (const { buffer, from, to, attribute: index } of draw.reads) {
      if (index < 0) continue;
      const attribute = draw.state.vertexInput.attributes[index]!;
      const { format, stride } = attribute;
      const overlaps = stride > 0 && stride < format.bytes && to - from > format.bytes;
      if (to <= buffer.size && !overlaps) continue;
      const name = describe(draw, { ...attribute, index });
      const fault = overlaps
        ? `takes ${format.bytes} bytes, more than its stride, so its vertices overlap`
        : `needs ${to} bytes of ${describeBuffer(buffer)}, which has ${buffer.size}; the vertices beyond read as zeros`;
      journal.find({
        kind: 'overrun',
        site: siteOf(draw, index),
        draw: draw.number,
        cause: `${name} ${draw.subject?.name}`,
        text: `Attribute ${name}${draw.subject ? ` of ${draw.subject.name}` : ''} ${fault}.`,
        fix: draw.subject
          ? 'Give every attribute of the geometry an item for each vertex, with the right itemSize, and keep the indices below that count.'
          : "The stride and offset are in bytes, from the start of one vertex to the start of the next. Check them, the type, and the draw's count or indices against the data.",
      });
    }
  }

  /**
   * Attributes may share bytes on purpose, as when a line reads the vertices before and after its own. So this asks too
   * that bytes go unread which would be read if the attributes lay side by side.
   */
  function checkOverlaps(draw: Draw, sharers: Numbered[]): void {
    const packed = sharers.reduce((sum, { format }) => sum + format.bytes, 0);
    const start = sharers[0].offset;
    const span = Math.max(...sharers.map(({ offset, format }) => offset + format.bytes)) - start;
    const stride = Math.max(packed, ...sharers.map((each) => each.stride));
    const room = sharers[0].buffer!.size - start;
    const tooNarrow = sharers.filter((each) => each.stride < stride);
    const hasRoom = room >= (draw.vertexEnd - 1) * stride + packed && (tooNarrow.length === 0 || room % stride === 0);
    if (!hasRoom || span > stride || sharers.some((each) => each.stride < each.format.bytes)) return;
    for (const [at, a] of sharers.entries()) {
      for (const b of sharers.slice(at + 1)) {
        const overlap = firstOverlap(a, b, Math.min(draw.vertexEnd, VERTICES_COMPARED));
        if (!overlap) continue;
        const wrong = tooNarrow[0] ?? b;
        const [nameA, nameB] = [a, b].map(({ index }) => draw.inputAt(index) ?? `attribute ${index}`);
        const given = gl.vertexArrays.bound.attributes[wrong.index].givenStride;
        return journal.find({
          kind: 'overlap',
          site: siteOf(draw, wrong.index),
          draw: draw.number,
          cause: `${nameA} ${nameB} ${draw.subject?.name}`,
          text: `Attributes ${describe(draw, a)} and ${describe(draw, b)} overlap: byte ${overlap.byte} of ${describeBuffer(draw.bufferOf(a.index)!)} is read as ${nameA} of vertex ${overlap.ofA} and as ${nameB} of vertex ${overlap.ofB}, while other bytes go unread.`,
          fix:
            tooNarrow.length > 0
              ? `A vertex takes ${stride} bytes, so give ${listed(tooNarrow.map(({ index }) => `attribute ${index}`))} the stride ${stride}.${given === 0 ? ' A stride of 0 means that the attribute has the buffer to itself.' : ''}`
              : `Offsets are in bytes: ${nameA} ends at ${a.offset + a.format.bytes}, so that is the first offset that ${nameB} can have.`,
        });
      }
    }
  }

  function checkLayouts(draw: Draw): void {
    const { vertexInput, program } = draw.state;
    if (compared.get(vertexInput) === program || draw.isIndirect || draw.vertexEnd < 2) return;
    compared.set(vertexInput, program);
    const fed = vertexInput.attributes.flatMap((each, index) => (each?.buffer ? [{ ...each, index }] : []));
    for (const buffer of new Set(fed.map((each) => each.buffer))) {
      const sharers = fed.filter((each) => each.buffer === buffer && each.divisor === 0 && draw.inputAt(each.index));
      if (sharers.length > 1 && draw.bufferOf(sharers[0].index))
        checkOverlaps(
          draw,
          sharers.sort((a, b) => a.offset - b.offset),
        );
    }
    for (const attribute of fed) checkType(draw, attribute);
    checkArrayTypes(draw, fed);
  }

  function checkType(draw: Draw, attribute: Numbered): void {
    const wanted = draw.executable.code.attributes[attribute.index];
    if (!wanted || (wanted === 'float') === (attribute.format.numberClass === 'float')) return;
    journal.find({
      kind: 'data-type',
      site: siteOf(draw, attribute.index),
      draw: draw.number,
      cause: describe(draw, attribute),
      text: `The shader reads attribute ${describe(draw, attribute)} as ${wanted}, but its array gives ${attribute.format.numberClass} values, whose bits are not converted.`,
      fix: `Set it with gl.${wanted === 'float' ? 'vertexAttribPointer' : 'vertexAttribIPointer'}.`,
    });
  }

  /** Bytes may stand for anything, and so may words in a buffer of mixed types or of a library's. */
  function checkArrayTypes(draw: Draw, fed: Numbered[]): void {
    const { indexBytes } = draw.call;
    for (const { buffer, attribute: index } of draw.reads) {
      const array = timeline.buffers.get(buffer)?.madeFrom ?? '';
      const own = ARRAY_TYPES[array];
      const readers = fed.filter((each) => each.buffer === buffer.storage);
      const areIndices =
        index < 0 && indexBytes > 0 && buffer === gl.vertexArrays.bound.elementBuffer && readers.length === 0;
      const isMisread = areIndices
        ? own !== INDEX_TYPES[indexBytes]
        : index === readers[0]?.index && own !== GL.FLOAT && readers.every(({ format }) => format.type === GL.FLOAT);
      if (!own || !isMisread || draw.origin.site.isInLibrary) continue;
      const wanted = areIndices ? INDEX_TYPES[indexBytes] : GL.FLOAT;
      journal.find({
        kind: 'data-type',
        site: areIndices ? draw.origin.site : siteOf(draw, index),
        draw: draw.number,
        cause: `${array} ${index}`,
        text: `${describeBuffer(buffer)} was filled from ${array.startsWith('I') ? 'an' : 'a'} ${array}, but is read as ${areIndices ? 'indices' : draw.inputAt(index)} of type ${enumName(wanted)}.`,
        fix: `Fill it from a ${areIndices ? `Uint${8 * indexBytes}` : 'Float32'}Array, or give the type that the data has.`,
      });
    }
  }

  function checkInputs(draw: Draw): void {
    for (const [index, numberClass] of draw.executable.code.attributes.entries()) {
      if (!numberClass || draw.state.vertexInput.attributes[index]?.buffer || constantsSet.has(index)) continue;
      const input = draw.inputAt(index)!;
      if (input.startsWith('gl_')) continue;
      const { subject } = draw;
      const fault = draw.state.vertexInput.attributes[index] ? 'has no buffer' : 'is not enabled';
      const lack = subject
        ? `the geometry of ${subject.name} has no such attribute`
        : `attribute ${index} of ${describeVertexArray(gl.vertexArrays.bound)} ${fault}`;
      journal.find({
        kind: 'missing-attribute',
        site: draw.origin.site,
        draw: draw.number,
        cause: `${input} ${fault} ${subject?.name}`,
        text: `The shader reads ${input} at location ${index}, but ${lack}, so every vertex gets the same value.`,
        fix: subject
          ? `Call ${input === 'normal' ? 'geometry.computeVertexNormals()' : `geometry.setAttribute('${input}', attribute)`}, or use a material that does not need it.`
          : `Point attribute ${index} into a buffer and call gl.enableVertexAttribArray(${index}), or give it a constant with gl.vertexAttrib4f.`,
      });
    }
  }

  return {
    afterCall(call) {
      const index = call.args[0] as number;
      if (call.does === 'set-constant') constantsSet.add(index);
      if (call.rejection !== null || (call.does !== 'point' && call.does !== 'set-format')) return;
      const { bound } = gl.vertexArrays;
      if (!pointerSites.has(bound)) pointerSites.set(bound, []);
      pointerSites.get(bound)![index] = call.site;
    },

    beforeDraw(draw) {
      checkRanges(draw);
      checkLayouts(draw);
      checkInputs(draw);
    },
  };
}
