/** Everything in the page but the pictures. A script's words enter it only as text. */
import type { State } from '../messages';

/** Figures that changed with every frame could not be read. */
const FIGURES_EVERY_MILLISECONDS = 500;

const NOTICES: Record<string, string> = {
  busy: 'The script has not let its event loop turn for some seconds. A loop that draws needs await gl.swapBuffers(), or requestAnimationFrame.',
  closed: 'The viewer has stopped. Run anygl view again for a new address.',
};

export const byId = <Kind = HTMLElement>(id: string): Kind => document.getElementById(id) as Kind;

/** Writing the same text again would end a selection. */
function write(id: string, text: string): boolean {
  const isNew = byId(id).textContent !== text;
  if (isNew) byId(id).textContent = text;
  return isNew;
}

export function showStatus(status: string, notice = NOTICES[status] ?? ''): void {
  document.body.dataset.status = status;
  write('status', status === 'closed' ? 'Stopped' : status[0].toUpperCase() + status.slice(1));
  write('notice', notice);
  byId('notice').hidden = notice === '';
  for (const id of ['pause', 'step']) byId<HTMLButtonElement>(id).disabled = /ended|failed|closed/.test(status);
  byId<HTMLButtonElement>('restart').disabled = status === 'closed';
}

function showMessages({ problem, log }: State): void {
  const messages = byId<HTMLDetailsElement>('messages');
  messages.hidden = problem === '' && log === '';
  const hasNewHeadline = write('headline', problem || 'Messages');
  if (hasNewHeadline) messages.open = problem !== '';
  if (write('log', log) || hasNewHeadline) byId('log').scrollTop = byId('log').scrollHeight;
}

let costs: number[] = [];
let frames = 0;
let counted = { frames: 0, at: 0 };

function showFigures(): void {
  const at = performance.now();
  if (costs.length > 0) write('cost', (costs.reduce((sum, cost) => sum + cost) / costs.length).toFixed(1));
  if (counted.frames > 0)
    write('rate', String(Math.max(Math.round((1000 * (frames - counted.frames)) / (at - counted.at)), 0)));
  costs = [];
  counted = { frames, at };
}

setInterval(showFigures, FIGURES_EVERY_MILLISECONDS);

export function showState(state: State): void {
  const { script, status, isPaused, panels } = state;
  if (write('script', script)) document.title = `${script} · anygl`;
  const shown = isPaused && status === 'running' ? 'paused' : status;
  const emptiness = status === 'ended' ? 'The script ended with nothing drawn.' : 'Nothing has been drawn yet.';
  showStatus(shown, panels.length === 0 && !/failed|busy/.test(status) ? emptiness : undefined);
  write('pause', isPaused ? 'Resume' : 'Pause');
  write('frames', String(state.frames));
  write('time', (state.time / 1000).toFixed(2));
  write(
    'size',
    panels.length > 1 ? `${panels.length} canvases` : panels.map(({ width, height }) => `${width}×${height}`).join(),
  );
  if (state.frames !== frames && state.frames > 0) costs.push(state.cost);
  frames = state.frames;
  showMessages(state);
}
