import { absolutePath } from '../platform/page-files';
import { applyViewport } from './cssom-view/viewport';
import { moveOwnDocument } from './dom/own-window';
import { type PageOptions, settings } from './settings';

const isPositive = (value: unknown): boolean => typeof value === 'number' && value > 0 && value < Infinity;
const isPlace = (value: unknown): boolean => (typeof value === 'string' ? value !== '' : 'href' in Object(value));

const RULES: Record<keyof PageOptions, [wanted: string, holds: (value: never) => boolean]> = {
  roots: ['an array of paths or file: URLs', (roots: unknown) => Array.isArray(roots) && roots.every(isPlace)],
  network: ['true or false', (network: unknown) => typeof network === 'boolean'],
  viewport: [
    'a positive width and height',
    (size: PageOptions['viewport']) => isPositive(size?.width) && isPositive(size?.height),
  ],
  devicePixelRatio: ['a positive number', isPositive],
  url: ['an absolute URL', (url: unknown) => URL.canParse(String(url))],
  frameRate: ['a positive number', (rate: unknown) => rate === Infinity || isPositive(rate)],
};

export function configure(options: PageOptions): void {
  const given = Object.entries(options).filter(([, value]) => value !== undefined);
  for (const [name, value] of given) {
    if (!Object.hasOwn(RULES, name)) {
      throw new TypeError(`There is no option "${name}". The options are ${Object.keys(RULES).join(', ')}.`);
    }
    const [wanted, holds] = RULES[name as keyof PageOptions];
    if (!holds(value as never)) throw new TypeError(`The option "${name}" must be ${wanted}.`);
  }
  const roots = options.roots?.map(absolutePath) ?? settings.roots;
  Object.assign(settings, Object.fromEntries(given), { roots });
  if (options.url) moveOwnDocument((settings.url = new URL(String(options.url)).href));
  applyViewport(options);
}
