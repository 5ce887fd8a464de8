/** The parser's place in the tokens. */
import type { Language } from '../language';
import type { Token } from '../preprocess/scanner';
import { SHADER_LIMITS } from '../shader-limits';
import { fail } from '../source';
import { explainWord, keywords, kindOfWord } from './keywords';

export class Cursor {
  token: Token;
  private index = 0;
  private depth = 0;

  constructor(
    private readonly tokens: readonly Token[],
    readonly language: Language,
  ) {
    const table = keywords();

    for (const token of tokens) {
      const keyword = token.kind === 'name' && table.get(token.text);
      if (keyword) token.kind = kindOfWord(token.text, keyword, language);
    }
    this.token = tokens[0];
  }

  peek(ahead: number): Token {
    return this.tokens[Math.min(this.index + ahead, this.tokens.length - 1)];
  }

  /** The first token from `ahead` on that is outside square brackets. */
  peekPastBrackets(ahead: number): Token {
    for (let open = 0; ; ahead++) {
      const token = this.peek(ahead);
      if (token.text === '[') open++;
      else if (open === 0 || token.kind === 'end') return token;
      else if (token.text === ']') open--;
    }
  }

  take(): Token {
    const { token } = this;
    if (token.kind !== 'end') this.token = this.tokens[++this.index];
    return token;
  }

  sees(text: string): boolean {
    return this.token.text === text;
  }

  accept(text: string): boolean {
    if (this.token.text !== text) return false;
    this.take();
    return true;
  }

  expect(text: string): void {
    if (!this.accept(text)) this.unexpected(`'${text}'`);
  }

  name(): Token {
    return this.token.kind === 'name' ? this.take() : this.unexpected('a name');
  }

  unexpected(wanted: string): never {
    const { token, language } = this;
    if (token.kind === 'stray') fail(token.at, token.explainStray());
    if (token.kind === 'reserved') fail(token.at, explainWord(token.text, language));
    // A keyword of a later version reads as a name, and the parser stumbles just after it.
    for (const { kind, text, at } of this.tokens.slice(Math.max(this.index - 2, 0), this.index + 1)) {
      const later = kind === 'name' && keywords().get(text);
      if (later && later.kind !== 'type' && !language.has(later.usable)) fail(at, explainWord(text, language));
    }
    const previous = this.tokens[this.index - 1];
    const at = wanted === "';'" ? Math.min(previous.at + previous.text.length, token.at) : token.at;
    fail(at, `expected ${wanted}, found ${token.describe()}`);
  }

  /** Every recursive rule calls this, and `leave` when it is done. */
  enter(): void {
    if (++this.depth > SHADER_LIMITS.nesting) {
      fail(this.token.at, `this code nests deeper than the limit of ${SHADER_LIMITS.nesting}`);
    }
  }

  leave<Result>(result: Result): Result {
    this.depth--;
    return result;
  }
}
