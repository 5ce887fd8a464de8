/** Frames, passes and debug groups as a tree. Only the rows that are in view are elements. */
import { counted, describePlace } from '../../data/words';
import { detail, fill, h } from './dom';
import { hashOf, isDraw, madeNoPixel, type Run, type Step, titleOf } from './run';

const ROW_PIXELS = 28;
const SPARE_ROWS = 8;

interface TreeNode {
  readonly label: string;
  /** Neighbours with one key are one folder. */
  readonly key: string;
  readonly parent: TreeNode | null;
  readonly depth: number;
  readonly step: Step | null;
  readonly children: TreeNode[];
  draws: number;
  isFlagged: boolean;
  isOpen: boolean;
}

type Folder = readonly [label: string, key: string];

/** Runs of steps into one target. */
function passesOf(steps: Step[]): Step[][] {
  const passes: Step[][] = [];
  const keyOf = ({ context, frame, target }: Step): string => `${context} ${frame} ${target?.description}`;
  const imageOf = ({ target }: Step): string | undefined =>
    target?.attachments.find(({ slot }) => slot.startsWith('colour'))?.description;
  for (const step of steps) {
    const last = passes.at(-1)?.at(-1);
    // One framebuffer may be given another image, such as the next face of a cube map.
    const continues =
      last && keyOf(last) === keyOf(step) && (imageOf(last) ?? imageOf(step)) === (imageOf(step) ?? imageOf(last));
    if (continues) passes.at(-1)!.push(step);
    else passes.push([step]);
  }
  return passes;
}

/** Debug groups that hold a whole pass go outside it, and the others inside. */
function foldersOf(pass: Step[], number: number, hasContexts: boolean): (step: Step) => Folder[] {
  const [{ context, frame, groups, target }] = pass;
  const differing = groups.findIndex((group, level) => pass.some((step) => step.groups[level] !== group));
  const shared = differing < 0 ? groups.length : differing;
  const named = (label: string): Folder => [label, label];
  const outer = [...(hasContexts ? [`Context ${context}`] : []), `Frame ${frame}`, ...groups.slice(0, shared)].map(
    named,
  );
  const label = target ? `Pass: ${target.isScreen ? 'the screen' : target.description}` : 'Pass: no target';
  return (step) => [...outer, [label, `pass ${number}`], ...step.groups.slice(shared).map(named)];
}

export class Tree {
  readonly element = h('div', { className: 'tree', role: 'tree', tabIndex: 0, ariaLabel: 'Steps' });
  private readonly window = h('div', 'rows');
  private readonly root = this.makeNode(null, '', '', null);
  private readonly leaves = new Map<Step, TreeNode>();
  private rows: TreeNode[] = [];
  private matches: Set<TreeNode> | null = null;
  private current: TreeNode | null = null;
  private readonly searchTexts = new Map<Step, string>();

  constructor(
    private readonly run: Run,
    private readonly open: (step: Step) => void,
  ) {
    const { contexts, findings, failures } = run.report;
    const flagged = new Set(
      [...findings, ...failures.filter(({ kind }) => kind !== 'exception')].map(({ draw }) => draw),
    );
    for (const [number, pass] of passesOf(run.steps).entries()) {
      const folders = foldersOf(pass, number, contexts > 1);
      for (const step of pass) this.insert(step, folders(step), isDraw(step) && flagged.has(step.number));
    }
    // Of many frames, the first is open.
    for (const frame of this.root.children.slice(1)) frame.isOpen = this.root.children.length <= 2;
    this.element.append(this.window);
    this.element.onscroll = () => this.render();
    this.element.onkeydown = (event) => this.press(event);
    new ResizeObserver(() => this.scrollToCurrent()).observe(this.element);
    this.layOut();
  }

  /** The steps that the search leaves. */
  get steps(): Step[] {
    return this.run.steps.filter((step) => this.matches?.has(this.leaves.get(step)!) ?? true);
  }

  select(step: Step | undefined): void {
    this.current = step ? this.leaves.get(step)! : null;
    for (let node = this.current?.parent; node; node = node.parent) node.isOpen = true;
    this.layOut();
    this.scrollToCurrent();
  }

  /** Keeps the steps that have every word. */
  search(query: string): void {
    const words = query.toLowerCase().split(/\s+/).filter(Boolean);
    this.matches = words.length > 0 ? new Set() : null;
    for (const [step, leaf] of this.matches ? this.leaves : []) {
      if (!this.searchTexts.has(step)) this.searchTexts.set(step, this.searchTextOf(leaf).toLowerCase());
      if (!words.every((word) => this.searchTexts.get(step)!.includes(word))) continue;
      for (let node: TreeNode | null = leaf; node; node = node.parent)
        this.matches!.add(Object.assign(node, { isOpen: true }));
    }
    this.element.scrollTop = 0;
    this.layOut();
  }

