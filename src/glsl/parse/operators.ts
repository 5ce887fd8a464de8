export type LogicalOperator = '&&' | '||';
export type ComparisonOperator = '==' | '!=' | '<' | '>' | '<=' | '>=';
export type ArithmeticOperator = '+' | '-' | '*' | '/' | '%' | '<<' | '>>' | '&' | '|' | '^';
export type BinaryOperator = ArithmeticOperator | ComparisonOperator | '^^';
export type UnaryOperator = '+' | '-' | '!' | '~';

const LOOSEST_FIRST = ['||', '^^', '&&', '|', '^', '&', '== !=', '< > <= >=', '<< >>', '+ -', '* / %'];

/** From 1; higher binds tighter. */
export const BINARY_PRECEDENCE: ReadonlyMap<string, number> = new Map(
  LOOSEST_FIRST.flatMap((level, i) => level.split(' ').map((operator) => [operator, i + 1] as const)),
);

export const ASSIGNMENT_OPERATORS: ReadonlySet<string> = new Set('= += -= *= /= %= <<= >>= &= |= ^='.split(' '));
