/** Bits of `Context.detours`: reasons why a call cannot go straight to its command. All are tested at once. */
export const Detour = {
  /** The context has been lost or destroyed. */
  LOST: 1,
  /** `Context.observer` is set. */
  OBSERVED: 2,
  /** Between `newList` and `endList`. */
  COMPILING: 4,
  /** Between `begin` and `end`. */
  IN_PRIMITIVE: 8,
  /** Vertices from `begin` and `end` are waiting to be merged with more. */
  HOLDING_VERTICES: 16,
  /** The context has a timeout. This concerns only the calls that may wait. */
  TIMED: 32,
} as const;

/** Stands round each public call. `run` makes the call, in the context's error mode, and gives its result. */
export type Observer = (call: string, args: readonly unknown[], run: () => unknown) => unknown;
