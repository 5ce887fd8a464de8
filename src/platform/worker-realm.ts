/** Turns one of Node's threads into a place for a web worker's scripts. */
import Module from 'node:module';
import process from 'node:process';
import * as vm from 'node:vm';
import { parentPort, workerData } from 'node:worker_threads';

export const threadEnd = <Data>(): { port: NonNullable<typeof parentPort>; data: Data } => ({
  port: parentPort!,
  data: workerData,
});

/** Libraries that see these take the worker for Node, and go for its files. */
export function hideNode(): void {
  const names = ['process', 'require', 'module', 'exports', '__filename', '__dirname', 'WebSocket', 'EventSource'];
  const modules = Module.builtinModules.filter((name) => !['console', 'crypto'].includes(name));
  for (const name of [...names, ...modules]) Reflect.deleteProperty(globalThis, name);
  // anygl's own files and their packages, which load later, still need `process`.
  const { wrapper } = Module as unknown as { wrapper: string[] };
  wrapper[0] += 'const process = require("process"); return (function () {';
  wrapper[1] = `\n}).call(this);${wrapper[1]}`;
}

export interface ThreadEvents {
  /** The event loop has nothing left to wait for. */
  idle(): void;
  exception(error: unknown): void;
  rejection(reason: unknown, promise: Promise<unknown>): void;
}

export function watchThread({ idle, exception, rejection }: ThreadEvents): void {
  process.on('beforeExit', idle).on('uncaughtException', exception).on('unhandledRejection', rejection);
}

export const endThread = (): never => process.exit();

export interface ScriptHost {
  /** Makes a module's name an absolute URL. */
  resolve(specifier: string, from: string): string;
  read(url: string): Promise<string>;
}

/** Runs classic scripts and modules in this thread's global scope. Every import goes through the host. */
export class Scripts {
  private readonly modules = new Map<string, Promise<vm.Module>>();
  /** Node cannot link two graphs that share a module at once. */
  private linking: Promise<unknown> = Promise.resolve();

  constructor(private readonly host: ScriptHost) {}

  runClassic(source: string, url: string): void {
    new vm.Script(source, { filename: url, importModuleDynamically: this.importerFor(url) }).runInThisContext();
  }

  /** Settles when the graph is linked. The result is its evaluation, which a top-level `await` may hold up. */
  async linkModule(source: string, url: string): Promise<() => Promise<void>> {
    this.modules.set(url, Promise.resolve(this.compile(source, url)));
    const module = await this.linked(url);
    return () => module.evaluate();
  }

  private importerFor(
    from: string,
  ): (specifier: string, _: unknown, attributes?: { type?: string }) => Promise<vm.Module> {
    return async (specifier, _, attributes) => {
      const module = await this.linked(this.host.resolve(specifier, from), attributes?.type);
      await module.evaluate();
      return module;
    };
  }

  private compile(source: string, url: string, type?: string): vm.Module {
    if (type === 'json') {
      const value: unknown = JSON.parse(source);
      const json: vm.SyntheticModule = new vm.SyntheticModule(['default'], () => json.setExport('default', value));
      return json;
    }
    const resolve = (specifier: string): string => this.host.resolve(specifier, url);
    return new vm.SourceTextModule(source, {
      identifier: url,
      initializeImportMeta: (meta) => Object.assign(meta, { url, resolve }),
      importModuleDynamically: this.importerFor(url) as never,
    });
  }

  private fetched(url: string, type?: string): Promise<vm.Module> {
    if (!this.modules.has(url))
      this.modules.set(
        url,
        this.host.read(url).then((source) => this.compile(source, url, type)),
      );
    return this.modules.get(url)!;
  }

  private async linked(url: string, type?: string): Promise<vm.Module> {
    const module = await this.fetched(url, type);
    const link = async (): Promise<void> => {
      if (module.status !== 'unlinked') return;
      await module.link(async (specifier, { identifier }, { attributes }) =>
        this.fetched(this.host.resolve(specifier, identifier), attributes?.type),
      );
    };
    await (this.linking = this.linking.then(link, link));
    return module;
  }
}