  private searchTextOf({ step, label, parent }: TreeNode): string {
    const { programs, sources } = this.run.report;
    const words = [label, step!.call, step!.summary, describePlace(step!.place, sources)];
    for (let node = parent; node; node = node.parent) words.push(node.label);
    if (!isDraw(step!)) return words.join('\n');
    const { vertexArray, outcome, program, samplers, buffers } = step;
    const names = [
      ...samplers.flatMap(({ name, texture }) => [name, texture]),
      ...buffers.map(({ description }) => description),
    ];
    return [...words, vertexArray, outcome, programs[program]?.description, ...names].join('\n');
  }

  private makeNode(parent: TreeNode | null, label: string, key: string, step: Step | null): TreeNode {
    const node = {
      label,
      key,
      parent,
      depth: parent ? parent.depth + 1 : 0,
      step,
      children: [],
      draws: 0,
      isFlagged: false,
      isOpen: true,
    };
    parent?.children.push(node);
    return node;
  }

  private insert(step: Step, folders: Folder[], isFlagged: boolean): void {
    let parent = this.root;
    for (const [label, key] of folders) {
      const last = parent.children.at(-1);
      parent = last && !last.step && last.key === key ? last : this.makeNode(parent, label, key, null);
    }
    const leaf = this.makeNode(parent, titleOf(step), '', step);
    this.leaves.set(step, leaf);
    for (let node: TreeNode | null = leaf; node; node = node.parent) {
      node.draws += Number(isDraw(step));
      node.isFlagged ||= isFlagged;
    }
  }

  private layOut(): void {
    const below = ({ children }: TreeNode): TreeNode[] =>
      children.flatMap((child) =>
        this.matches && !this.matches.has(child) ? [] : [child, ...(child.isOpen ? below(child) : [])],
      );
    this.rows = below(this.root);
    this.window.style.height = `${this.rows.length * ROW_PIXELS}px`;
    this.render();
  }

  private scrollToCurrent(): void {
    const { element } = this;
    const top = this.rows.indexOf(this.current!) * ROW_PIXELS;
    const isInView = top >= element.scrollTop && top + ROW_PIXELS <= element.scrollTop + element.clientHeight;
    if (top >= 0 && !isInView) element.scrollTop = top - element.clientHeight / 2;
    this.render();
  }

  private render(): void {
    const { scrollTop, clientHeight } = this.element;
    const first = Math.max(0, Math.floor(scrollTop / ROW_PIXELS) - SPARE_ROWS);
    const shown = this.rows.slice(first, first + Math.ceil(clientHeight / ROW_PIXELS) + 2 * SPARE_ROWS);
    this.window.style.paddingTop = `${first * ROW_PIXELS}px`;
    fill(
      this.window,
      shown.map((node, at) => this.row(node, first + at)),
      this.matches?.size === 0 && detail('No step has these words.'),
    );
    this.element.setAttribute('aria-activedescendant', `row-${this.rows.indexOf(this.current!)}`);
  }

  private row(node: TreeNode, at: number): HTMLElement {
    const { step, label, depth, draws, isFlagged, isOpen } = node;
    const classes = ['row', isFlagged && 'flagged', step && madeNoPixel(step) && 'blank'].filter(Boolean).join(' ');
    const properties = {
      id: `row-${at}`,
      className: classes,
      role: 'treeitem',
      title: label,
      ariaLevel: String(depth),
      ariaSelected: String(node === this.current),
    };
    const content = [h('span', 'label', label), !step && detail(counted(draws, 'draw'))];
    const row = step
      ? h('a', { ...properties, href: `#${hashOf(step)}`, tabIndex: -1 }, content)
      : h('div', { ...properties, ariaExpanded: String(isOpen), onclick: () => this.setOpen(node, !isOpen) }, content);
    row.style.setProperty('--depth', String(depth - 1));
    return row;
  }

  private setOpen(folder: TreeNode, isOpen: boolean): void {
    folder.isOpen = isOpen;
    this.current = folder;
    this.layOut();
  }

  private moveTo(node: TreeNode | undefined): void {
    if (node?.step) return this.open(node.step);
    if (node && node !== this.root) this.current = node;
    this.scrollToCurrent();
  }

  /** The keys of any tree. On a step, left and right are left to the page, which goes to its neighbours. */
  private press(event: KeyboardEvent): void {
    const { rows, current } = this;
    const at = rows.indexOf(current!);
    const page = Math.floor(this.element.clientHeight / ROW_PIXELS);
    const row = { ArrowUp: at - 1, ArrowDown: at + 1, PageUp: at - page, PageDown: at + page, Home: 0, End: Infinity }[
      event.key
    ];
    const folder = current && !current.step ? current : null;
    if (row !== undefined) this.moveTo(rows[Math.min(Math.max(row, 0), rows.length - 1)]);
    else if (folder && (event.key === 'Enter' || event.key === ' ')) this.setOpen(folder, !folder.isOpen);
    else if (folder && event.key === 'ArrowRight') this.setOpen(folder, true);
    else if (folder && event.key === 'ArrowLeft' && folder.isOpen) this.setOpen(folder, false);
    else if (folder && event.key === 'ArrowLeft') this.moveTo(folder.parent!);
    else return;
    event.preventDefault();
    event.stopPropagation();
  }
}
