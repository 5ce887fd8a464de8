// The child process: runs each page that it is sent in a jsdom window of its own. It reads only the suite's files.
import { readFileSync } from 'node:fs';
import path from 'node:path';
import { fileURLToPath, pathToFileURL } from 'node:url';
import { install } from 'anygl/webgl';
import { JSDOM, ResourceLoader, VirtualConsole } from 'jsdom';

export interface Outcome {
  passed: number;
  failed: number;
  /** The first few failures. */
  messages: string[];
  /** What the page turned out to need. */
  needs?: string;
  /** It found the extension that it tests absent, which is legal. */
  lacksExtension?: boolean;
}

const [root, device] = process.argv.slice(2);
const MOST_MESSAGES = 12;
const ABSENT = /^No \w+ (extension )?support|not supported.*(legal|skip)/i;
/** With these in common, `instanceof` works between the page and anygl. */
const SHARED = /^(\w*Array(Buffer)?|DataView|TypeError|RangeError|WebAssembly|Blob|Response)$/;

function read(url: string | URL): Buffer {
  const file = fileURLToPath(url);
  if (!file.startsWith(root + path.sep)) throw new Error(`${url} is outside the suite`);
  return readFileSync(file);
}

class SuiteFiles extends ResourceLoader {
  override fetch(url: string) {
    return Object.assign((async () => read(url))(), { abort() {} });
  }
}

function serveFiles(window): void {
  const resolve = (url: string) => new URL(url, window.location.href);
  globalThis.fetch = window.fetch = async (url) => new Response(read(resolve(String(url))));
  delete window.WebSocket;
  window.XMLHttpRequest = class extends window.EventTarget {
    open(_method: string, url: string, later = true) {
      Object.assign(this, { url, later, readyState: 1 });
    }
    overrideMimeType() {}
    send() {
      const bytes = read(resolve(this.url));
      const responseText = bytes.toString();
      const response = { arraybuffer: new Uint8Array(bytes).buffer, blob: new Blob([bytes]) }[this.responseType];
      const finish = () => {
        Object.assign(this, { readyState: 4, status: 200, responseText, response: response ?? responseText });
        this.onreadystatechange?.();
        this.onload?.();
        this.dispatchEvent(new window.Event('load'));
      };
      if (this.later) window.setTimeout(finish);
      else finish();
    }
  };
}

/** Pages keep images of differences in a 2D canvas. One that draws, or reads back what it put, needs a real one. */
function scratchContext(canvas, onNeed: () => never) {
  const blank = (width: number, height: number) => ({ width, height, data: new Uint8ClampedArray(4 * width * height) });
  const scratch = {
    canvas,
    createImageData: blank,
    getImageData: (_x, _y, width, height) => blank(width, height),
    putImageData: () => void (scratch.getImageData = canvas.toDataURL = onNeed),
  };
  return new Proxy(scratch, { get: (target, name) => target[name] ?? onNeed });
}

let abort = (_error: unknown): void => {};
process.on('uncaughtException', (error) => abort(error)).on('unhandledRejection', (error) => abort(error));

function runPage(page: string): Promise<Outcome> {
  const outcome: Outcome = { passed: 0, failed: 0, messages: [] };
  const contexts = new Set<WebGLRenderingContext>();
  const fail = (message: unknown) => {
    if (++outcome.failed <= MOST_MESSAGES) outcome.messages.push(String(message).slice(0, 400));
  };
  return new Promise((resolve) => {
    const finish = () =>
      setImmediate(() => {
        const result = structuredClone(outcome);
        dom.window.close();
        for (const context of contexts) context.getExtension('WEBGL_lose_context')?.loseContext();
        // The page hears of these losses, and what it says then must not count against the next one.
        setTimeout(() => resolve(result), 2);
      });
    abort = (error) => {
      fail(`uncaught: ${(error as Error)?.stack ?? error}`);
      finish();
    };
    const virtualConsole = new VirtualConsole().on('jsdomError', (error) => {
      if (error.type === 'unhandled exception') abort(error.detail);
    });

    function needs2D(): never {
      outcome.needs = '2D drawing';
      throw new Error('the page draws in 2D');
    }

    function beforeParse(window): void {
      for (const name of Object.getOwnPropertyNames(globalThis)) {
        if (SHARED.test(name) && name !== 'Array') window[name] = globalThis[name];
      }
      serveFiles(window);
      // jsdom gives messages no source, which the suite's zero timeouts wait for. A closed window gets none.
      window.postMessage = (data) =>
        setImmediate(
          () => window.document && window.dispatchEvent(new window.MessageEvent('message', { data, source: window })),
        );
      window.requestAnimationFrame = (callback) => window.setTimeout(() => callback(window.performance.now()), 1);
      window.cancelAnimationFrame = window.clearTimeout;
      window.webglTestHarness = {
        reportResults(_url, success, message, skipped) {
          if (!success) return fail(message);
          if (!skipped) outcome.passed++;
          if (page.includes('/extensions/') && ABSENT.test(message)) outcome.lacksExtension = true;
        },
        notifyFinished: finish,
      };
      install(window);
      // jsdom fires `load` again after each script that is added later.
      let loads = 0;
      window.addEventListener('load', (event) => loads++ > 0 && event.stopImmediatePropagation());
      // Images load when their `src` is set by a script.
      window.addEventListener('DOMContentLoaded', () => {
        for (const image of window.document.querySelectorAll('img[src]')) image.src = String(image.src);
      });

      const { prototype } = window.HTMLCanvasElement;
      const { getContext } = prototype;
      prototype.getContext = function (kind, attributes) {
        if (kind === '2d') {
          return (this.scratch ??= scratchContext(this, needs2D));
        }
        const context = getContext.call(this, kind, device === 'software' ? attributes : { ...attributes, device });
        if (context) contexts.add(context);
        return context;
      };
    }

    const version = page.startsWith('conformance2') ? 2 : 1;
    const file = pathToFileURL(path.join(root, page));
    const url = `${file}?webglVersion=${version}&quiet=1`;
    const dom = new JSDOM(read(file), {
      url,
      resources: new SuiteFiles(),
      virtualConsole,
      runScripts: 'dangerously',
      beforeParse,
    });
  });
}

process.on('message', async (page: string) => process.send!(await runPage(page)));
process.on('disconnect', () => process.exit());
