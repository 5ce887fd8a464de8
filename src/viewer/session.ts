/** `anygl view`: keeps a script running, and joins it to the tabs that are open. */
import { realpathSync } from 'node:fs';
import path from 'node:path';
import { fileURLToPath } from 'node:url';
import type { WebSocket } from 'ws';
import { launch, type Run } from '../player/launch';
import type { FrameReport, Job, Order } from '../player/protocol';
import { appendToLog, tidyLog } from './log';
import type { Request, State } from './messages';
import { type Scene, Tab } from './tab';
import { Watcher } from './watcher';

/** Several pulses of the script's event loop have been missed by then. */
const BUSY_AFTER_MILLISECONDS = 3000;
const LOG_EVERY_MILLISECONDS = 100;

const FRESH = { status: 'starting', problem: '', log: '', frames: 0, time: 0, cost: 0 } as const;

/** The files that a message from the script's process names. */
function filesIn(message: unknown): string[] {
  const { 'watch:import': urls = [], 'watch:require': files = [] } = Object(message) as Record<string, string[]>;
  const imported = urls.filter((url) => url.startsWith('file:')).map((url) => fileURLToPath(url));
  // A module that has no file is named as null.
  return [...imported, ...files.filter(Boolean)];
}

export class Session {
  private readonly tabs = new Set<Tab>();
  private readonly watcher = new Watcher((file) => this.restart(`${path.relative('', file)} changed`));
  private run: Run | null = null;
  private scene: Scene;

  constructor(private job: Job) {
    this.scene = { state: { ...FRESH, script: job.script, isPaused: false, panels: [] }, pictures: new Map() };
  }

  start(): void {
    this.watcher.add(realpathSync(this.job.script));
    void this.follow(launch(this.job));
  }

  addTab(socket: WebSocket): void {
    const tab: Tab = new Tab(socket, this.scene, (request) => {
      if (request) return this.obey(request);
      this.tabs.delete(tab);
      this.sendHold();
    });
    this.tabs.add(tab);
    this.sendHold();
  }

  private obey(request: Request): void {
    if (request.kind === 'restart') this.restart('asked by the page');
    else if (request.kind === 'visibility') this.sendHold();
    else if (request.kind === 'pause' || request.kind === 'step') {
      this.update({ isPaused: request.kind === 'step' || request.isPaused });
      this.sendHold();
      if (request.kind === 'step') this.send(request);
    } else if (request.kind === 'input') {
      const { input } = request;
      if (input.type === 'resize') this.job = { ...this.job, viewport: { width: input.width, height: input.height } };
      this.send(request);
    }
  }

  /** As in a browser, time stands still for a script that nobody can see. */
  private sendHold(): void {
    const isSeen = [...this.tabs].some(({ isVisible }) => isVisible);
    this.send({ kind: 'hold', isHeld: this.scene.state.isPaused || !isSeen });
  }

  /** An order to a script that has ended is lost. */
  private send(order: Order): void {
    this.run?.child.send(order, () => {});
  }

  private update(changes: Partial<State>, pictures = this.scene.pictures): void {
    this.scene = { state: { ...this.scene.state, ...changes }, pictures };
    for (const tab of this.tabs) tab.show(this.scene);
  }

  /** The last picture stays until there is another. */
  private restart(reason: string): void {
    console.error(`anygl: restarting (${reason})`);
    this.run?.child.kill('SIGKILL');
    void this.follow(launch(this.job));
  }

  private showFrame({ panels, time, cost }: FrameReport, news: Map<number, Buffer>): void {
    const pictures = new Map(panels.map(({ id }) => [id, news.get(id) ?? this.scene.pictures.get(id)!]));
    this.update({ status: 'running', panels, time, cost, frames: this.scene.state.frames + 1 }, pictures);
  }

  private async follow(run: Run): Promise<void> {
    const { child, reports, failure } = (this.run = run);
    const update = (changes: Partial<State>): void => void (this.run === run && this.update(changes));
    this.watcher.wantsAnyModule = false;
    update(FRESH);
    this.sendHold();
    child.on('message', (message) => filesIn(message).forEach((file) => this.watcher.add(file)));

    let log = '';
    let logTimer: NodeJS.Timeout | null = null;
    child.stderr!.setEncoding('utf8').on('data', (text: string) => {
      process.stderr.write(text);
      log = appendToLog(log, text);
      logTimer ??= setTimeout(() => {
        logTimer = null;
        update({ log: tidyLog(log) });
      }, LOG_EVERY_MILLISECONDS);
    });

    let exception = '';
    const watchdog = setTimeout(() => update({ status: 'busy' }), BUSY_AFTER_MILLISECONDS);
    for await (const [report, pictures] of reports) {
      watchdog.refresh();
      if (this.run !== run) continue;
      if (report.kind === 'frame') this.showFrame(report, pictures);
      else if (report.kind === 'exception') exception = report.text;
      else if (this.scene.state.status === 'busy') update({ status: 'running' });
    }
    clearTimeout(watchdog);
    const ending = await failure;
    if (this.run !== run) return;
    this.watcher.wantsAnyModule = ending !== null;
    update(ending ? { status: 'failed', problem: tidyLog(exception) || `The script ${ending}` } : { status: 'ended' });
    console.error(`anygl: the script ${ending ?? 'has ended'}; it runs again when it is saved`);
  }
}
