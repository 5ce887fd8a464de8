/** Lays out transform feedback, from `transformFeedbackVaryings` or from the shader's own `xfb_` qualifiers. */
import { LIMITS } from '../../limits';
import { LinkError, type CombinedStage, type Global } from '../shader';
import { elementCount, FLOAT, innermostElement, numericType, VOID, type StructType } from '../types';
import { interfaceOf, variablesOf, type InterfaceVariable } from './interface';
import { leavesOf, type Leaf } from './leaves';
import type { Feedback, LinkRequest, Scalar } from './linked-program';
import { findElement, STAGE_BITS, variableResource, type BufferResource, type VariableResource } from './reflection';

type Capturable = Pick<Leaf, 'name' | 'type' | 'isArray' | 'arraySize'> & Scalar;

const MOST_BYTES = 4 * LIMITS.feedbackInterleavedComponents;

/** Every vertex shader has these, even one that never names them. */
const IMPLICIT: readonly Capturable[] = [
  { name: 'gl_Position', type: numericType('float', 4), isArray: false, arraySize: 1, global: null, index: 0 },
  { name: 'gl_PointSize', type: FLOAT, isArray: false, arraySize: 1, global: null, index: 0 },
];

function capturablesOf({ name, type, global, first }: InterfaceVariable): Capturable[] {
  return leavesOf(name, type).map((leaf) => ({ ...leaf, global, index: first + leaf.offset / 4 }));
}

class FeedbackBuilder {
  readonly varyings: VariableResource[] = [];
  /** By buffer, where the last thing captured or skipped ends. */
  private readonly ends: number[] = [];
  private readonly captures: { buffer: number; offset: number }[] = [];
  private readonly sources: Scalar[] = [];
  private readonly owners = new Map<number, string>();

  reserve(name: string, buffer: number, end: number): void {
    if (buffer >= LIMITS.feedbackBuffers) {
      throw new LinkError(`'${name}' goes to feedback buffer ${buffer}; the highest is ${LIMITS.feedbackBuffers - 1}`);
    }
    if (end > MOST_BYTES) {
      throw new LinkError(`'${name}' ends ${end} bytes into a captured vertex; the limit is ${MOST_BYTES}`);
    }
    this.ends[buffer] = Math.max(this.ends[buffer] ?? 0, end);
  }

  /** Returns where it ends. */
  capture(part: Capturable, buffer: number, offset: number): number {
    const count = part.type.components * part.arraySize;
    this.reserve(part.name, buffer, offset + 4 * count);
    for (let i = 0; i < count; i++) {
      const place = buffer * MOST_BYTES + offset + 4 * i;
      const owner = this.owners.get(place);
      if (owner) throw new LinkError(`'${owner}' and '${part.name}' overlap in feedback buffer ${buffer}`);
      this.owners.set(place, part.name);
      this.captures.push({ buffer, offset: offset + 4 * i });
      this.sources.push({ global: part.global, index: part.index + i });
    }
    this.varyings.push(variableResource(part, STAGE_BITS.vertex, { feedbackBufferIndex: buffer, offset }));
    return offset + 4 * count;
  }

  finish(stated: ReadonlyMap<number, number>): LinkedFeedback {
    const strides = Array.from({ length: LIMITS.feedbackBuffers }, (_, buffer) => {
      const end = this.ends[buffer] ?? 0;
      const stride = stated.get(buffer) ?? end;
      if (stride < end || stride > MOST_BYTES || stride % 4 !== 0) {
        const rule = `a multiple of 4 from ${end} to ${MOST_BYTES}`;
        throw new LinkError(`the xfb_stride of buffer ${buffer} must be ${rule}, and is ${stride}`);
      }
      return end === 0 ? 0 : stride;
    });
    const bindings = strides.flatMap((stride, buffer) => (stride > 0 ? [buffer] : []));
    const varyings = this.varyings.map((varying) => ({
      ...varying,
      feedbackBufferIndex: bindings.indexOf(varying.feedbackBufferIndex),
    }));
    const buffers = bindings.map((binding, index): BufferResource => {
      const variables = varyings.flatMap(({ feedbackBufferIndex }, i) => (feedbackBufferIndex === index ? [i] : []));
      return { name: '', stages: STAGE_BITS.vertex, binding, bytes: strides[binding], variables, slot: -1 };
    });
    const feedback =
      bindings.length > 0 ? { layout: { strides, captures: this.captures }, sources: this.sources } : null;
    return { feedback, varyings, buffers };
  }
}

