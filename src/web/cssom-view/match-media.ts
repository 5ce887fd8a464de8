/** CSSOM View, 4.2, and Media Queries, for a screen with a mouse and no preferences. */
import { toPixels } from '../css-values/lengths';
import { defineHandlers, eventClass } from '../dom/events';
import { type Global, perWindow, tagged } from '../webidl/members';

const KEYWORDS: Record<string, string> = {
  hover: 'hover',
  'any-hover': 'hover',
  pointer: 'fine',
  'any-pointer': 'fine',
  'color-gamut': 'srgb',
  'dynamic-range': 'standard',
  'display-mode': 'browser',
  'forced-colors': 'none',
  'prefers-color-scheme': 'light',
  'prefers-contrast': 'no-preference',
  'prefers-reduced-motion': 'no-preference',
};

const DOTS: Record<string, number> = { dppx: 1, x: 1, dpi: 96, dpcm: 96 / 2.54 };

/** A feature's value, or the number that is written. */
function amount(window: Global, text: string): number {
  const { innerWidth: width, innerHeight: height, devicePixelRatio: ratio } = window;
  const features: Record<string, number> = {
    width,
    height,
    'aspect-ratio': width / height,
    resolution: ratio,
    'pixel-ratio': ratio,
    color: 8,
  };
  const feature = text.replace('device-', '');
  if (Object.hasOwn(features, feature)) return features[feature];
  const dots = DOTS[text.replace(/^[\d.]+/, '')];
  if (dots) return parseFloat(text) / dots;
  const em = (): number => 16;
  return toPixels(`calc(${text})`, { percent: () => NaN, em, rem: em, viewport: window }) ?? NaN;
}

function featureHolds(window: Global, text: string): boolean {
  const [name, value] = text
    .replace('-webkit-', '')
    .split(':')
    .map((part) => part.trim());
  const keyword =
    name === 'orientation' ? (window.innerWidth > window.innerHeight ? 'landscape' : 'portrait') : KEYWORDS[name];
  if (keyword) return value === undefined ? !/^(none|no-preference)$/.test(keyword) : value === keyword;
  const operator = name.startsWith('min-') ? '>=' : name.startsWith('max-') ? '<=' : '=';
  const parts = (value === undefined ? name : name.replace(/^m(in|ax)-/, '') + operator + value).split(
    /\s*([<>]=?|=)\s*/,
  );
  if (parts.length === 1) return amount(window, name) > 0;
  return parts.every((sign, at) => {
    if (at % 2 === 0) return true;
    const difference = amount(window, parts[at - 1]) - amount(window, parts[at + 1]);
    return sign.includes(difference < 0 ? '<' : difference > 0 ? '>' : difference === 0 ? '=' : 'unknown');
  });
}

function queryHolds(window: Global, query: string): boolean {
  const [, not, rest] = /^\s*(not\s+)?(?:only\s+)?(.*?)\s*$/s.exec(query)!;
  const termHolds = (term: string): boolean =>
    term.startsWith('(') ? featureHolds(window, term.replace(/^\(+|\)+$/g, '')) : /^(all|screen|)$/.test(term);
  return rest.split(/\s+or\s+/).some((all) => all.split(/\s+and\s+/).every(termHolds)) !== Boolean(not);
}

const mediaOf = perWindow((window) => {
  /** The lists that have listeners, each with what it last told them. */
  const heard = new Map<MediaQueryList, boolean>();
  const ChangeEvent = eventClass<typeof MediaQueryListEvent>(window, 'MediaQueryListEvent', {
    media: '',
    matches: false,
  });

  class MediaQueryList extends window.EventTarget {
    readonly #listeners = new Set<unknown>();

    constructor(readonly media: string) {
      super();
    }

    get matches(): boolean {
      return this.media
        .toLowerCase()
        .split(',')
        .some((query) => queryHolds(window, query));
    }

    override addEventListener(type: string, listener: EventListener, options?: AddEventListenerOptions): void {
      super.addEventListener(type, listener, options);
      this.#listeners.add(listener);
      if (!heard.has(this)) heard.set(this, this.matches);
    }

    override removeEventListener(type: string, listener: EventListener, options?: EventListenerOptions): void {
      super.removeEventListener(type, listener, options);
      if (this.#listeners.delete(listener) && this.#listeners.size === 0) heard.delete(this);
    }

    addListener(listener: EventListener): void {
      this.addEventListener('change', listener);
    }

    removeListener(listener: EventListener): void {
      this.removeEventListener('change', listener);
    }
  }
  defineHandlers(tagged('MediaQueryList', MediaQueryList).prototype, ['change']);

  function review(): void {
    for (const [list, matched] of Array.from(heard)) {
      const { media, matches } = list;
      if (matches === matched || !heard.has(list)) continue;
      heard.set(list, matches);
      list.dispatchEvent(new ChangeEvent('change', { media, matches }));
    }
  }
  reviews.set(window, review);
  return {
    MediaQueryList,
    MediaQueryListEvent: ChangeEvent,
    matchMedia: (media: string) => new MediaQueryList(String(media)),
  };
});

const reviews = new WeakMap<Global, () => void>();

export const reviewMediaQueries = (window: Global): void => reviews.get(window)?.();

export const mediaMakers = (window: Global): Record<string, () => unknown> => ({
  matchMedia: () => mediaOf(window).matchMedia,
  MediaQueryList: () => mediaOf(window).MediaQueryList,
  MediaQueryListEvent: () => mediaOf(window).MediaQueryListEvent,
});
