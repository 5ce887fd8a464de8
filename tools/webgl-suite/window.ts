// jsdom parses a page and runs its scripts. Canvases, images, workers, frames and loading are anygl's.
import { readFileSync } from 'node:fs';
import { Script } from 'node:vm';
import { install } from 'anygl/webgl';
// Before 27, each global was read through an interceptor, which the suite's own renderer cannot afford.
import { JSDOM, ResourceLoader, VirtualConsole } from 'jsdom-27';

/** A browser's WebGL is in the page's realm. With these in common, `instanceof` works as it does there. */
const SHARED = /^(\w+Array|\w*ArrayBuffer|DataView|TypeError|RangeError|WebAssembly)$/;

/** Reading a URL refuses all but `file:`. */
const read = (url: string): Buffer => readFileSync(new URL(url));

class Files extends ResourceLoader {
  override fetch(url: string, { element }) {
    if (element?.localName === 'iframe') complete(element.contentWindow);
    return Object.assign((async () => read(url))(), { abort() {} });
  }
}

const modules = new Map<string, Script>();

/** deqp/ loads its modules with `document.write`, unless it is given this. jsdom runs written scripts too late. */
function importModule(window, url: string): boolean {
  if (!modules.has(url)) modules.set(url, new Script(read(url).toString(), { filename: url }));
  modules.get(url)!.runInContext(window);
  return true;
}

/** The `Array` of the newest page. It cannot be shared, since a page's literals have its own. */
let PageArray: ArrayConstructor | undefined;

/** deqp/ compares what these return with a literal, constructor and all. */
function returnPageArrays(window): void {
  const isFirst = !PageArray;
  PageArray = window.Array;
  if (!isFirst) return;
  const { prototype } = window.WebGL2RenderingContext;
  for (const name of ['getParameter', 'getUniform', 'getAttachedShaders']) {
    prototype[name] = new Proxy(prototype[name], {
      apply(method, context, operands) {
        const result = Reflect.apply(method, context, operands);
        return Array.isArray(result) ? PageArray!.from(result) : result;
      },
    });
  }
}

function complete(window): void {
  for (const name of Object.getOwnPropertyNames(globalThis)) if (SHARED.test(name)) window[name] = globalThis[name];
  delete window.WebSocket;
  // jsdom gives messages no source, which the suite's zero timeouts wait for. A closed window gets none.
  window.postMessage = (data) =>
    setImmediate(
      () => window.document && window.dispatchEvent(new window.MessageEvent('message', { data, source: window })),
    );
  // jsdom fires `load` again after each script that is added later.
  let loads = 0;
  window.addEventListener('load', (event) => loads++ > 0 && event.stopImmediatePropagation());
  window.CLOSURE_NO_DEPS = true;
  window.CLOSURE_IMPORT_SCRIPT = (url: string) => importModule(window, url);
  install(window);
}

export function openWindow(html: Buffer, url: string, onError: (error: unknown) => void, prepare: (window) => void) {
  const virtualConsole = new VirtualConsole().on('jsdomError', (error) => {
    if (error.type === 'unhandled-exception') onError(error.cause);
  });
  const beforeParse = (window) => {
    complete(window);
    returnPageArrays(window);
    prepare(window);
  };
  return new JSDOM(html, { url, resources: new Files(), virtualConsole, runScripts: 'dangerously', beforeParse })
    .window;
}
