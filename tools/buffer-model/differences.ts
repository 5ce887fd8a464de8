// Where anygl and Mesa are known to differ, each with the reason why the OpenGL 4.6 specification allows anygl's answer.
import * as GL from '../../src/constants.generated';
import { constant, INDEXED_NAMES } from './choices';
import type { Handle, Pair } from './pair';

export interface Difference {
  kind: 'error' | 'value';
  call: string;
  args: unknown[];
  /** anygl's, then Mesa's. */
  values: unknown[];
}

interface Known {
  reason: string;
  applies(difference: Difference, pair: Pair): boolean;
  /** Brings the two sides back to one state. */
  repair?(difference: Difference, pair: Pair): void;
}

/** The errors of those broken rules that Mesa checks earlier than anygl does. */
function checkedFirstByMesa(call: string, args: number[], mesa): unknown[] {
  const [last, beforeLast] = args.toReversed();
  if (call.endsWith('Pointer')) {
    const lacksBuffer = last !== 0 && mesa.getParameter(GL.ARRAY_BUFFER_BINDING) === 0;
    const lacksObject = lacksBuffer || mesa.getParameter(GL.VERTEX_ARRAY_BINDING) === 0;
    return [(beforeLast < 0 || beforeLast > 2048) && GL.INVALID_VALUE, lacksObject && GL.INVALID_OPERATION];
  }
  if (call.endsWith('Format')) return [(args[Number(call.includes('Array'))] > 15 || last > 2047) && GL.INVALID_VALUE];
  if (/^(namedB|b)ufferData$/.test(call)) return [beforeLast < 0 && GL.INVALID_VALUE];
  if (/^map(Named)?Buffer$/.test(call)) return [(last < GL.READ_ONLY || last > GL.READ_WRITE) && GL.INVALID_ENUM];
  return [call === 'bindBufferRange' && last <= 0 && GL.INVALID_VALUE];
}

const KNOWN: Known[] = [
  {
    reason:
      'With no vertex array bound, changing or querying one is INVALID_OPERATION (10.3.1); Mesa uses a hidden one',
    applies: ({ kind, call, values }, pair) =>
      kind === 'error' &&
      values[0] === GL.INVALID_OPERATION &&
      /VertexAttrib|^vertexAttribDivisor|^getIndexedParameter/.test(call) &&
      pair.profile === 'core' &&
      pair.mesa.getParameter(GL.VERTEX_ARRAY_BINDING) === 0,
  },
  {
    reason: 'A call that breaks two rules may give either error (2.3.1)',
    applies: ({ kind, call, args, values: [ours, theirs] }, { mesa }) =>
      kind === 'error' && ours !== GL.NO_ERROR && checkedFirstByMesa(call, args as number[], mesa).includes(theirs),
  },
  {
    reason:
      'A vertex array that was generated and never bound is no object (10.3.1); Mesa accepts the last one looked up',
    applies: ({ kind, call, args, values }, { mesa }) =>
      kind === 'error' &&
      values[0] === GL.INVALID_OPERATION &&
      /^(vertexArray|(enable|disable|get)VertexArray)/.test(call) &&
      !mesa.isVertexArray((args[0] as Handle).names[1]),
    repair({ args: [array, ...rest] }, pair) {
      for (const buffer of rest)
        if (typeof buffer === 'object' && !Array.isArray(buffer)) pair.call('bindBuffer', GL.COPY_READ_BUFFER, buffer);
      pair.call('deleteVertexArrays', [array]);
      (array as Handle).deleted = true;
    },
  },
  {
    reason:
      'With no buffer bound at an index, its start and size are 0 (6.7); Mesa keeps those that came with buffer 0',
    applies: ({ kind, call, args: [pname, index], values }, { mesa }) =>
      kind === 'value' &&
      call === 'getIndexedParameter' &&
      (pname === GL.TRANSFORM_FEEDBACK_BUFFER_START || pname === GL.TRANSFORM_FEEDBACK_BUFFER_SIZE) &&
      values[0] === 0 &&
      mesa.getIndexedParameter(GL.TRANSFORM_FEEDBACK_BUFFER_BINDING, index) === 0,
  },
  {
    reason: 'bindBufferRange refuses a negative offset, and ignores the range with buffer 0 (6.1.1); Mesa does neither',
    applies({ call, args: [, , buffer, offset], values: [ours, theirs] }) {
      if (call !== 'bindBufferRange') return false;
      if ((buffer as Handle).names[0] === 0) return ours === GL.NO_ERROR && theirs === GL.INVALID_VALUE;
      return (offset as number) < 0 && ours === GL.INVALID_VALUE && theirs === GL.NO_ERROR;
    },
    repair: ({ args: [target, index, buffer] }, pair) => pair.call('bindBufferBase', target, index, buffer),
  },
  {
    reason:
      'Deleting a buffer empties only its own bindings (6.1); Mesa 22 also empties the general one of an indexed target',
    applies: ({ kind, call, values: [ours, theirs] }, { justDeleted }) =>
      kind === 'value' &&
      call === 'getParameter' &&
      theirs === 0 &&
      justDeleted.length > 0 &&
      justDeleted.every(({ names }) => names[0] !== ours),
    repair({ args: [pname] }, { anygl }) {
      anygl.bindBuffer(constant(INDEXED_NAMES.find((name) => constant(`${name}_BINDING`) === pname)!), 0);
    },
  },
];

export function explain(difference: Difference, pair: Pair): string | undefined {
  const known = KNOWN.find(({ applies }) => applies(difference, pair));
  known?.repair?.(difference, pair);
  return known?.reason;
}
