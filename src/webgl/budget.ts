/**
 * As a browser does, this takes memory back from the WebGL contexts that have been unused the longest. Collection cannot
 * be relied on: libraries keep hold of contexts, and nothing is collected in a loop that awaits only promises.
 */
import type { Context } from '../gl/context';
import { wholeFromEnvironment } from '../gl/options';
import { isOutOfMemory } from '../gl/record-error';
import { machineMemory } from '../platform/machine';
import { oncePerThread } from '../platform/realm';

const MEGABYTE = 2 ** 20;
const MOST_MEGABYTES = 1024;
/** Stands for what a context holds besides buffers and textures: its state, its programs and their code. */
const CONTEXT_BYTES = MEGABYTE;
/** This many of the most recently used are never taken for the budget's sake. */
const PROTECTED = 16;

/** What the budget knows of a context. It must not refer to the context, which may then be collected. */
interface Holder {
  readonly isInHeap: boolean;
  bytes(): number;
  /** For a context that has been collected, and whose finaliser has yet to run. */
  free(): void;
}

export const budgetState = oncePerThread('WebGL budget', () => ({ uses: 0, claims: new Set<Claim>() }));

const collected = new FinalizationRegistry<Claim>((claim) => claim.end());

/** One working context's place in the budget. */
export class Claim {
  usedAt = ++budgetState.uses;
  /** Pictures that are being awaited. A context that has one is in use, however long ago its last call was. */
  waiters = 0;
  readonly holder: Holder;
  private readonly ticket: WeakRef<Ticket>;

  /** The context keeps the ticket, which is how the claim reaches it. */
  constructor(gl: Context, ticket: Ticket) {
    this.holder = holderOf(gl);
    this.ticket = new WeakRef(ticket);
    budgetState.claims.add(this);
    collected.register(ticket, this, this);
  }

  end(): void {
    budgetState.claims.delete(this);
    collected.unregister(this);
    // A weak reference holds on until the event loop turns, so it must not lead to a context that has ended.
    const ticket = this.ticket.deref();
    if (ticket) ticket.evict = null;
  }

  evict(reason: string): void {
    const evict = this.ticket.deref()?.evict;
    this.end();
    if (evict) evict(reason);
    else this.holder.free();
  }
}

export interface Ticket {
  evict: ((reason: string) => void) | null;
}

function budgetMegabytes(): number {
  const usual = Math.min(MOST_MEGABYTES, Math.floor(machineMemory() / 4 / MEGABYTE));
  return wholeFromEnvironment('ANYGL_WEBGL_BUDGET', 2 ** 20) ?? usual;
}

const oldestFirst = (): Claim[] => [...budgetState.claims].sort((a, b) => a.usedAt - b.usedAt);
const bytesOf = (claims: Claim[]): number => claims.reduce((sum, { holder }) => sum + holder.bytes(), 0);

const ADVICE = 'Dispose of each canvas when you are done with it';

export function keepWithinBudget(): void {
  if (budgetState.claims.size <= PROTECTED) return;
  const megabytes = budgetMegabytes();
  let excess = bytesOf([...budgetState.claims]) - megabytes * MEGABYTE;
  if (excess <= 0) return;
  const cause = `it was the least recently used when WebGL contexts passed their budget of ${megabytes} MB`;
  for (const claim of oldestFirst().slice(0, -PROTECTED)) {
    if (excess <= 0) return;
    if (claim.waiters > 0) continue;
    excess -= claim.holder.bytes();
    claim.evict(`${cause}. ${ADVICE}, or raise ANYGL_WEBGL_BUDGET`);
  }
}

/** For when memory has run out. Takes one other context, unless taking them all would not give `missingBytes`. */
function evictFor(needy: Claim | null, missingBytes: number): boolean {
  const others = oldestFirst().filter((claim) => claim !== needy && claim.waiters === 0 && claim.holder.isInHeap);
  if (others.length === 0 || bytesOf(others) < missingBytes) return false;
  others[0].evict(`it was the least recently used when memory ran out. ${ADVICE}`);
  return true;
}

/**
 * Runs `action`, which has just thrown, again for as long as it lacks memory that other contexts can give up. Nothing is
 * taken for a job of `wholeBytes` that could never fit.
 */
export function retryWithRoom<Result>(
  needy: Claim | null,
  thrown: unknown,
  action: () => Result,
  wholeBytes = 0,
): Result {
  for (;;) {
    const shortage = isOutOfMemory(thrown) ? thrown.shortage : undefined;
    if (!shortage || wholeBytes > shortage.capacity || !evictFor(needy, shortage.missing)) throw thrown;
    try {
      return action();
    } catch (error) {
      thrown = error;
    }
  }
}

export function withRoom<Result>(needy: Claim | null, action: () => Result, wholeBytes = 0): Result {
  try {
    return action();
  } catch (thrown) {
    return retryWithRoom(needy, thrown, action, wholeBytes);
  }
}

/** Closes over nothing that leads back to the context. */
function holderOf({ device, options, framebuffers: { drawingBuffer } }: Context): Holder {
  return {
    isInHeap: options.device === 'software',
    bytes: () => CONTEXT_BYTES + (device.heapBytes || drawingBuffer.bytes),
    free: () => device.destroy(),
  };
}
