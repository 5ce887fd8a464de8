/** The pages that the address can name. */
import type { DrawRecord, ProgramRecord, Report } from '../../data/report';
import { bytesText, counted } from '../../data/words';
import { type Content, detail, h, link, part, settingList, table } from './dom';
import { History } from './history';
import { inputParts } from './inputs';
import { lineOf, linesAround, listing, numbered } from './listing';
import { Pictures } from './pictures';
import { failureCard, findingCard, times } from './problems';
import { hashOf, isDraw, type Run, type Step, titleOf } from './run';
import { vertexParts } from './vertices';
import { Viewer } from './viewer';

export type View = readonly [title: string, content: Content];

function memoryChart(samples: Report['memory']): Content {
  const calls = Math.max(1, samples.at(-1)!.call);
  const peak = Math.max(...samples.map(({ bytes }) => bytes));
  const top = (bytes: number): string => `${100 - (100 * bytes) / (peak || 1)}%`;
  const corners = samples.flatMap(({ call, bytes }, at) =>
    [samples[at - 1]?.bytes ?? 0, bytes].map((each) => `${(100 * call) / calls}% ${top(each)}`),
  );
  const chart = h('div', { className: 'chart', role: 'img', ariaLabel: 'Buffer storage over time' });
  chart.style.clipPath = `polygon(${corners}, 100% 100%)`;
  return [h('p', 'detail', `The peak is ${bytesText(peak)}, over ${counted(calls, 'call')}.`), chart];
}

export class Views {
  private readonly report: Report;
  private readonly pictures: Pictures;
  private readonly history: History;

  constructor(private readonly run: Run) {
    this.report = run.report;
    this.pictures = new Pictures(run.report);
    this.history = new History(run, this.pictures);
  }

  at(hash: string): View {
    const step = this.run.stepAt(hash);
    const [kind, number] = hash.split('-');
    const program = kind === 'program' && this.report.programs[Number(number)];
    if (step) return [titleOf(step), this.step(step)];
    if (program) return [program.description, this.program(program)];
    if (kind === 'draw') return [`Draw ${number}`, this.absentDraw(Number(number))];
    if (kind === 'events') return ['Errors and waits', this.events()];
    if (kind === 'memory') return ['Memory', this.memory()];
    return kind === 'programs' ? ['Programs', this.programs()] : this.overview();
  }

  private viewer(step: Step | undefined, isMarked: boolean): Content {
    return (
      Boolean(step?.target?.attachments.length) && new Viewer(step!, this.pictures, this.history, isMarked).element
    );
  }

  private overview(): View {
    const { run } = this;
    const { contexts, drawCount, frameCount, failures, findings, notes, leftOut, finalStep } = this.report;
    const counts = [
      [failures, 'failure'],
      [findings, 'finding'],
      [notes, 'note'],
    ] as const;
    const title = counts.flatMap(([{ length }, noun]) => (length > 0 ? [counted(length, noun)] : [])).join(', ');
    const last = run.steps.find(({ step }) => step === finalStep);
    const isFinal = run.draw(drawCount) !== undefined && last?.frame === run.draw(drawCount)!.frame;
    const problems = h(
      'div',
      'problems',
      failures.map((failure) => failureCard(run, failure, true)),
      findings.map((finding) => findingCard(run, finding, 'finding', true)),
      notes.map((note) => findingCard(run, note, 'note', true)),
    );
    const picture =
      last &&
      h(
        'section',
        'final',
        h(
          'h3',
          '',
          isFinal
            ? 'The final picture'
            : ['The picture at ', link(hashOf(last), titleOf(last)), `, in frame ${last.frame}`],
        ),
        this.viewer(last, false),
      );
    return [
      title || (drawCount === 0 ? 'Nothing was drawn' : 'Nothing was found'),
      [
        h(
          'p',
          '',
          `${counted(drawCount, 'draw')} in ${counted(frameCount, 'frame')} and ${counted(contexts, 'context')}.`,
        ),
        contexts === 0 &&
          failures.length === 0 &&
          h('p', '', 'The script must use this copy of anygl, on its main thread.'),
        leftOut.map((note) => h('p', 'detail', note)),
        h('div', title && picture ? 'columns' : '', problems, picture),
      ],
    ];
  }

  private absentDraw(number: number): Content {
    const { drawCount } = this.report;
    if (!(number >= 1 && number <= drawCount)) return h('p', '', `The run has ${counted(drawCount, 'draw')}.`);
    return h(
      'p',
      '',
      'This draw was not recorded. Run the inspector again with ',
      h('code', '', `--draws ${number}`),
      '.',
    );
  }

