import * as GL from '../../constants.generated';
import { checkCount } from '../../gl/arguments';
import { multiDrawArraysInstanced, multiDrawElementsInstanced } from '../../gl/draw/multi';
import { invalidOperation } from '../../gl/errors';
import { display } from '../../platform/display';
import { LOST_ON_REQUEST } from '../canvas-picture';
import { alsoWhenLost, type Implementations } from '../facade';
import { toList, toLong } from '../idl';
import type { Session } from '../session';

function refuseWhileLost({ errorsWhileLost }: Session): void {
  if (!errorsWhileLost.includes(GL.INVALID_OPERATION)) errorsWhileLost.push(GL.INVALID_OPERATION);
}

function loseOnRequest(session: Session): void {
  display()?.close(session.host.canvas);
  session.lose(LOST_ON_REQUEST);
}

export const loseContext = {
  loseContext: alsoWhenLost(loseOnRequest, refuseWhileLost),
  restoreContext: alsoWhenLost(
    (_session: Session) => invalidOperation('the context is not lost'),
    (session) => void (session.restore() || refuseWhileLost(session)),
  ),
};

/** One entry for each draw. */
function entries(value: unknown, offset: number, drawcount: number): Int32Array {
  const list = toList(value);
  const start = toLong(offset);
  const count = drawcount | 0;
  checkCount(count, 'the number of draws');
  if (start < 0 || start + count > list.length) {
    invalidOperation(`${count} draws from offset ${start} run past a list of ${list.length}`);
  }
  return list instanceof Int32Array
    ? list.subarray(start, start + count)
    : Int32Array.from({ length: count }, (_, index) => list[start + index]);
}

export const multiDraw = {
  multiDrawArraysWEBGL: ({ glToDraw: gl }, mode, firsts, firstsAt, counts, countsAt, draws) =>
    multiDrawArraysInstanced(gl, mode >>> 0, entries(firsts, firstsAt, draws), entries(counts, countsAt, draws), null),
  multiDrawArraysInstancedWEBGL: (
    { glToDraw: gl },
    mode,
    firsts,
    firstsAt,
    counts,
    countsAt,
    instances,
    instancesAt,
    draws,
  ) =>
    multiDrawArraysInstanced(
      gl,
      mode >>> 0,
      entries(firsts, firstsAt, draws),
      entries(counts, countsAt, draws),
      entries(instances, instancesAt, draws),
    ),
  multiDrawElementsWEBGL: ({ glToDraw: gl }, mode, counts, countsAt, type, offsets, offsetsAt, draws) =>
    multiDrawElementsInstanced(
      gl,
      mode >>> 0,
      entries(counts, countsAt, draws),
      type >>> 0,
      entries(offsets, offsetsAt, draws),
      null,
    ),
  multiDrawElementsInstancedWEBGL: (
    { glToDraw: gl },
    mode,
    counts,
    countsAt,
    type,
    offsets,
    offsetsAt,
    instances,
    instancesAt,
    draws,
  ) =>
    multiDrawElementsInstanced(
      gl,
      mode >>> 0,
      entries(counts, countsAt, draws),
      type >>> 0,
      entries(offsets, offsetsAt, draws),
      entries(instances, instancesAt, draws),
    ),
} satisfies Implementations<WEBGL_multi_draw>;
