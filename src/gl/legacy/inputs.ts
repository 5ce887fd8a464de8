import * as GL from '../../constants.generated';
import type { DeviceBuffer } from '../../device/resources';
import type { VertexAttribute, VertexInput } from '../../device/state';
import { vertexFormat } from '../../formats';
import type { Shader } from '../../glsl/ir/ir';
import { walk } from '../../glsl/ir/walk';
import type { NumberClass } from '../../glsl/program-code';
import type { Executable } from '../programs/executable';
import type { Geometry } from './geometry';
import { BUILT_IN_SLOTS, POSITION, SLOTS, VERTEX_ARRAY } from './slots';

const NUMBERING = new Set(['vertexId', 'baseVertex', 'primitiveId']);

function readsNumbering(shader: Shader | null): boolean {
  let reads = false;
  walk(shader?.body ?? [], (node) => (reads ||= node.kind === 'system' && NUMBERING.has(node.name)));
  return reads;
}

function typed(attribute: VertexAttribute, numberClass: NumberClass): VertexAttribute {
  if (numberClass === 'float') return attribute;
  return { ...attribute, format: vertexFormat(numberClass === 'int' ? GL.INT : GL.UNSIGNED_INT, 4, false, true)! };
}

/** How one executable's attribute locations are fed from slots. */
export class Inputs {
  /** By location; -1 where nothing is read. */
  private readonly slotAt: number[];
  /** Those that are read. */
  readonly slots: readonly number[];
  /** By slot, with the vertex array standing for the position too; null where nothing is read. */
  readonly classes = Array.from<unknown, NumberClass | null>({ length: SLOTS }, () => null);
  /** Its shaders can tell vertices or primitives by number, so draws must not be merged, split or shifted. */
  readonly isNumbered: boolean;
  /** The layouts that `begin` and `end` use with this executable: without edge flags, and with them. */
  readonly immediate: (Geometry | undefined)[] = [];

  private readonly made = new WeakMap<Geometry['attributes'], VertexInput>();
  private constants = new Int32Array(0);

  constructor({ code, parts }: Executable) {
    const builtIns = new Map(
      parts[0].linked.attributes.map(({ name, location }) => [location, BUILT_IN_SLOTS.get(name)]),
    );
    this.slotAt = code.attributes.map((read, location) => (read === null ? -1 : (builtIns.get(location) ?? location)));
    this.slots = this.slotAt.filter((slot) => slot >= 0);
    for (const slot of this.slots) this.classes[slot] = code.attributes[this.slotAt.indexOf(slot)];
    this.classes[VERTEX_ARRAY] = this.classes[POSITION];
    this.isNumbered = readsNumbering(code.vertex) || readsNumbering(code.fragment);
  }

  /** The same object for as long as the arguments are. */
  vertexInput(bySlot: Geometry['attributes'], untyped: boolean, indices: DeviceBuffer | null): VertexInput {
    const last = this.made.get(bySlot);
    if (last?.indices === indices) return last;
    const attributes =
      last?.attributes ??
      this.slotAt.map((slot) => {
        const attribute = slot < 0 ? null : (bySlot[slot] ?? (slot === POSITION ? bySlot[VERTEX_ARRAY] : null));
        return attribute !== null && untyped ? typed(attribute, this.classes[slot]!) : attribute;
      });
    const input = { attributes, indices };
    this.made.set(bySlot, input);
    return input;
  }

  /** The current values by location. The same object for as long as those that no array replaces are unchanged. */
  constantAttributes({ attributes }: VertexInput, current: Int32Array): Int32Array {
    const { slotAt, constants } = this;
    let same = constants.length > 0;
    for (let location = 0; location < slotAt.length && same; location++) {
      if (slotAt[location] < 0 || attributes[location] !== null) continue;
      for (let i = 0; i < 4; i++) same &&= constants[4 * location + i] === current[4 * slotAt[location] + i];
    }
    if (same) return constants;
    const fresh = (this.constants = new Int32Array(4 * slotAt.length));
    for (let location = 0; location < slotAt.length; location++) {
      for (let i = 0; i < 4 && slotAt[location] >= 0; i++) fresh[4 * location + i] = current[4 * slotAt[location] + i];
    }
    return fresh;
  }
}
