/** The integer expressions of `#if` and `#line`. */
import { integerValue } from '../parse/literals';
import { BINARY_PRECEDENCE } from '../parse/operators';
import { SHADER_LIMITS } from '../shader-limits';
import { fail } from '../source';
import type { Token } from './scanner';

function apply(operator: string, a: number, b: number): number | boolean {
  switch (operator) {
    case '||':
      return a !== 0 || b !== 0;
    case '&&':
      return a !== 0 && b !== 0;
    case '|':
      return a | b;
    case '^':
      return a ^ b;
    case '&':
      return a & b;
    case '==':
      return a === b;
    case '!=':
      return a !== b;
    case '<':
      return a < b;
    case '>':
      return a > b;
    case '<=':
      return a <= b;
    case '>=':
      return a >= b;
    case '<<':
      return a << b;
    case '>>':
      return a >> b;
    case '+':
      return (a + b) | 0;
    case '-':
      return (a - b) | 0;
    case '*':
      return Math.imul(a, b);
    case '/':
      return (a / b) | 0;
    default:
      return (a % b) | 0;
  }
}

/** Reads expressions from an expanded line, whose last token is its line end. */
export class ConditionReader {
  private index = 0;
  private depth = 0;

  /** In GLSL ES a name that is not a macro is an error; on the desktop it is 0. */
  constructor(
    private readonly tokens: readonly Token[],
    private readonly es: boolean,
  ) {}

  get atEnd(): boolean {
    return this.index === this.tokens.length - 1;
  }

  expectEnd(): void {
    const token = this.tokens[this.index];
    if (!this.atEnd) fail(token.at, `expected the end of the line, found ${token.describe()}`);
  }

  /** `live` is false in an operand that `&&` or `||` does not evaluate. */
  expression(live = true, lowest = 1): number {
    let left = this.operand(live);
    for (;;) {
      const { text, at } = this.tokens[this.index];
      const precedence = BINARY_PRECEDENCE.get(text);
      if (precedence === undefined || precedence < lowest || text === '^^') return left;
      this.index++;
      const decided = text === '&&' ? left === 0 : text === '||' && left !== 0;
      const right = this.expression(live && !decided, precedence + 1);
      if (live && right === 0 && (text === '/' || text === '%')) fail(at, 'division by zero in a directive');
      left = Number(apply(text, left, right));
    }
  }

  private operand(live: boolean): number {
    const token = this.tokens[this.index++];
    if (token.kind === 'number') {
      const digits = /^(0[xX][\da-fA-F]+|0[0-7]*|[1-9]\d*)[uU]?$/.exec(token.text)?.[1];
      if (digits === undefined) fail(token.at, `a directive needs an integer, not ${token.describe()}`);
      const value = integerValue(digits);
      if (value >= 2 ** 32) fail(token.at, `${token.describe()} does not fit in 32 bits`);
      return value;
    }
    if (token.kind === 'name') {
      if (this.es && live) fail(token.at, `'${token.text}' is not a macro, and GLSL ES does not take that for 0`);
      return 0;
    }
    if (++this.depth > SHADER_LIMITS.nesting) {
      fail(token.at, `this condition nests deeper than the limit of ${SHADER_LIMITS.nesting}`);
    }
    const value = this.prefixed(token, live);
    this.depth--;
    return value;
  }

  private prefixed(token: Token, live: boolean): number {
    switch (token.text) {
      case '+':
        return this.operand(live);
      case '-':
        return -this.operand(live) | 0;
      case '~':
        return ~this.operand(live);
      case '!':
        return Number(this.operand(live) === 0);
      case '(': {
        const value = this.expression(live);
        const close = this.tokens[this.index++];
        if (close.text !== ')') fail(close.at, `expected ')', found ${close.describe()}`);
        return value;
      }
      default:
        return fail(token.at, `expected an integer expression, found ${token.describe()}`);
    }
  }
}
