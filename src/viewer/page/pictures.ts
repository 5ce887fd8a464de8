/** Draws the script's pictures, and fits them into the tab. */
import type { Panel } from '../../player/protocol';

const GAP = 12;

export class Pictures {
  private panels: Panel[] = [];
  private readonly canvases = new Map<number, HTMLCanvasElement>();

  constructor(private readonly stage: HTMLElement) {}

  /** The one that has this canvas, or else the first. */
  panelOf(canvas: EventTarget | null): Panel | undefined {
    return this.panels.find(({ id }) => this.canvases.get(id) === canvas) ?? this.panels[0];
  }

  /** `news` has the bytes of each panel that is new, in order. */
  show(panels: Panel[], news: ArrayBuffer[]): void {
    this.panels = panels;
    for (const [id, canvas] of this.canvases) {
      if (!panels.some((panel) => panel.id === id) && this.canvases.delete(id)) canvas.remove();
    }
    for (const [at, { id, width, height }] of panels.filter(({ isNew }) => isNew).entries()) {
      const canvas = this.canvases.get(id) ?? this.stage.appendChild(document.createElement('canvas'));
      this.canvases.set(id, canvas);
      if (canvas.width !== width || canvas.height !== height) Object.assign(canvas, { width, height });
      canvas.getContext('2d')!.putImageData(new ImageData(new Uint8ClampedArray(news[at]), width, height), 0, 0);
    }
    this.arrange();
  }

  /** Each gets a cell of the grid that shows them largest, and is shrunk to fit it. */
  arrange(): void {
    const { panels } = this;
    const { clientWidth, clientHeight } = this.stage;
    if (panels.length === 0) return;
    const grids = panels.map((_, at) => {
      const [columns, rows] = [panels.length - at, Math.ceil(panels.length / (panels.length - at))];
      const room = [(clientWidth + GAP) / columns - GAP, (clientHeight + GAP) / rows - GAP];
      const sizes = panels.map(({ box: { width, height } }) => {
        const scale = Math.min(room[0] / width, room[1] / height, 1);
        return { width: width * scale, height: height * scale };
      });
      return { columns, rows, sizes, area: sizes.reduce((sum, { width, height }) => sum + width * height, 0) };
    });
    const { columns, rows, sizes } = grids.reduce((best, each) => (each.area > best.area ? each : best));
    const across = Math.max(...sizes.map(({ width }) => width)) + GAP;
    const down = Math.max(...sizes.map(({ height }) => height)) + GAP;
    for (const [at, { width, height }] of sizes.entries()) {
      const left = Math.round((clientWidth - width) / 2 + ((at % columns) - (columns - 1) / 2) * across);
      const top = Math.round((clientHeight - height) / 2 + (Math.floor(at / columns) - (rows - 1) / 2) * down);
      const place = { left: `${left}px`, top: `${top}px`, width: `${width}px`, height: `${height}px` };
      Object.assign(this.canvases.get(panels[at].id)!.style, place);
    }
  }
}
