/** Macro definition and expansion, by C++'s rules. */
import type { Language } from '../language';
import { SHADER_LIMITS } from '../shader-limits';
import { fail, type Source } from '../source';
import { Scanner, Token } from './scanner';

interface Macro {
  /** Each parameter's position by its name; null for a macro without brackets. */
  readonly parameters: ReadonlyMap<string, number> | null;
  readonly body: readonly Token[];
  readonly predefined: boolean;
  expanding: boolean;
}

function sameDefinition(a: Macro, b: Macro): boolean {
  const names = (macro: Macro): string | null => macro.parameters && [...macro.parameters.keys()].join();
  return (
    a.body.length === b.body.length &&
    a.parameters?.size === b.parameters?.size &&
    names(a) === names(b) &&
    a.body.every((token, i) => token.text === b.body[i].text && (i === 0 || token.spaced === b.body[i].spaced))
  );
}

function moved(token: Token, at: number): Token {
  const copy = new Token(token.kind, token.text, at, token.spaced);
  copy.painted = token.painted;
  return copy;
}

export class Macros {
  private readonly macros = new Map<string, Macro>();
  /** Tokens to read before more of the source, the next one last. */
  private readonly pending: Token[] = [];
  private readonly expanding: Macro[] = [];
  /** Where the outermost call that is being expanded ends, which is the `__LINE__` of all that it gives. */
  private callEnd = 0;
  private spent = 0;
  private depth = 0;

  /** `readSource` gives the next token that is not part of a directive. */
  constructor(
    private readonly source: Source,
    private readonly language: Language,
    private readonly readSource: () => Token,
  ) {
    this.predefine('__LINE__', 0);
    this.predefine('__FILE__', 0);
  }

  has(name: string): boolean {
    return this.macros.has(name);
  }

  predefine(name: string, value: number): void {
    const body = [new Token('number', `${value}`, 0, false)];
    this.macros.set(name, { parameters: null, body, predefined: true, expanding: false });
  }

  /** `line` is what follows `#define`, with its line end. */
  define(line: readonly Token[]): void {
    const name = this.checkName(line[0], 'define');
    let next = 1;
    let parameters: Map<string, number> | null = null;
    if (line[1].text === '(' && !line[1].spaced) {
      parameters = new Map();
      next = line[2].text === ')' ? 3 : 2;
      while (line[next - 1].text !== ')') {
        const parameter = line[next++];
        if (parameter.kind !== 'name') fail(parameter.at, `expected a parameter name, found ${parameter.describe()}`);
        if (parameters.has(parameter.text)) fail(parameter.at, `'${name}' has two parameters '${parameter.text}'`);
        parameters.set(parameter.text, parameters.size);
        const after = line[next++];
        if (after.text !== ',' && after.text !== ')') fail(after.at, `expected ',' or ')', found ${after.describe()}`);
      }
    }
    const body = line.slice(next, -1);
    for (const edge of [body[0], body.at(-1)]) {
      if (edge?.text === '##') fail(edge.at, "'##' cannot start or end a macro");
    }
    if (body.at(-1)?.text === '\\') fail(body.at(-1)!.at, body.at(-1)!.explainStray());
    const hash = body.find((token) => token.text === '#');
    if (hash) fail(hash.at, "GLSL has no '#' operator");
    const macro = { parameters, body, predefined: false, expanding: false };
    const earlier = this.macros.get(name);
    if (!earlier) this.macros.set(name, macro);
    else if (!sameDefinition(earlier, macro)) fail(line[0].at, `the macro '${name}' is already defined differently`);
  }

  undefine(name: Token): void {
    this.macros.delete(this.checkName(name, 'undefine'));
  }

  /** The next token with all macros expanded. In a condition, `defined` and its operand become a number. */
  next(inCondition = false): Token {
    for (;;) {
      const token = this.read();
      if (token.kind !== 'name' || token.painted) return token;
      if (inCondition && token.text === 'defined') return this.testDefined(token);
      const macro = this.macros.get(token.text);
      if (!macro) return token;
      if (macro.expanding) token.painted = true;
      if (token.painted || !this.expand(token, macro, inCondition)) return token;
    }
  }

  /** Expands tokens apart from what follows them. The last is a line end, which stays. */
  expandLine(tokens: readonly Token[], inCondition: boolean): Token[] {
    for (let i = tokens.length - 1; i >= 0; i--) this.pending.push(tokens[i]);
    const result: Token[] = [];
    do result.push(this.next(inCondition));
    while (result.at(-1) !== tokens.at(-1));
    return result;
  }

  private checkName({ kind, text, at }: Token, verb: 'define' | 'undefine'): string {
    if (kind !== 'name') fail(at, `expected the name of a macro to ${verb}`);
    if (text === 'defined') fail(at, `cannot ${verb} 'defined'`);
    if (text.startsWith('GL_')) fail(at, `cannot ${verb} '${text}': macro names that start with 'GL_' are reserved`);
    // Desktop GLSL only reserves these names, which by itself is no error (GLSL 4.60, 3.3).
    const isProtected = this.macros.get(text)?.predefined && (verb === 'define' || this.language.es);
    if (isProtected) fail(at, `cannot ${verb} the predefined macro '${text}'`);
    if (text.includes('__')) this.source.warn(at, `macro names that contain '__' are reserved`);
    return text;
  }

