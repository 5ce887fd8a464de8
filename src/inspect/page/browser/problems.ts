/** Failures, findings and notes. */
import type { Failure, Finding } from '../../data/report';
import { capitalised, counted } from '../../data/words';
import { type Content, detail, h, link } from './dom';
import { around, lineOf, linesAround, listing, numbered } from './listing';
import type { Run } from './run';
import { vertexTable } from './vertices';

const FAILURE_TITLES: Record<Failure['kind'], string> = {
  exception: 'The script threw',
  shader: 'A shader failed',
  link: 'A program failed',
  rejected: 'A call was rejected',
  lost: 'The context was lost',
};

export const times = (count: number): Content => count > 1 && [' ', detail(counted(count, 'time'))];

function drawLink(run: Run, number: number | null, words: string): Content {
  return run.draw(number) && link(`draw-${number}`, `${words} ${number}.`);
}

/** On a draw's own page, `isAlone` is false: the page has its data. */
export function failureCard(run: Run, failure: Failure, isAlone: boolean): HTMLElement {
  const { kind, text, place, shader, endedRun, count } = failure;
  const draw = kind === 'exception' ? undefined : run.draw(failure.draw);
  const title =
    kind === 'rejected' && failure.draw !== null ? `Draw ${failure.draw} was rejected` : FAILURE_TITLES[kind];
  const lines = shader && numbered(shader.source);
  // A rejection after another failure most often follows from it.
  const isBrief = kind === 'rejected' && isAlone && failure !== run.report.failures[0];
  return h(
    'div',
    'card failure',
    h('h3', '', title, endedRun && kind !== 'exception' && ', which ended the run'),
    h('p', 'message', isBrief ? text.split('\n')[0] : text, times(count)),
    lines &&
      shader.line !== null && [h('p', 'detail', `Line ${shader.line} of the shader`), around(lines, shader.line, 3)],
    lines || isBrief ? lineOf(place, run.report) : linesAround(place, run.report, 2),
    lines && h('details', '', h('summary', '', 'The whole shader'), listing(lines, shader.line)),
    isAlone && draw && [h('p', '', `${draw.summary}, from ${draw.vertexArray}.`), vertexTable(draw)],
    isAlone &&
      h(
        'p',
        '',
        drawLink(run, failure.draw, kind === 'exception' ? 'The last draw before it was draw' : 'See all of draw'),
      ),
  );
}

export function findingCard(
  run: Run,
  { text, fix, place, draw, count }: Finding,
  className: 'finding' | 'note',
  isAlone: boolean,
): HTMLElement {
  return h(
    'div',
    `card ${className}`,
    h(
      'p',
      'message',
      className === 'note' && h('b', '', 'Note: '),
      text.startsWith('three.js') ? text : capitalised(text),
      times(count),
    ),
    lineOf(place, run.report),
    h('p', 'fix', h('b', '', 'Fix: '), fix, ' ', isAlone && drawLink(run, draw, 'See draw')),
  );
}
