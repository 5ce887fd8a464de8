import { fold } from './fold';
import type { Body, Load, Region, Store, Value, Variable } from './ir';
import { walk } from './walk';

/** Bits are undefined where they are not constant. */
export interface LoopEntry {
  variableOf(access: Load | Store): Variable;
  bitsOfVariable(variable: Variable): number | undefined;
  bitsOfOuterValue(value: Value): number | undefined;
}

/** Runs a loop on constants alone. Gives the number of times that its body is entered, or null past `limit`. */
export function tripCount(loop: Region, entry: LoopEntry, limit: number): number | null {
  const variables = new Map<Variable, number | undefined>();
  const values = new Map<Value, number | undefined>();
  const bitsOf = (value: Value): number | undefined =>
    values.has(value) ? values.get(value) : entry.bitsOfOuterValue(value);

  /** Says whether an exit is sure to be taken. */
  const run = (body: Body): boolean => {
    for (const node of body) {
      if (node.kind === 'exit') return true;
      if (node.kind === 'operation') {
        const operands = node.operands.map(bitsOf);
        values.set(node, operands.every((bits) => bits !== undefined) ? fold(node.operator, operands) : undefined);
      } else if (node.kind === 'load') {
        const variable = entry.variableOf(node);
        values.set(node, variables.has(variable) ? variables.get(variable) : entry.bitsOfVariable(variable));
      } else if (node.kind === 'store') variables.set(entry.variableOf(node), bitsOf(node.value));
      else if ('type' in node) values.set(node, undefined);
      else if (node.kind === 'if' && bitsOf(node.condition) !== undefined) {
        if (run(bitsOf(node.condition) ? node.whenTrue : node.whenFalse)) return true;
      } else {
        walk([node], (inner) => {
          if (inner.kind === 'store') variables.set(entry.variableOf(inner), undefined);
        });
      }
    }
    return false;
  };

  for (let trips = 1; trips <= limit; trips++) if (run(loop.body)) return trips;
  return null;
}
