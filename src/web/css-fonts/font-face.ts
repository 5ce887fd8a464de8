/** CSS Font Loading, 2 and 3. A face is known to the 2D library while it is both loaded and in the set. */
import type * as Skia from '@napi-rs/canvas';
import { allowListeners, asNodeBuffer } from '../../platform/node-values';
import { bytesOf } from '../../platform/views';
import { loadedDocument } from '../dom/own-window';
import { defineHandlers, eventClass } from '../dom/events';
import { assetURL, loaderOf } from '../fetch/loader';
import { successful } from '../fetch/resource';
import { skia } from '../skia/skia';
import { type Global, perWindow, tagged } from '../webidl/members';

const DESCRIPTORS = {
  style: 'normal',
  weight: 'normal',
  stretch: 'normal',
  unicodeRange: 'U+0-10FFFF',
  variant: 'normal',
  featureSettings: 'normal',
  display: 'auto',
};

const FONT_FACE_RULE = 5;

const unquoted = (text: string): string => text.trim().replace(/^(["'])(.*)\1$/s, '$2');

const urlsIn = (source: string): string[] =>
  Array.from(source.matchAll(/url\(\s*("[^"]*"|'[^']*'|[^)]*)\s*\)/g), ([, url]) => unquoted(url));

/** The families of a `font` shorthand, which follow its size. */
const familiesIn = (font: string): string[] =>
  font
    .replace(/^.*?[\d.](px|pt|r?em|%)(\s*\/\s*\S+)?\s+/, '')
    .toLowerCase()
    .split(',')
    .map(unquoted);

/** The page's `@font-face` rules. A source's URLs are relative to its style sheet. */
function* fontRules(
  window: Global,
): Generator<{ rule: CSSRule; family: string; source: string; descriptors: FontFaceDescriptors }> {
  for (const { sheet, href } of loadedDocument(window)?.querySelectorAll<HTMLLinkElement>('style, link') ?? []) {
    for (const rule of Array.from(sheet?.cssRules ?? []) as CSSFontFaceRule[]) {
      if (rule.type !== FONT_FACE_RULE) continue;
      const names = ['src', 'font-family', 'font-weight', 'font-style'];
      const [written, family, weight, style] = names.map((name) => rule.style.getPropertyValue(name));
      const source = urlsIn(written)
        .map((url) => `url("${href ? new URL(url, href) : url}")`)
        .join();
      yield { rule, family, source, descriptors: { weight: weight || 'normal', style: style || 'normal' } };
    }
  }
}

export const fontLoading = perWindow((window: Global): Record<'FontFace' | 'FontFaceSet' | 'fonts', object> => {
  const faces = new Set<FontFace>();
  const files = new WeakMap<FontFace, Uint8Array>();
  const ruled = new WeakSet<CSSRule>();
  const keys = new Map<FontFace, Skia.FontKey>();

  function register(face: FontFace, file: Uint8Array): Skia.FontKey {
    const { family, weight, style, stretch } = face;
    const descriptors = { weight, style, stretch } as Skia.FontFaceDescriptors;
    const key = skia().GlobalFonts.register(asNodeBuffer(file), unquoted(family), descriptors);
    if (!key) throw new window.DOMException(`The font ${family} is damaged, or is not a font file.`, 'SyntaxError');
    return key;
  }

  function update(face: FontFace): void {
    const isWanted = faces.has(face) && files.has(face);
    if (isWanted && !keys.has(face)) keys.set(face, register(face, files.get(face)!));
    if (isWanted || !keys.has(face)) return;
    skia().GlobalFonts.remove(keys.get(face)!);
    keys.delete(face);
  }

  async function readFirst(source: string): Promise<Uint8Array> {
    const causes: string[] = [];
    for (const url of urlsIn(source)) {
      try {
        return successful(await loaderOf(window).load({ url: assetURL(window, url) })).bytes;
      } catch (error) {
        causes.push((error as Error).message);
      }
    }
    if (causes.length > 0) throw new window.DOMException(causes.join(' '), 'NetworkError');
    throw new window.DOMException(`A font's source needs a url(), and is "${source}".`, 'SyntaxError');
  }

  class FontFace {
    declare style: string;
    declare weight: string;
    declare stretch: string;
    status: FontFaceLoadStatus = 'unloaded';
    readonly loaded: Promise<FontFace>;
    readonly #source: string | Uint8Array;
    #settle!: { resolve(face: FontFace): void; reject(error: unknown): void };

    constructor(
      public family: string,
      source: string | BufferSource,
      descriptors?: FontFaceDescriptors,
    ) {
      for (const [name, fallback] of Object.entries(DESCRIPTORS)) {
        Reflect.set(this, name, String(Object(descriptors)[name] ?? fallback));
      }
      this.loaded = new Promise((resolve, reject) => (this.#settle = { resolve, reject }));
      this.loaded.catch(() => {});
      const bytes = ArrayBuffer.isView(source) ? bytesOf(source) : source;
      this.#source = typeof bytes === 'string' ? bytes : new Uint8Array(bytes).slice();
      if (typeof source !== 'string') void this.load();
    }

    load(): Promise<FontFace> {
      if (this.status !== 'unloaded') return this.loaded;
      this.status = 'loading';
      try {
        if (typeof this.#source !== 'string') this.#take(this.#source);
        else
          readFirst(this.#source)
            .then((file) => this.#take(file))
            .catch((error) => this.#fail(error));
      } catch (error) {
        this.#fail(error);
      }
      return this.loaded;
    }

    #take(file: Uint8Array): void {
      // Registering is also how a damaged file is found.
      keys.set(this, register(this, file));
      files.set(this, file);
      update(this);
      this.status = 'loaded';
      this.#settle.resolve(this);
      this.#announce('loadingdone');
    }

    #fail(error: unknown): void {
      this.status = 'error';
      this.#settle.reject(error);
      this.#announce('loadingerror');
    }

    #announce(type: string): void {
      if (faces.has(this)) fonts.dispatchEvent(new LoadEvent(type, { fontfaces: [this as never] }));
    }
  }

  const LoadEvent = eventClass<typeof FontFaceSetLoadEvent>(window, 'FontFaceSetLoadEvent', { fontfaces: [] });
  const matching = (font: string): FontFace[] =>
    [...faces].filter(({ family }) => familiesIn(font).includes(unquoted(family).toLowerCase()));
  const loading = (): FontFace[] => [...faces].filter(({ status }) => status === 'loading');

  class FontFaceSet extends window.EventTarget {
    get size(): number {
      return faces.size;
    }

    get status(): string {
      return loading().length > 0 ? 'loading' : 'loaded';
    }

    get ready(): Promise<this> {
      return Promise.allSettled(loading().map(({ loaded }) => loaded)).then(() => this);
    }

    /** A browser waits for a face's first use. Here no later frame would put the picture right, so it loads now. */
    add(face: FontFace): this {
      if (!(face instanceof FontFace)) throw new TypeError('Only a FontFace can be added.');
      faces.add(face);
      update(face);
      void face.load();
      return this;
    }

    delete(face: FontFace): boolean {
      const had = faces.delete(face);
      update(face);
      return had;
    }

    clear(): void {
      for (const face of faces) this.delete(face);
    }

    check(font: string): boolean {
      return matching(font).every(({ status }) => status === 'loaded');
    }

    load(font: string): Promise<FontFace[]> {
      for (const { rule, family, source, descriptors } of fontRules(window)) {
        if (ruled.has(rule) || !familiesIn(font).includes(unquoted(family).toLowerCase())) continue;
        ruled.add(rule);
        this.add(new FontFace(family, source, descriptors));
      }
      return Promise.all(matching(font).map((face) => face.load()));
    }
  }
  for (const name of ['has', 'forEach', 'keys', 'values', 'entries', Symbol.iterator] as const) {
    Reflect.set(FontFaceSet.prototype, name, (faces[name] as Function).bind(faces));
  }
  defineHandlers(FontFaceSet.prototype, ['loading', 'loadingdone', 'loadingerror']);
  const fonts = allowListeners(new (tagged('FontFaceSet', FontFaceSet))());
  return { FontFace: tagged('FontFace', FontFace), FontFaceSet, fonts };
});
