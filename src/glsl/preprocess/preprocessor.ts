/** Runs the directives, and gives the parser its tokens. */
import { availableExtensions, LEFT_OUT_EXTENSIONS } from '../extensions';
import type { Language } from '../language';
import type { CompileOptions } from '../shader';
import { fail, type Source } from '../source';
import { ConditionReader } from './condition';
import { Macros } from './macros';
import { Scanner, type Token } from './scanner';
import { declaredLanguage, defaultLanguage } from './version';

export interface Preprocessed {
  readonly language: Language;
  /** The last is an `end`. */
  readonly tokens: Token[];
}

export function preprocess(source: Source, options: CompileOptions): Preprocessed {
  let scanner = new Scanner(source.text);
  let first = scanner.next();
  while (first.kind === 'newline') first = scanner.next();
  let language: Language;
  if (first.text === '#' && scanner.next().text === 'version') {
    language = declaredLanguage(options, scanner.restOfLine());
    if (language.webgl && !language.es100 && source.locate(first.at).line > 1) {
      fail(first.at, `in ${language.name}, #version must be on the first line: remove the lines before it`);
    }
  } else {
    language = defaultLanguage(options);
    scanner = new Scanner(source.text);
  }
  return { language, tokens: new Preprocessor(source, language, scanner).run() };
}

/** An `#if` whose `#endif` has not come yet. */
interface Conditional {
  readonly at: number;
  active: boolean;
  /** No later branch may run: one has, or the whole conditional is being skipped. */
  decided: boolean;
  sawElse: boolean;
}

function expectLineEnd(line: readonly Token[], index: number): void {
  if (index < line.length - 1) fail(line[index].at, `expected the end of the line, found ${line[index].describe()}`);
}

class Preprocessor {
  private readonly macros: Macros;
  private readonly available: readonly string[];
  private readonly conditionals: Conditional[] = [];
  private readonly output: Token[] = [];
  private atLineStart = true;
  private openBraces = 0;

  constructor(
    private readonly source: Source,
    private readonly language: Language,
    private readonly scanner: Scanner,
  ) {
    const { version, es } = language;
    if (es) scanner.longestToken = language.options.api === 'webgl1' ? 256 : 1024;
    const macros = (this.macros = new Macros(source, language, () => this.readSource()));
    this.available = availableExtensions(language.options, version, es);
    for (const name of this.available) macros.predefine(name, 1);
    macros.predefine('__VERSION__', version);
    if (es) macros.predefine('GL_ES', 1);
    if (es || version >= 130) macros.predefine('GL_FRAGMENT_PRECISION_HIGH', 1);
    if (!es && version >= 150)
      macros.predefine(language.compatibility ? 'GL_compatibility_profile' : 'GL_core_profile', 1);
  }

  run(): Token[] {
    for (;;) {
      const token = this.macros.next();
      this.output.push(token);
      if (token.text === '{') this.openBraces++;
      else if (token.text === '}') this.openBraces--;
      if (token.kind === 'end') break;
    }
    if (this.conditionals.length > 0) fail(this.conditionals.at(-1)!.at, 'this conditional has no #endif');
    return this.output;
  }

  private get skipping(): boolean {
    return this.conditionals.at(-1)?.active === false;
  }

  private readSource(): Token {
    for (;;) {
      const token = this.scanner.next();
      if (token.kind === 'newline') {
        this.atLineStart = true;
      } else if (this.atLineStart && (token.text === '#' || token.text === '##')) {
        this.directive(token);
        if (this.skipping) this.scanner.skipToDirective();
      } else {
        this.atLineStart = false;
        return token;
      }
    }
  }

  private directive(hash: Token): void {
    const name = hash.text === '#' ? this.scanner.next() : hash;
    if (name.kind === 'newline' || name.kind === 'end') return;
    switch (name.text) {
      case 'if':
      case 'ifdef':
      case 'ifndef':
        return this.open(name);
      case 'elif':
      case 'else':
      case 'endif':
        return this.continueConditional(name);
    }
    if (this.skipping) return this.scanner.skipLine();
    const line = this.scanner.restOfLine();
    switch (name.text) {
      case 'define':
        return this.macros.define(line);
      case 'undef':
        this.macros.undefine(line[0]);
        return expectLineEnd(line, 1);
      case 'extension':
        return this.extension(name, line);
      case 'line':
        return this.line(line);
      case 'pragma':
        return this.pragma(name, line);
      case 'error':
        return fail(hash.at, `#error ${this.source.text.slice(line[0].at, line.at(-1)!.at).slice(0, 1024)}`);
      case 'version':
        return fail(hash.at, '#version must come first in a shader, and only once');
      default:
        return fail(name.at, `${name.describe()} is not a directive of GLSL`);
    }
  }

