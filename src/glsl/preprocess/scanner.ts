/** Splits source text into preprocessing tokens. */
import { SHADER_LIMITS } from '../shader-limits';
import { fail } from '../source';

/** The scanner gives every word as a `name`; the parser then marks the keywords of the shader's version. */
export type TokenKind =
  | 'name'
  | 'number'
  | 'punctuator'
  | 'stray'
  | 'newline'
  | 'end'
  | 'endOfMacro'
  | 'keyword'
  | 'qualifier'
  | 'type'
  | 'reserved';

export class Token {
  /** It named a macro while that macro was being expanded, and so is never expanded. */
  painted = false;

  /** `spaced`: white space or a comment comes before it. */
  constructor(
    public kind: TokenKind,
    readonly text: string,
    readonly at: number,
    readonly spaced: boolean,
  ) {}

  explainStray(): string {
    if (this.text === '\\') return "'\\' joins two lines only if nothing follows it, not even a space";
    const hint = this.text === '\0' || this.text === '\uFFFD' ? ': was a UTF-16 or binary file read as UTF-8?' : '';
    return `the character ${this.describe()} is allowed only in comments${hint}`;
  }

  /** For messages. */
  describe(): string {
    if (this.kind === 'end') return 'the end of the shader';
    if (this.kind === 'newline') return 'the end of the line';
    if (/^[ -~]+$/.test(this.text)) return `'${this.text.slice(0, 64)}'`;
    return `U+${this.text.codePointAt(0)!.toString(16).toUpperCase().padStart(4, '0')}`;
  }
}

const NEWLINE = 10;
const SPACE = 32;
const HASH = 35;
const STAR = 42;
const DOT = 46;
const SLASH = 47;

const WORD = /\w+/y;
const NUMBER = /0[xX]\w*|(?:[eE][-+]|[\w.])+/y;
const OPERATOR = /<<=?|>>=?|\+\+|--|&&|\|\||\^\^|##|[-+*/%<>=!&|^]=?|[#~?:.]/y;
const NEXT_LINE_OR_COMMENT = /\n|\/[/*]/g;

const isDigit = (code: number): boolean => code >= 48 && code <= 57;
const isLetter = (code: number): boolean => ((code | 32) >= 97 && (code | 32) <= 122) || code === 95;
const isBlank = (code: number): boolean => code === SPACE || code === 9 || code === 11 || code === 12;

export class Scanner {
  longestToken: number = SHADER_LIMITS.tokenLength;
  private position = 0;
  private tokens = 0;

  constructor(private readonly text: string) {}

  next(): Token {
    const spaced = this.skipBlanks();
    const { text, position } = this;
    if (position >= text.length) return new Token('end', '', text.length, spaced);
    const code = text.charCodeAt(position);
    if (code === NEWLINE) return new Token('newline', '\n', this.position++, spaced);
    if (++this.tokens > SHADER_LIMITS.sourceTokens)
      fail(position, `the shader is past the limit of ${SHADER_LIMITS.sourceTokens} tokens`);
    if (isLetter(code)) return this.match('name', WORD, spaced)!;
    switch (code) {
      case 40: // (
      case 41: // )
      case 44: // ,
      case 59: // ;
      case 91: // [
      case 93: // ]
      case 123: // {
      case 125: // }
        return new Token('punctuator', text[position], this.position++, spaced);
    }
    if (isDigit(code) || (code === DOT && isDigit(text.charCodeAt(position + 1)))) {
      return this.match('number', NUMBER, spaced)!;
    }
    const operator = this.match('punctuator', OPERATOR, spaced);
    if (operator) return operator;
    const character = String.fromCodePoint(text.codePointAt(position)!);
    this.position += character.length;
    return new Token('stray', character, position, spaced);
  }

  /** The tokens up to the end of the line, and last that line's `newline` or `end`. */
  restOfLine(): Token[] {
    const tokens: Token[] = [];
    for (;;) {
      const token = this.next();
      tokens.push(token);
      if (token.kind === 'newline' || token.kind === 'end') return tokens;
    }
  }

  /** From the start of a line, passes over all lines that are not directives, making no tokens. */
  skipToDirective(): void {
    for (;;) {
      this.skipBlanks();
      if (this.position >= this.text.length || this.text.charCodeAt(this.position) === HASH) return;
      this.skipLine();
    }
  }

  skipLine(): void {
    const { text } = this;
    for (;;) {
      NEXT_LINE_OR_COMMENT.lastIndex = this.position;
      const end = NEXT_LINE_OR_COMMENT.test(text) ? NEXT_LINE_OR_COMMENT.lastIndex : text.length + 1;
      if (end > text.length || text.charCodeAt(end - 1) === NEWLINE) {
        this.position = end;
        return;
      }
      this.position = end - 2;
      this.skipBlanks();
    }
  }

  private match(kind: TokenKind, pattern: RegExp, spaced: boolean): Token | null {
    const start = (pattern.lastIndex = this.position);
    if (!pattern.test(this.text)) return null;
    this.position = pattern.lastIndex;
    if (this.position - start > this.longestToken)
      fail(start, `this token is longer than the limit of ${this.longestToken} characters`);
    return new Token(kind, this.text.slice(start, this.position), start, spaced);
  }

  /** Passes over blanks and comments, and says whether there were any. */
  private skipBlanks(): boolean {
    const { text } = this;
    const start = this.position;
    let position = start;
    while (position < text.length) {
      const code = text.charCodeAt(position);
      if (isBlank(code)) {
        position++;
      } else if (code === SLASH && text.charCodeAt(position + 1) === SLASH) {
        const end = text.indexOf('\n', position);
        position = end < 0 ? text.length : end;
      } else if (code === SLASH && text.charCodeAt(position + 1) === STAR) {
        const end = text.indexOf('*/', position + 2);
        if (end < 0) fail(position, "this comment has no closing '*/'");
        position = end + 2;
      } else {
        break;
      }
    }
    this.position = position;
    return position > start;
  }
}
