/** A step's picture: it can be enlarged, marks what the draw painted, and gives the history of any pixel. */
import type { AttachmentRecord } from '../../data/report';
import { capitalised } from '../../data/words';
import { button, detail, fill, h } from './dom';
import { legend, markFates } from './fates';
import type { History } from './history';
import { paint, type Pictures } from './pictures';
import { isDraw, type Step } from './run';

const MOST_ZOOM = 256;
/** A draw that is less than this share of the picture across gets a ring round it. */
const SMALL = 1 / 12;
const ARROWS: Record<string, [number, number]> = {
  ArrowLeft: [-1, 0],
  ArrowRight: [1, 0],
  ArrowUp: [0, 1],
  ArrowDown: [0, -1],
};

/** They last from step to step. */
const choices = { slot: 'colour', marks: true, alpha: true, large: false };

function checkbox(label: string, choice: 'marks' | 'alpha' | 'large', onChange: () => void): HTMLElement {
  const input = h('input', { type: 'checkbox', checked: choices[choice] });
  input.onchange = () => {
    choices[choice] = input.checked;
    onChange();
  };
  return h('label', '', input, label);
}

export class Viewer {
  readonly element: HTMLElement;
  private readonly canvas = h('canvas', { className: 'picture', role: 'img' });
  private readonly marks = h('canvas', 'marks');
  private readonly ring = h('div', { className: 'ring', hidden: true });
  private readonly cursor = h('div', { className: 'cursor', hidden: true });
  private readonly sheet = h('div', 'sheet', this.canvas, this.marks, this.ring, this.cursor);
  private readonly frame = h(
    'div',
    { className: 'frame', tabIndex: 0, ariaLabel: 'The picture. The arrow keys choose a pixel.' },
    this.sheet,
  );
  private readonly caption = h('p', 'detail');
  private readonly pixelPanel = h(
    'div',
    { className: 'pixel', ariaLive: 'polite' },
    detail('Point at a pixel to list the draws that covered it. A click holds it.'),
  );
  private attachment: AttachmentRecord;
  private zoom = 1;
  private pixel: [x: number, y: number] | null = null;
  private isHeld = false;

  constructor(
    private readonly step: Step,
    private readonly pictures: Pictures,
    private readonly history: History,
    private readonly isMarked: boolean,
  ) {
    const { attachments, width, height } = step.target!;
    this.attachment = attachments.find(({ slot }) => isMarked && slot === choices.slot) ?? attachments[0];
    const coverage = isMarked && isDraw(step) ? step.coverage : null;
    const slots = h(
      'select',
      { ariaLabel: 'Attachment' },
      attachments.map(({ slot }) => h('option', { selected: slot === this.attachment.slot }, slot)),
    );
    slots.onchange = () => {
      this.attachment = attachments[slots.selectedIndex];
      choices.slot = slots.value;
      void this.show();
    };
    const tools = h(
      'div',
      'tools',
      attachments.length > 1 && slots,
      button('+', 'Zoom in', () => this.zoomBy(2)),
      button('−', 'Zoom out', () => this.zoomBy(1 / 2)),
      checkbox('Large', 'large', () => this.element.classList.toggle('large', choices.large)),
      coverage && checkbox('Marks', 'marks', () => void this.show()),
      checkbox('Alpha', 'alpha', () => void this.show()),
    );
    this.element = h(
      'div',
      choices.large ? 'viewer large' : 'viewer',
      h('div', '', tools, this.frame, coverage && legend(coverage), this.caption),
      this.pixelPanel,
    );
    this.frame.style.setProperty('--shape', String(width / height));
    this.canvas.ariaLabel = `${step.target!.description} after this step`;
    this.listen();
    void this.show();
  }