  private step(step: Step): Content {
    const inputs = isDraw(step) ? step : step.inputs;
    const program = inputs &&
      inputs.program >= 0 && [
        ', with ',
        link(`program-${inputs.program}`, this.report.programs[inputs.program].description),
      ];
    const where = [`frame ${step.frame}`, ...step.groups].join(' › ');
    const head = h('p', '', h('code', '', step.call), `: ${step.summary}`, program, ', in ', where);
    if (isDraw(step)) return [head, this.draw(step)];
    return [
      head,
      lineOf(step.place, this.report),
      this.viewer(step, true),
      inputs && inputParts(inputs, this.pictures),
    ];
  }

  private draw(draw: DrawRecord): Content {
    const { run, report } = this;
    const isOwn = (problem: { draw: number | null; kind: string }): boolean =>
      problem.draw === draw.number && problem.kind !== 'exception';
    const cards = [
      ...report.failures.filter(isOwn).map((failure) => failureCard(run, failure, false)),
      ...report.findings.filter(isOwn).map((finding) => findingCard(run, finding, 'finding', false)),
      ...report.notes.filter(isOwn).map((note) => findingCard(run, note, 'note', false)),
    ];
    const isExplained = cards.some(({ textContent }) =>
      textContent!.includes(draw.rejection ?? draw.outcome.slice('It '.length)),
    );
    const { target } = draw;
    const attachments = target?.attachments.map(({ slot, description }) => [slot, description]) ?? [];
    const framebuffer = target
      ? {
          framebuffer: target.description,
          size: `${target.width}×${target.height}`,
          samples: target.samples,
          ...Object.fromEntries(attachments),
        }
      : { framebuffer: 'incomplete' };
    const stages = Object.entries({ Target: framebuffer, ...draw.state }).map(([stage, settings]) =>
      h('div', '', h('h4', '', stage), settingList(settings)),
    );
    return [
      !isExplained && h('p', 'outcome', draw.outcome, ' ', draw.rejection),
      cards,
      this.viewer(draw, true),
      inputParts(draw, this.pictures),
      vertexParts(draw),
      part('Fixed state', h('div', 'cards', stages)),
      part(
        'Source',
        linesAround(draw.place, report, 3),
        draw.callers.map((caller) => lineOf(caller, report)),
      ),
    ];
  }

  private events(): Content {
    const { events } = this.report;
    const waits = events.reduce((sum, { kind, count }) => sum + (kind === 'wait' ? count : 0), 0);
    const entries = events.map(({ kind, text, place, afterDraw, count }) =>
      h(
        'div',
        `card ${kind}`,
        h('p', 'message', h('b', '', kind), ' ', text, times(count)),
        lineOf(place, this.report),
        h('p', 'detail', `After ${counted(afterDraw, 'draw')}.`),
      ),
    );
    return entries.length === 0
      ? h('p', '', 'There were none.')
      : [h('p', '', `The script waited ${counted(waits, 'time')}.`), entries];
  }

  private memory(): Content {
    const rows = this.report.buffers.map(
      ({ context, name, label, deleted, size, usage, flags, bytesSent, waits, holders }) => [
        context,
        `${name}${deleted ? ' (deleted)' : ''}`,
        label,
        bytesText(size),
        usage ?? flags!.join(' | '),
        bytesText(bytesSent),
        waits,
        `${holders.slice(0, 4).join('; ')}${holders.length > 4 ? `; and ${holders.length - 4} more` : ''}`,
      ],
    );
    return [
      part('Buffer storage over time', memoryChart(this.report.memory)),
      part(
        'Buffers at the end',
        table(['Context', 'Name', 'Label', 'Size', 'Usage or flags', 'Sent', 'Waits', 'Held by'], rows),
      ),
    ];
  }

  private programs(): Content {
    const { programs, draws } = this.report;
    const entries = programs.map(({ description }, index) =>
      h(
        'li',
        '',
        link(`program-${index}`, description),
        ' ',
        detail(counted(draws.filter(({ program }) => program === index).length, 'recorded draw')),
      ),
    );
    return entries.length === 0 ? h('p', '', 'No recorded step used one.') : h('ul', '', entries);
  }

  private program({ shaders }: ProgramRecord): Content {
    return shaders.map(({ stage, source }) => part(`The ${stage} shader`, listing(numbered(source), null)));
  }
}
