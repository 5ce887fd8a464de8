/** The steps that reached one pixel of a picture, and what became of each. */
import { contains } from '../../data/pixels';
import { type AttachmentRecord, type DrawRecord, FATES, type OperationRecord } from '../../data/report';
import { capitalised, valueText } from '../../data/words';
import { type Content, detail, h, link } from './dom';
import { FATE_STYLES, swatch } from './fates';
import type { Pictures } from './pictures';
import { hashOf, isDraw, type Run, type Step, titleOf } from './run';

const MOST_ENTRIES = 100;
/** How many copies and full-screen passes are followed back to what they read. */
const MOST_HOPS = 4;

interface Spot {
  readonly surface: number;
  readonly x: number;
  readonly y: number;
}

const attachmentOf = (step: Step, surface: number): AttachmentRecord | undefined =>
  step.target?.attachments.find((attachment) => attachment.surface === surface);

export class History {
  constructor(
    private readonly run: Run,
    private readonly pictures: Pictures,
  ) {}

  /** Up to and with `last`, the latest first, back to the clear or the copy that set the pixel. */
  async list(last: Step, spot: Spot, hops = 0): Promise<HTMLElement> {
    const entries: HTMLElement[] = [];
    let isSettled = false;
    for (let at = this.run.positionOf(last); at >= 0 && !isSettled && entries.length < MOST_ENTRIES; at--) {
      const step = this.run.steps[at];
      const attachment = attachmentOf(step, spot.surface);
      if (!attachment) continue;
      const content = isDraw(step) ? await this.ofDraw(step, spot, hops) : await this.ofOperation(step, spot, hops);
      if (!content) continue;
      const title = link(hashOf(step), titleOf(step));
      entries.push(
        h(
          'li',
          content.isKept ? 'kept' : 'rejected',
          title,
          ' ',
          content.words,
          content.isKept && (await this.value(attachment, spot)),
          content.source,
        ),
      );
      isSettled = !isDraw(step);
    }
    const end =
      entries.length >= MOST_ENTRIES
        ? 'Earlier steps are not listed.'
        : `No ${entries.length > 0 ? 'earlier ' : ''}recorded step reached this pixel.`;
    return h('ol', 'history', entries, !isSettled && h('li', 'detail', end));
  }

  private async value({ patch }: AttachmentRecord, { x, y }: Spot): Promise<Content> {
    const value = await this.pictures.valueAt(patch, x, y);
    if (!value) return null;
    const scale = { bytes: 1, halves: 255, floats: 255 }[this.run.report.patches[patch].encoding as string];
    const colour = scale && swatch(`rgb(${value.slice(0, 3).map((channel) => channel * scale)})`);
    return [' ', h('span', 'value', colour || null, value.map(valueText).join(', '))];
  }

  private async depthAfter(step: Step, { x, y }: Spot): Promise<string | null> {
    const depth = step.target!.attachments.find(({ slot }) => slot === 'depth');
    const value = depth && (await this.pictures.valueAt(depth.patch, x, y));
    return value ? String(Number(value[0].toPrecision(7))) : null;
  }

  private async ofDraw(draw: DrawRecord, spot: Spot, hops: number): Promise<Entry | null> {
    const { coverage } = draw;
    if (!draw.wasMade || (coverage && Object.keys(coverage.counts).length === 0)) return null;
    if (!coverage || coverage.patch < 0)
      return { isKept: false, words: detail('may have covered it: that was not recorded') };
    const fate = FATES[(await this.pictures.valueAt(coverage.patch, spot.x, spot.y))?.[0] ?? 0];
    if (fate === 'none') return null;
    const { 'depth test': test, 'depth write': write } = draw.state['Depth and stencil'];
    const depth = test !== 'off' && (await this.depthAfter(draw, spot));
    if (fate !== 'kept') {
      const against = fate === 'depth' && depth ? ` (${test}) against ${depth}` : '';
      return { isKept: false, words: `rejected: ${FATE_STYLES[fate].words}${against}` };
    }
    const blends = Object.entries(draw.state.Output).some(
      ([name, value]) => /^blend( \d)?$/.test(name) && value !== 'off',
    );
    const words = `kept${blends ? ', and blended' : ''}${depth && write === 'on' ? `, at depth ${depth}` : ''}`;
    return { isKept: true, words, source: await this.ofTextures(draw, spot, hops) };
  }

  /** A pass that fills its target from a picture of the same shape most likely reads it at the same place. */
  private async ofTextures(draw: DrawRecord, { x, y }: Spot, hops: number): Promise<Content> {
    const { width, height } = draw.target!;
    if (hops >= MOST_HOPS || draw.coverage!.counts.kept! < width * height) return null;
    const earlier = this.run.steps.slice(0, this.run.positionOf(draw));
    for (const { name, surface } of draw.samplers) {
      const writer = surface === null ? undefined : earlier.findLast((step) => attachmentOf(step, surface));
      const scale = writer ? writer.target!.width / width : 0;
      if (!writer || Math.abs(writer.target!.height - scale * height) > 1) continue;
      const spot = { surface: surface!, x: Math.floor((x + 0.5) * scale), y: Math.floor((y + 0.5) * scale) };
      return [
        h('p', 'detail', `The same place in ${name}, which it samples:`),
        await this.list(writer, spot, hops + 1),
      ];
    }
    return null;
  }

  private async ofOperation(step: OperationRecord, { surface, x, y }: Spot, hops: number): Promise<Entry | null> {
    if (!step.area || !contains(step.area, x, y) || !step.written.includes(surface)) return null;
    if (!step.copy || hops >= MOST_HOPS) return { isKept: true, words: 'set it to' };
    const { from, to } = step.copy;
    const [sourceX, sourceY] = [x, y].map((at, axis) =>
      Math.floor(from[axis] + ((at + 0.5 - to[axis]) * (from[axis + 2] - from[axis])) / (to[axis + 2] - to[axis])),
    );
    const source = await this.list(step, { surface: step.copy.surface, x: sourceX, y: sourceY }, hops + 1);
    return {
      isKept: true,
      words: 'copied',
      source: [h('p', 'detail', capitalised(`from pixel ${sourceX}, ${sourceY} of its source:`)), source],
    };
  }
}

interface Entry {
  readonly isKept: boolean;
  readonly words: Content;
  /** The history of what it was made from. */
  readonly source?: Content;
}