  private async show(): Promise<void> {
    const { attachment, step } = this;
    const { width, height, samples, description } = step.target!;
    const facts = `${capitalised(description)}, ${width}×${height}${samples > 1 ? `, ${samples} samples` : ''}: ${attachment.description}.`;
    Object.assign(this.marks, { width: 1, height: 1 });
    if (attachment.patch < 0) return fill(this.caption, `${facts} There was no room for this picture.`);
    const picture = await this.pictures.picture(attachment.patch);
    if (attachment !== this.attachment) return;
    fill(this.caption, `${facts} ${paint(this.canvas, picture, choices.alpha)}`);
    const patch = this.isMarked && choices.marks && isDraw(step) ? (step.coverage?.patch ?? -1) : -1;
    this.ring.hidden = true;
    if (patch >= 0) {
      const fates = await this.pictures.patch(patch);
      markFates(this.marks, fates, step.target!);
      this.place(this.ring, fates.x, fates.y, fates.width, fates.height);
      this.ring.hidden = Math.max(fates.width / width, fates.height / height) > SMALL;
    }
    this.element.dataset.shown = attachment.slot;
    if (this.pixel) void this.choose(...this.pixel);
  }

  private place(element: HTMLElement, x: number, y: number, across: number, up: number): void {
    const { width, height } = this.step.target!;
    const share = (length: number, whole: number): string => `${(100 * length) / whole}%`;
    Object.assign(element.style, {
      left: share(x, width),
      bottom: share(y, height),
      width: share(across, width),
      height: share(up, height),
    });
    element.hidden = false;
  }

  /** It keeps the chosen pixel, or else a small draw, in the middle. */
  private zoomBy(factor: number): void {
    const { frame, sheet } = this;
    const middle = [
      (frame.scrollLeft + frame.clientWidth / 2) / sheet.offsetWidth,
      (frame.scrollTop + frame.clientHeight / 2) / sheet.offsetHeight,
    ];
    this.zoom = Math.min(Math.max(this.zoom * factor, 1), MOST_ZOOM);
    sheet.style.width = `${100 * this.zoom}%`;
    const focus = this.isHeld ? this.cursor : this.ring.hidden ? null : this.ring;
    const [x, y] = focus
      ? [focus.offsetLeft + focus.offsetWidth / 2, focus.offsetTop + focus.offsetHeight / 2]
      : [middle[0] * sheet.offsetWidth, middle[1] * sheet.offsetHeight];
    frame.scrollTo(x - frame.clientWidth / 2, y - frame.clientHeight / 2);
  }

  private listen(): void {
    const { width, height } = this.step.target!;
    const point = ({ clientX, clientY }: MouseEvent): void => {
      const box = this.sheet.getBoundingClientRect();
      void this.choose(
        Math.floor(((clientX - box.left) / box.width) * width),
        Math.floor(((box.bottom - clientY) / box.height) * height),
      );
    };
    this.sheet.onpointermove = (event) => this.isHeld || point(event);
    this.sheet.onclick = (event) => {
      this.isHeld = true;
      point(event);
    };
    this.frame.onkeydown = (event) => {
      if (event.key === 'Escape') {
        this.isHeld = false;
        this.frame.blur();
      }
      if (!ARROWS[event.key]) return;
      event.preventDefault();
      event.stopPropagation();
      const [x, y] = this.pixel ?? [width >> 1, height >> 1];
      const [right, up] = ARROWS[event.key].map((unit) => unit * (event.shiftKey ? 10 : 1));
      this.isHeld = true;
      void this.choose(x + right, y + up);
    };
  }

  private async choose(column: number, row: number): Promise<void> {
    const { width, height } = this.step.target!;
    const pixel = (this.pixel = [Math.min(Math.max(column, 0), width - 1), Math.min(Math.max(row, 0), height - 1)]);
    const [x, y] = pixel;
    this.place(this.cursor, x, y, 1, 1);
    const list = await this.history.list(this.step, { surface: this.attachment.surface, x, y });
    if (pixel === this.pixel)
      fill(this.pixelPanel, h('h4', '', `Pixel ${x}, ${y} `, detail('from the bottom left; latest first')), list);
  }
}