  private open(directive: Token): void {
    const { skipping } = this;
    if (skipping) this.scanner.skipLine();
    const active = !skipping && this.test(directive.text, this.scanner.restOfLine());
    this.conditionals.push({ at: directive.at, active, decided: active || skipping, sawElse: false });
  }

  private continueConditional({ text, at }: Token): void {
    const conditional = this.conditionals.at(-1);
    if (!conditional) fail(at, `#${text} has no #if`);
    const line = this.scanner.restOfLine();
    if (text !== 'elif' && this.conditionals.at(-2)?.active !== false) expectLineEnd(line, 0);
    if (text === 'endif') {
      this.conditionals.pop();
      return;
    }
    if (conditional.sawElse) fail(at, `#${text} comes after #else`);
    conditional.sawElse = text === 'else';
    conditional.active = !conditional.decided && (text === 'else' || this.test(text, line));
    conditional.decided ||= conditional.active;
  }

  private test(directive: string, line: readonly Token[]): boolean {
    if (directive === 'ifdef' || directive === 'ifndef') {
      if (line[0].kind !== 'name') fail(line[0].at, `#${directive} needs the name of a macro`);
      expectLineEnd(line, 1);
      return this.macros.has(line[0].text) === (directive === 'ifdef');
    }
    const reader = new ConditionReader(this.macros.expandLine(line, true), this.language.es);
    const value = reader.expression();
    reader.expectEnd();
    return value !== 0;
  }

  private line(line: readonly Token[]): void {
    const end = line.at(-1)!.at;
    const reader = new ConditionReader(this.macros.expandLine(line, false), true);
    const number = reader.expression();
    const file = reader.atEnd ? this.source.locate(end).file : reader.expression();
    reader.expectEnd();
    const numbersItself = !this.language.es && this.language.version < 330;
    this.source.renumber(end, numbersItself ? number + 1 : number, file);
  }

  private pragma(directive: Token, line: readonly Token[]): void {
    const { language } = this;
    const words = line
      .slice(0, -1)
      .map((token) => token.text)
      .join(' ');
    if (/^(debug|optimize) \( (on|off) \)$/.test(words) && this.openBraces > 0 && !language.webgl) {
      fail(directive.at, `#pragma ${line[0].text} can stand only outside functions`);
    }
    if (words !== 'STDGL invariant ( all )') return;
    if (language.stage === 'fragment' && language.es && !language.es100) {
      fail(directive.at, `#pragma STDGL invariant(all) cannot stand in a ${language.name} fragment shader`);
    }
    language.allInvariant = true;
  }

  private extension(directive: Token, line: readonly Token[]): void {
    const { language } = this;
    if (line.length !== 4 || line[0].kind !== 'name' || line[1].text !== ':') {
      fail(directive.at, "expected '#extension name : behaviour'");
    }
    const [{ text: name, at }, , behaviour] = line;
    if (!['require', 'enable', 'warn', 'disable'].includes(behaviour.text)) {
      fail(behaviour.at, `expected require, enable, warn or disable, found ${behaviour.describe()}`);
    }
    if (this.output.length > 0) {
      const message = '#extension must come before everything but other directives';
      if (language.webgl && language.es100) this.source.warn(directive.at, message);
      else fail(directive.at, message);
    }
    if (name === 'all' && (behaviour.text === 'require' || behaviour.text === 'enable')) {
      fail(behaviour.at, "'all' can only be given 'warn' or 'disable'");
    }
    if (name !== 'all' && !this.available.includes(name)) {
      const message = Object.hasOwn(LEFT_OUT_EXTENSIONS, name)
        ? `${name} is not supported: anygl leaves out ${LEFT_OUT_EXTENSIONS[name]}`
        : `${name} is not supported in ${language.name}${language.webgl ? ', or getExtension has not enabled it' : ''}`;
      if (behaviour.text === 'require') fail(at, message);
      if (behaviour.text !== 'disable') this.source.warn(at, message);
      return;
    }
    for (const each of name === 'all' ? this.available : [name]) {
      if (behaviour.text !== 'disable') language.extensions.add(each);
      else language.extensions.delete(each);
    }
  }
}