export interface LinkedFeedback {
  readonly feedback: Feedback | null;
  readonly varyings: readonly VariableResource[];
  readonly buffers: readonly BufferResource[];
}

function findCapturable(outputs: readonly Capturable[], name: string): Capturable {
  const found = findElement(outputs, name);
  if (!found)
    throw new LinkError(
      `'${name}' cannot be captured: the vertex shader has no such scalar, vector, matrix or array of them`,
    );
  const { entry, element } = found;
  if (element === null) return { ...entry, name };
  return { ...entry, name, isArray: false, arraySize: 1, index: entry.index + element * entry.type.components };
}

function captureNamed(builder: FeedbackBuilder, vertex: CombinedStage, request: LinkRequest): void {
  const outputs = [...IMPLICIT, ...interfaceOf(vertex, 'out').flatMap(capturablesOf)];
  const captured = new Map<Global | string, Set<number>>();
  let buffer = 0;
  let offset = 0;
  for (const name of request.feedbackVaryings) {
    const marker = request.webgl ? null : /^gl_(?:NextBuffer|SkipComponents([1-4]))$/.exec(name);
    if (marker) {
      const skipped = Number(marker[1] ?? 0);
      builder.varyings.push(
        variableResource({ name, type: VOID as Capturable['type'], isArray: false, arraySize: skipped }, 0, {}),
      );
      [buffer, offset] = skipped > 0 ? [buffer, offset + 4 * skipped] : [buffer + 1, 0];
      builder.reserve(name, buffer, offset);
      continue;
    }

    const part = findCapturable(outputs, name);
    const count = part.type.components * part.arraySize;
    if (request.separateFeedback && count > LIMITS.feedbackSeparateComponents) {
      const limit = LIMITS.feedbackSeparateComponents;
      throw new LinkError(`'${name}' has ${count} components; with SEPARATE_ATTRIBS the limit is ${limit}`);
    }
    offset = builder.capture(part, buffer, offset);
    if (request.separateFeedback) [buffer, offset] = [buffer + 1, 0];

    const scalars = captured.get(part.global ?? name) ?? new Set();
    captured.set(part.global ?? name, scalars);
    for (let i = part.index; i < part.index + count; i++) {
      if (scalars.has(i)) throw new LinkError(`'${name}' is captured more than once`);
      scalars.add(i);
    }
  }
}

function captureQualified(builder: FeedbackBuilder, global: Global): void {
  const own = global.qualifiers.layout;
  const variables = variablesOf(global);
  const perElement = global.block ? variables.length / elementCount(global.type) : 1;
  let next = 0;
  variables.forEach((variable, i) => {
    // Each element of an array of blocks has a buffer of its own.
    if (i % perElement === 0) next = own.xfbOffset ?? 0;
    const { xfbOffset, xfbBuffer = own.xfbBuffer ?? 0 } = variable.qualifiers.layout;
    if (xfbOffset === undefined && own.xfbOffset === undefined) return;
    next = xfbOffset ?? next;
    for (const part of capturablesOf(variable))
      next = builder.capture(part, xfbBuffer + Math.floor(i / perElement), next);
  });
}

function hasOffset({ qualifiers, block, type }: Global): boolean {
  const members = block ? (innermostElement(type) as StructType).members : [];
  return [{ qualifiers }, ...members].some((part) => part.qualifiers.layout.xfbOffset !== undefined);
}

export function linkFeedback(vertex: CombinedStage | undefined, request: LinkRequest): LinkedFeedback {
  const builder = new FeedbackBuilder();
  const strides = vertex?.layout.xfbStrides ?? new Map<number, number>();
  const qualified = vertex?.globals.filter((global) => global.storage === 'out' && hasOffset(global)) ?? [];
  if (qualified.length > 0 || strides.size > 0) {
    for (const global of qualified) captureQualified(builder, global);
  } else if (request.feedbackVaryings.length > 0) {
    if (!vertex) throw new LinkError('transform feedback varyings are named, but the program has no vertex shader');
    captureNamed(builder, vertex, request);
  }
  return builder.finish(strides);
}
