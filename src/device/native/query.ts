import * as GL from '../../constants.generated';
import type { DeviceBuffer, DeviceQuery, QueryKind, QueryResultRequest } from '../resources';
import { nameOf } from './buffer';
import type { Driver } from './driver';
import { deleteName, integerFrom } from './functions';

/** Primitives written are counted by `NativeFeedback`, not by the driver. */
const TARGETS: Record<QueryKind, number | null> = {
  samples: GL.SAMPLES_PASSED,
  'any-samples': GL.ANY_SAMPLES_PASSED,
  primitives: GL.PRIMITIVES_GENERATED,
  'primitives-written': null,
  time: GL.TIME_ELAPSED,
  timestamp: GL.TIMESTAMP,
};

const PARAMETERS = {
  result: GL.QUERY_RESULT,
  'result-if-available': GL.QUERY_RESULT_NO_WAIT,
  available: GL.QUERY_RESULT_AVAILABLE,
};

const WRITERS = {
  int32: 'getQueryBufferObjectiv',
  uint32: 'getQueryBufferObjectuiv',
  int64: 'getQueryBufferObjecti64v',
  uint64: 'getQueryBufferObjectui64v',
} as const;

const answer = new BigUint64Array(1);
const isReady = new Uint32Array(1);

/** The context that a query belongs to. */
export interface QueryHost {
  readonly activeQueries: Set<NativeQuery>;
  /** Makes it the one whose queries are running. */
  takeTurn(): void;
}

/** It runs only during its context's turns, with one of the driver's queries for each turn. */
export class NativeQuery implements DeviceQuery {
  /** The part of the result that the driver does not hold. */
  counted = 0;
  private readonly target: number | null;
  private readonly names: number[] = [];
  private used = 0;

  constructor(
    private readonly driver: Driver,
    private readonly host: QueryHost,
    readonly kind: QueryKind,
  ) {
    this.target = TARGETS[kind];
  }

  begin(): void {
    this.host.takeTurn();
    this.host.activeQueries.add(this);
    this.used = this.counted = 0;
    this.resume();
  }

  end(): void {
    this.host.takeTurn();
    if (this.kind === 'timestamp') {
      this.used = 0;
      this.driver.gl.queryCounter(this.nextName(), GL.TIMESTAMP);
    } else if (this.host.activeQueries.delete(this)) {
      this.suspend();
    }
  }

  suspend(): void {
    if (this.target !== null) this.driver.gl.endQuery(this.target);
  }

  resume(): void {
    if (this.target !== null) this.driver.gl.beginQuery(this.target, this.nextName());
  }

  private nextName(): number {
    return (this.names[this.used++] ??= integerFrom((into) => this.driver.gl.genQueries(1, into)));
  }

  private resultOf(turn: number): number {
    answer[0] = 0n;
    this.driver.enter().getQueryObjectui64v(this.names[turn], GL.QUERY_RESULT, answer);
    return Number(answer[0]);
  }

  /** After a reset, only this getter still answers, and with TRUE (OpenGL 4.6, section 2.3.2). */
  available(): boolean {
    const { driver } = this;
    if (this.used === 0 || driver.lostReason !== null) return true;
    isReady[0] = 0;
    driver.enter().getQueryObjectuiv(this.names[this.used - 1], GL.QUERY_RESULT_AVAILABLE, isReady);
    driver.checkHealth();
    return isReady[0] !== 0 || driver.lostReason !== null;
  }

  result(): number {
    if (this.driver.lostReason !== null) return 0;
    let total = this.counted;
    for (let turn = 0; turn < this.used; turn++) total += this.resultOf(turn);
    this.driver.checkHealth();
    return this.kind === 'any-samples' ? Math.min(total, 1) : total;
  }

  writeResult({ value, type }: QueryResultRequest, buffer: DeviceBuffer, offset: number): void {
    if (this.used === 1)
      return this.driver.enter()[WRITERS[type]](this.names[0], nameOf(buffer), PARAMETERS[value], offset);
    const result = value === 'available' ? 1 : this.result();
    if (type.endsWith('64')) buffer.write(offset, BigUint64Array.of(BigInt(result)));
    else buffer.write(offset, Uint32Array.of(Math.min(result, type === 'int32' ? 2 ** 31 - 1 : 2 ** 32 - 1)));
  }

  destroy(): void {
    if (this.driver.closed) return;
    if (this.host.activeQueries.has(this)) this.end();
    const gl = this.driver.enter();
    for (const name of this.names.splice(0)) deleteName(gl.deleteQueries, name);
    this.used = 0;
  }
}