  private read(): Token {
    for (;;) {
      const token = this.pending.pop();
      if (!token) return this.readSource();
      if (token.kind !== 'endOfMacro') return token;
      this.expanding.pop()!.expanding = false;
    }
  }

  private spend(tokens: number, at: number): void {
    this.spent += tokens;
    if (this.spent > SHADER_LIMITS.expandedTokens) {
      fail(at, `macro expansion is past the limit of ${SHADER_LIMITS.expandedTokens} tokens`);
    }
  }

  private testDefined(operator: Token): Token {
    if (this.language.webgl && this.expanding.length > 0) fail(operator.at, "in WebGL, a macro cannot give 'defined'");
    let name = this.read();
    const bracketed = name.text === '(';
    if (bracketed) name = this.read();
    if (name.kind !== 'name') fail(name.at, `'defined' needs the name of a macro, not ${name.describe()}`);
    if (bracketed && this.read().text !== ')') fail(name.at, `expected ')' after 'defined(${name.text}'`);
    return new Token('number', this.has(name.text) ? '1' : '0', operator.at, true);
  }

  /** Puts the expansion in front of the input; false if the name of a macro with parameters stands alone. */
  private expand(name: Token, macro: Macro, inCondition: boolean): boolean {
    if (macro.predefined && (name.text === '__LINE__' || name.text === '__FILE__')) {
      const { line, file } = this.source.locate(this.expanding.length > 0 ? this.callEnd : name.at);
      this.pending.push(new Token('number', `${name.text === '__LINE__' ? line : file}`, name.at, true));
      return true;
    }
    let args: Token[][] = [];
    let end = name.at;
    if (macro.parameters) {
      const after = this.read();
      if (after.text !== '(') {
        this.pending.push(after);
        return false;
      }
      ({ args, end } = this.readArguments(name, macro.parameters.size));
    }
    const tokens = this.substitute(macro, args, name.at, inCondition);
    if (this.expanding.length === 0) this.callEnd = end;
    macro.expanding = true;
    this.expanding.push(macro);
    this.pending.push(new Token('endOfMacro', '', name.at, false));
    for (let i = tokens.length - 1; i >= 0; i--) this.pending.push(tokens[i]);
    return true;
  }

  private readArguments(name: Token, count: number): { args: Token[][]; end: number } {
    const args: Token[][] = [[]];
    let token: Token;
    for (let open = 0; ;) {
      token = this.read();
      if (token.kind === 'end' || token.kind === 'newline') fail(name.at, `this call of '${name.text}' has no ')'`);
      if (token.text === ')' && open-- === 0) break;
      if (token.text === '(') open++;
      if (token.kind === 'name' && this.macros.get(token.text)?.expanding) token.painted = true;
      if (token.text === ',' && open === 0) args.push([]);
      else args[args.length - 1].push(token);
      this.spend(1, name.at);
    }
    const given = count === 0 && args.length === 1 && args[0].length === 0 ? 0 : args.length;
    if (given !== count) fail(name.at, `the macro '${name.text}' takes ${count} arguments, not ${given}`);
    return { args, end: token.at };
  }

  private substitute({ body, parameters }: Macro, args: Token[][], at: number, inCondition: boolean): Token[] {
    const expanded: Token[][] = [];
    const result: Token[] = [];
    let leftIsEmpty = false;
    this.spend(body.length + 1, at);
    for (let i = 0; i < body.length; i++) {
      if (body[i].text === '##') continue;
      const pasted = i > 0 && body[i - 1].text === '##';
      const parameter = parameters?.get(body[i].text);
      let piece: Token[];
      if (parameter === undefined) {
        piece = [moved(body[i], at)];
      } else {
        const asWritten = pasted || body[i + 1]?.text === '##';
        piece = asWritten
          ? args[parameter]
          : (expanded[parameter] ??= this.expandArgument(args[parameter], at, inCondition));
        this.spend(piece.length, at);
        piece = piece.map((token) => moved(token, token.at));
      }
      if (pasted && !leftIsEmpty && piece.length > 0) piece[0] = this.paste(result.pop()!, piece[0], at);
      for (const token of piece) {
        result.push(token);
        this.spend(token.text.length >> 5, at);
      }
      leftIsEmpty = piece.length === 0 && (leftIsEmpty || !pasted);
    }
    return result;
  }

  private expandArgument(tokens: readonly Token[], at: number, inCondition: boolean): Token[] {
    if (++this.depth > SHADER_LIMITS.nesting) {
      fail(at, `macro calls nest deeper than the limit of ${SHADER_LIMITS.nesting}`);
    }
    const copies = tokens.map((token) => moved(token, token.at));
    const result = this.expandLine([...copies, new Token('newline', '\n', at, false)], inCondition);
    result.pop();
    this.depth--;
    return result;
  }

  private paste(left: Token, right: Token, at: number): Token {
    if (this.language.es) fail(at, `'##' is not part of ${this.language.name}`);
    const text = left.text + right.text;
    this.spend(text.length, at);
    if (text.length > SHADER_LIMITS.tokenLength)
      fail(at, `macro expansion makes a token longer than the limit of ${SHADER_LIMITS.tokenLength} characters`);
    const token = text === '/*' ? null : new Scanner(text).next();
    if (token?.text !== text) fail(at, `joining ${left.describe()} and ${right.describe()} gives no valid token`);
    return moved(token, at);
  }
}
