/** The script's canvases and contexts: which of them are on show, and what each last showed. */
import type { Pixels, Screen } from '../platform/display';
import type { Panel } from './protocol';

const MOST_SHOWN = 16;
/** A script may make canvases without end, and each that is remembered stays alive. */
const MOST_REMEMBERED = 64;
const OPAQUE_BLACK = 0xff000000;

/** As every drawing buffer starts. */
function isBlank({ bytes }: Pixels): boolean {
  if (bytes.length === 0) return true;
  const first = new DataView(bytes.buffer, bytes.byteOffset).getUint32(0, true);
  return (first === 0 || first === OPAQUE_BLACK) && Buffer.compare(bytes.subarray(4), bytes.subarray(0, -4)) === 0;
}

const isSame = (one: Pixels, other: Pixels): boolean =>
  one === other || (one.width === other.width && Buffer.compare(one.bytes, other.bytes) === 0);

/** Hears why a picture cannot be had, unless the script gave it up itself. */
export type OnLoss = (error: Error) => void;

export class Exhibit {
  pixels: Pixels | null = null;
  /** Something has been drawn on it. Libraries make contexts only to ask what they support. */
  isUsed = false;
  /** It has been freed or lost. */
  isClosed = false;
  /** Then only a swap gives a picture, as in a window. */
  hasSwapped = false;

  constructor(
    readonly id: number,
    readonly screen: Screen,
    private readonly onLoss: OnLoss,
  ) {}

  /** An OpenGL context and an `OffscreenCanvas` have none of an element's members. */
  get element(): Partial<HTMLCanvasElement> {
    return this.screen.owner;
  }

  /** If there is no picture, the last one stays. */
  read(expectsLoss = this.isClosed): void {
    try {
      this.pixels = this.screen.read();
    } catch (error) {
      if (!expectsLoss) this.onLoss(error as Error);
      this.isClosed = true;
      return;
    }
    this.isClosed = false;
    this.isUsed ||= !isBlank(this.pixels);
  }

  /** Takes the last picture. A script may well free a context because it is lost. */
  close(): void {
    if (!this.hasSwapped) this.read(true);
    this.isClosed = true;
  }
}

export class Gallery {
  /** The oldest first. */
  private readonly exhibits = new Map<object, Exhibit>();
  /** What the last frame showed. */
  private shown = new Map<Exhibit, Pixels>();
  private lastId = 0;

  constructor(private readonly onLoss: OnLoss) {}

  get all(): Exhibit[] {
    return [...this.exhibits.values()];
  }

  /** Adds the screen, unless it is remembered. */
  exhibitOf(screen: Screen): Exhibit {
    const known = this.exhibits.get(screen.owner);
    if (known) return known;
    if (this.exhibits.size >= MOST_REMEMBERED) {
      const spare = this.all.filter((each) => !this.shown.has(each) && !each.element.isConnected);
      // Textures go first: the canvas that they are for may not have entered the page yet.
      const oldest = spare.find((each) => each.isClosed || each.screen.kind === 'flat') ?? spare[0];
      if (oldest) this.exhibits.delete(oldest.screen.owner);
    }
    const exhibit = new Exhibit(++this.lastId, screen, this.onLoss);
    this.exhibits.set(screen.owner, exhibit);
    return exhibit;
  }

  close(owner: object): void {
    const exhibit = this.exhibits.get(owner);
    if (!exhibit) return;
    exhibit.close();
    for (const other of this.all) {
      const isOutdated = other === exhibit ? !other.isUsed : other.isClosed && exhibit.isUsed;
      if (isOutdated && !other.element.isConnected) this.exhibits.delete(other.screen.owner);
    }
  }

  /** Reads the pictures that are on show now. */
  look(): { panels: Panel[]; pictures: Uint8Array[]; hasChanged: boolean; isUsed: boolean } {
    const before = this.shown;
    const chosen = this.choose().filter(({ pixels }) => pixels && pixels.bytes.length > 0);
    this.shown = new Map(chosen.map((exhibit) => [exhibit, exhibit.pixels!]));
    const pictures: Uint8Array[] = [];
    const panels = [...this.shown].map(([exhibit, pixels]) => {
      const { width, height } = pixels;
      const isNew = !before.has(exhibit) || !isSame(before.get(exhibit)!, pixels);
      if (isNew) pictures.push(pixels.bytes);
      const box = { width: exhibit.element.clientWidth || width, height: exhibit.element.clientHeight || height };
      return { id: exhibit.id, width, height, box, isNew };
    });
    const hasChanged = pictures.length > 0 || before.size !== panels.length;
    return { panels, pictures, hasChanged, isUsed: chosen.some(({ isUsed }) => isUsed) };
  }

  /** The last look was not reported, so every picture is new at the next. */
  forget(): void {
    this.shown.clear();
  }

  /** The canvases of the page, if it has any. Outside a page, a 2D canvas beside a 3D one is most likely a texture. */
  private choose(): Exhibit[] {
    const { all } = this;
    const inPage = all.filter(({ element }) => element.isConnected && element.clientWidth! > 0);
    const solid = all.filter(({ screen }) => screen.kind !== 'flat');
    const candidates = [inPage, solid, all].find((each) => each.length > 0)?.slice(-MOST_SHOWN) ?? [];
    for (const exhibit of candidates) if (!exhibit.hasSwapped) exhibit.read();
    if (inPage.length > 0) return candidates;
    const used = candidates.filter(({ isUsed }) => isUsed);
    const open = used.filter(({ isClosed }) => !isClosed);
    return open.length > 0 ? open : (used.length > 0 ? used : candidates).slice(-1);
  }
}
