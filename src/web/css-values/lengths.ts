/** CSS Values, 6 and 10: lengths and the arithmetic on them, in pixels. */

/** What relative units stand for. A function is asked only if its unit occurs. */
export interface Bases {
  percent(): number;
  em(): number;
  rem(): number;
  readonly viewport: { readonly innerWidth: number; readonly innerHeight: number };
}

const ABSOLUTE: Record<string, number> = {
  '': 1,
  px: 1,
  in: 96,
  cm: 96 / 2.54,
  mm: 9.6 / 2.54,
  q: 2.4 / 2.54,
  pt: 4 / 3,
  pc: 16,
};

function unitSize(unit: string, bases: Bases): number {
  if (Object.hasOwn(ABSOLUTE, unit)) return ABSOLUTE[unit];
  if (unit === '%') return bases.percent() / 100;
  if (unit === 'em' || unit === 'rem') return bases[unit]();
  if (unit === 'ex' || unit === 'ch') return bases.em() / 2;
  const { innerWidth: w, innerHeight: h } = bases.viewport;
  const sides: Record<string, number> = { w, h, min: Math.min(w, h), max: Math.max(w, h) };
  return sides[/^[dsl]?v(w|h|min|max)$/.exec(unit)?.[1] ?? ''] / 100;
}

const FUNCTIONS: Record<string, (...operands: number[]) => number> = {
  '(': (value) => value,
  'calc(': (value) => value,
  'min(': Math.min,
  'max(': Math.max,
  'clamp(': (least, value, most) => Math.max(least, Math.min(value, most)),
};

/** Null for a keyword such as `auto`, for what is not understood, and for a percentage of NaN. */
export function toPixels(text: string, bases: Bases): number | null {
  const tokens = text.toLowerCase().match(/[+-]?\d*\.?\d+(e[+-]?\d+)?[a-z%]*|[a-z-]*\(|[a-z][a-z-]*|\S/g) ?? [];
  let at = 0;
  const takes = (token: string): boolean => tokens[at] === token && ++at > 0;

  function value(): number {
    const token = tokens[at++] ?? '';
    if (!Object.hasOwn(FUNCTIONS, token)) {
      const number = parseFloat(token);
      return number ? number * unitSize(/[a-z%]*$/.exec(token)![0], bases) : number;
    }
    const operands = [sum()];
    while (takes(',')) operands.push(sum());
    return takes(')') ? FUNCTIONS[token](...operands) : NaN;
  }

  function product(): number {
    let result = value();
    while (tokens[at] === '*' || tokens[at] === '/')
      result = tokens[at++] === '*' ? result * value() : result / value();
    return result;
  }

  function sum(): number {
    let result = product();
    while (tokens[at] === '+' || tokens[at] === '-') result += tokens[at++] === '+' ? product() : -product();
    return result;
  }

  const pixels = value();
  return at === tokens.length && Number.isFinite(pixels) ? pixels : null;
}
