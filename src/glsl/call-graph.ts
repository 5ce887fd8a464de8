import type { UserFunction } from './tree';

export interface CallOrder {
  /** Every function that the roots reach, each after all that it calls. */
  readonly calleesFirst: readonly UserFunction[];
  /** A function that calls itself, directly or not. The order is then incomplete. */
  readonly recursive: UserFunction | null;
}

/** Keeps its own stack, since a chain of calls may be as long as the source. */
export function orderCalls(
  roots: readonly UserFunction[],
  definitionOf: (callee: UserFunction) => UserFunction,
): CallOrder {
  const calleesFirst: UserFunction[] = [];
  const finished = new Map<UserFunction, boolean>();
  const path: { caller: UserFunction; next: number }[] = [];
  const enter = (caller: UserFunction): void => {
    finished.set(caller, false);
    path.push({ caller, next: 0 });
  };
  for (const root of roots) {
    if (!finished.has(root)) enter(root);
    for (let top = path.at(-1); top; top = path.at(-1)) {
      if (top.next === top.caller.callees.length) {
        finished.set(top.caller, true);
        calleesFirst.push(path.pop()!.caller);
        continue;
      }
      const callee = definitionOf(top.caller.callees[top.next++]);
      if (finished.get(callee) === false) return { calleesFirst, recursive: callee };
      if (!finished.has(callee)) enter(callee);
    }
  }
  return { calleesFirst, recursive: null };
}
