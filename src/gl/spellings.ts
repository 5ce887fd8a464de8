/** Many commands differ only in a suffix. A pattern names them together: `uniform{1,2}f` is `uniform1f` and `uniform2f`. */

type Choices<List extends string> = List extends `${infer First},${infer Rest}` ? First | Choices<Rest> : List;

export type Spellings<Pattern extends string> = Pattern extends `${infer Before}{${infer List}}${infer After}`
  ? Spellings<`${Before}${Choices<List>}${After}`>
  : Pattern;

function expand(pattern: string): string[] {
  const [braces, choices] = /\{(.*?)\}/.exec(pattern) ?? [];
  return braces ? choices.split(',').flatMap((choice) => expand(pattern.replace(braces, choice))) : [pattern];
}

/** Takes patterns with white space between them. */
export const spellingsOf = (patterns: string): string[] => patterns.split(/\s+/).flatMap(expand);

/** An object that holds the value under each of the pattern's names. */
export function named<Pattern extends string, Value>(
  pattern: Pattern,
  value: Value,
): Record<Spellings<Pattern>, Value> {
  return Object.fromEntries(expand(pattern).map((name) => [name, value])) as Record<Spellings<Pattern>, Value>;
}
