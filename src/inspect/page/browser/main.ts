/** The page: it unpacks the report, and shows the view that the address names. */
import type { Report } from '../../data/report';
import { type SharedReport, unshare } from '../../data/sharing';
import { button, fill, h, link } from './dom';
import { fromBase64, inflate } from './pictures';
import { hashOf, Run, type Step } from './run';
import { Tree } from './tree';
import { Views } from './views';

class Page {
  private readonly run: Run;
  private readonly views: Views;
  private readonly tree: Tree;
  private readonly main = h('main', '');
  private readonly search = h('input', {
    type: 'search',
    placeholder: 'Search, or a draw’s number',
    ariaLabel: 'Search the steps',
  });
  private readonly sections: HTMLElement[];
  private readonly nav: HTMLElement;
  private hash: string | null = null;

  constructor(report: Report) {
    const { script, failures, findings, events, programs } = report;
    this.run = new Run(report);
    this.views = new Views(this.run);
    this.tree = new Tree(this.run, (step) => this.go(hashOf(step)));
    this.sections = [
      link('findings', `Findings (${failures.length + findings.length})`),
      link('events', `Errors and waits (${events.length})`),
      link('memory', 'Memory'),
      link('programs', `Programs (${programs.length})`),
    ];
    this.sections[0].classList.toggle('flagged', failures.length + findings.length > 0);
    const keys = h('p', 'detail keys', '← → step, [ ] frame, / search');
    this.nav = h(
      'nav',
      { ariaLabel: 'The run' },
      h('div', 'sections', this.sections),
      this.search,
      this.tree.element,
      keys,
    );
    const header = h(
      'header',
      '',
      h('h1', { title: script }, script.replace(/^.*[\\/]/, '')),
      button('←', 'The step before', () => this.stepBy(-1)),
      button('→', 'The next step', () => this.stepBy(1)),
      Object.assign(
        button('Steps', 'Show or hide the steps', () => this.nav.classList.toggle('open')),
        { className: 'menu' },
      ),
    );
    document.title = `${script} – anygl inspector`;
    document.body.append(h('div', 'side', header, this.nav), this.main);

    this.search.oninput = () => this.tree.search(this.search.value);
    this.search.onkeydown = (event) => this.pressInSearch(event);
    this.nav.onclick = ({ target }) => void ((target as Element).closest('a') && this.nav.classList.remove('open'));
    addEventListener('hashchange', () => this.show());
    addEventListener('keydown', (event) => this.press(event));
    this.show();
  }

  private get step(): Step | undefined {
    return this.run.stepAt(this.hash!);
  }

  private go(hash: string): void {
    location.hash = hash;
    this.show();
  }

  private show(): void {
    const hash = location.hash.slice(1) || 'findings';
    if (hash === this.hash) return;
    // From draw to draw the place on the page is kept, so that one value can be watched.
    const keepsPlace = this.step && this.run.stepAt(hash);
    this.hash = hash;
    const [title, content] = this.views.at(hash);
    fill(this.main, h('h2', '', title), content);
    if (!keepsPlace) scrollTo(0, 0);
    for (const section of this.sections)
      section.ariaCurrent = section.getAttribute('href') === `#${hash}` ? 'page' : null;
    this.tree.select(this.step);
  }

  private stepBy(direction: number): void {
    const from = this.step?.step ?? 0;
    const { steps } = this.tree;
    const next = direction > 0 ? steps.find(({ step }) => step > from) : steps.findLast(({ step }) => step < from);
    if (next || direction < 0) this.go(next ? hashOf(next) : 'findings');
  }

  private frameBy(direction: number): void {
    const { frame = 0, context = 1 } = this.step ?? {};
    const frames = this.tree.steps.filter(
      (step) => step.context === context && Math.sign(step.frame - frame) === direction,
    );
    const nearest = frames.at(direction > 0 ? 0 : -1)?.frame;
    const first = frames.find((step) => step.frame === nearest);
    if (first) this.go(hashOf(first));
  }

  private pressInSearch(event: KeyboardEvent): void {
    const { search, tree } = this;
    event.stopPropagation();
    if (!['Enter', 'ArrowDown', 'Escape'].includes(event.key)) return;
    event.preventDefault();
    const number = /^\s*(\d[\d,]*)\s*$/.exec(search.value)?.[1].replaceAll(',', '');
    if (number || event.key === 'Escape') tree.search((search.value = ''));
    tree.element.focus();
    if (event.key === 'Escape' || (!number && tree.steps.length === 0)) return;
    this.go(number ? `draw-${Number(number)}` : hashOf(tree.steps[0]));
    this.nav.classList.remove('open');
  }

  private press(event: KeyboardEvent): void {
    const { key, altKey, ctrlKey, metaKey, target } = event;
    // These scroll a wide table, or choose from a list.
    const isTaken = key.startsWith('Arrow') && (target as Element).matches('select, .scroll');
    if (altKey || ctrlKey || metaKey || isTaken) return;
    if (key === 'ArrowLeft' || key === 'k') this.stepBy(-1);
    else if (key === 'ArrowRight' || key === 'j') this.stepBy(1);
    else if (key === '[' || key === ']') this.frameBy(key === ']' ? 1 : -1);
    else if (key === '/') {
      this.nav.classList.add('open');
      this.search.select();
    } else return;
    event.preventDefault();
  }
}

const packed = document.getElementById('report')!;
void inflate(fromBase64(packed.textContent!))
  .then((bytes) => JSON.parse(new TextDecoder().decode(bytes)))
  .then((report: SharedReport) => new Page(unshare(report)));
packed.remove();
