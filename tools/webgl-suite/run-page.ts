// The child process: runs each page that it is sent in a window of its own.
import { readFileSync } from 'node:fs';
import path from 'node:path';
import { pathToFileURL } from 'node:url';
import { configure } from 'anygl/webgl';
import type { Outcome } from './results';
import { openWindow } from './window';

const [root, device] = process.argv.slice(2);
const MOST_MESSAGES = 12;
const ABSENT = /^No \w+ (extension )?support|(not supported|not present|unavailable|optional).*(legal|skip)/i;
/** The suite reports these as passes, but a page that reports nothing else has checked nothing. */
const NO_CHECK = new RegExp(`successfullyParsed|not supported\\.?$|${ABSENT.source}`, 'i');

// Two pages take a script from the folder beside the suite's.
configure({ roots: [path.dirname(root)], network: false, frameRate: 1000 });

let abort = (_error: unknown): void => {};
process.on('uncaughtException', (error) => abort(error)).on('unhandledRejection', (error) => abort(error));

/** Also keeps each context, to be freed when the page ends. */
function chooseDevice({ prototype }, contexts: Set<WebGLRenderingContext>): void {
  const { getContext } = prototype;
  prototype.getContext = function (kind, attributes) {
    const isWebGL = String(kind).includes('webgl');
    const context = getContext.call(
      this,
      kind,
      isWebGL && device !== 'software' ? { ...attributes, device } : attributes,
    );
    if (isWebGL && context) contexts.add(context);
    return context;
  };
}

function runPage(page: string): Promise<Outcome> {
  const outcome: Outcome = { passed: 0, failed: 0, messages: [], seconds: 0 };
  const start = process.cpuUsage();
  const contexts = new Set<WebGLRenderingContext>();
  const testsExtension = page.includes('/extensions/');
  const fail = (message: unknown) => {
    if (++outcome.failed <= MOST_MESSAGES) outcome.messages.push(String(message).slice(0, 400));
  };
  return new Promise((resolve) => {
    const finish = () =>
      setImmediate(() => {
        const { user, system } = process.cpuUsage(start);
        const result = { ...structuredClone(outcome), seconds: (user + system) / 1e6 };
        window.close();
        for (const context of contexts) context.getExtension('WEBGL_lose_context')?.loseContext();
        // The page hears of these losses, and what it says then must not count against the next one.
        setTimeout(() => resolve(result), 2);
      });
    abort = (error) => {
      outcome.aborted = true;
      fail(`uncaught: ${(error as Error)?.stack ?? error}`);
      finish();
    };
    const harness = {
      reportResults(_url, success, message, skipped) {
        if (!success) return fail(message);
        // One real check settles it, and deqp/ reports millions.
        if (!skipped && (outcome.passed > 0 || !NO_CHECK.test(message))) outcome.passed++;
        if (testsExtension && ABSENT.test(message)) outcome.lacksExtension = true;
      },
      notifyFinished: finish,
    };

    const version = /^(conformance|deqp\/data\/gles2)\//.test(page) ? 1 : 2;
    const file = pathToFileURL(path.join(root, page));
    const window = openWindow(readFileSync(file), `${file}?webglVersion=${version}&quiet=1`, abort, (opened) => {
      opened.webglTestHarness = harness;
      chooseDevice(opened.HTMLCanvasElement, contexts);
      chooseDevice(opened.OffscreenCanvas, contexts);
    });
  });
}

process.on('message', async (page: string) => process.send!(await runPage(page)));
process.on('disconnect', () => process.exit());
