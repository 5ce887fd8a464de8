import 'anygl/register';
import { pathToFileURL } from 'node:url';
import { createCanvas, loadImage } from 'anygl/webgl';
import { describe, expect, test, vi } from 'vitest';
import { pixelsIn, QUARTERS_URL } from '../support/canvases';
import { describePage } from '../support/page';
import { next, serve, write } from '../support/page/site';
import { resultOf } from '../support/processes';

describe('in bare Node', () => {
  describePage();

  test("the global object is the window, and Node's events pass through the DOM", () => {
    expect([window, document.defaultView, self]).toEqual(Array(3).fill(globalThis));
    const child = document.body.appendChild(document.createElement('p'));
    const heard: unknown[] = [];
    const event = new CustomEvent('mine', { bubbles: true, cancelable: true, detail: 4 });
    addEventListener('mine', (each) => (heard.push(each === event, each.target === child), each.preventDefault()));
    expect([child.dispatchEvent(event), event.defaultPrevented, heard]).toEqual([false, true, [true, true]]);
    expect([child instanceof EventTarget, new MouseEvent('click') instanceof Event]).toEqual([true, true]);
  });

  test('the window and the navigator are of their classes', () => {
    expect([window instanceof Window, document instanceof Window]).toEqual([true, false]);
    expect(navigator).toBeInstanceOf(Navigator);
  });

  describe('XML', () => {
    const parse = (text: string) => new DOMParser().parseFromString(text, 'application/xml');

    test('is read as programs write it', () => {
      const { documentElement: root } = parse(
        `\ufeff<?xml version='1.0'?>\r\n<!DOCTYPE é [<!ENTITY ns "u">]><é xmlns="&ns;">a\r\n<![CDATA[<b>]]></é>`,
      );
      expect([root.tagName, root.namespaceURI, root.textContent]).toEqual(['é', 'u', 'a\n<b>']);
    });

    test('has namespaces', () => {
      const model = parse('<Model xmlns="u" xmlns:m="v"><m:color m:hue="1"/><color/></Model>');
      const [prefixed, plain] = Array.from(model.querySelectorAll('Model > color'));
      expect([prefixed.tagName, prefixed.getAttributeNS('v', 'hue'), plain.tagName]).toEqual(['m:color', '1', 'color']);
      expect(Array.from(model.getElementsByTagNameNS('v', 'color'))).toEqual([prefixed]);
      expect(model.documentElement.getElementsByTagNameNS('*', 'color')).toHaveLength(2);
      expect(['m', null, 'n'].map((prefix) => plain.lookupNamespaceURI(prefix))).toEqual(['v', 'u', null]);
      const made = document.implementation.createDocument('u', 'Root');
      expect(new XMLSerializer().serializeToString(made)).toBe('<Root xmlns="u"/>');
    });

    test.each(['', '<a>', '<m:a/>', '<!DOCTYPE a [<!ENTITY b "c"><!ENTITY d "&b;&b;">]><a>&d;</a>'])(
      '"%s" gives a parsererror',
      (text) => expect(parse(text).querySelector('parsererror')!.textContent).toMatch(/^\d+:\d+: \w/),
    );
  });

  test('the window can post to itself', async () => {
    postMessage({ a: 1 }, '*');
    const { data, source } = await next(window, 'message');
    expect([data, source === window]).toEqual([{ a: 1 }, true]);
  });

  test('the page has a script, as every page that runs has', () => {
    expect(document.querySelectorAll('head script')).toHaveLength(1);
  });

  test('one signal removes any number of listeners, with no warning of a leak', () => {
    const warn = vi.spyOn(process, 'emitWarning');
    const [controller, listener] = [new AbortController(), vi.fn<() => void>()];
    for (let nth = 0; nth < 20; nth++) addEventListener(`event${nth}`, listener, { signal: controller.signal });
    controller.abort();
    dispatchEvent(new Event('event19'));
    expect([warn.mock.calls, listener.mock.calls]).toEqual([[], []]);
    warn.mockRestore();
  });

  test("the canvases and images of anygl/webgl are the page's", async () => {
    const canvas = document.body.appendChild(createCanvas(3, 1));
    expect([canvas.clientWidth, canvas.toBuffer().readUInt32BE(16)]).toEqual([3, 3]);
    expect(await loadImage(QUARTERS_URL)).toBeInstanceOf(HTMLImageElement);
  });

  test.each([
    ['screen and (min-width: 64em) and (orientation: landscape)', true],
    ['print, (700px < height <= 768px)', true],
    ['(resolution: 1dppx)', true],
    ['(-webkit-min-device-pixel-ratio: 1.5)', false],
    ['not all and (hover)', false],
    ['(prefers-color-scheme: dark)', false],
    ['(min-aspect-ratio: 16/9)', false],
  ])('%s is %s', (query, expected) => expect(matchMedia(query).matches).toBe(expected));

  test('the DOM loads style sheets through the loader, and no script or frame', async () => {
    const logged = vi.spyOn(console, 'error').mockImplementation(() => {});
    const add = (name: string, members: object) => {
      const element = Object.assign(document.createElement(name), members);
      return [next(element, 'load', 'error'), document.body.append(element)][0]!;
    };
    document.body.innerHTML = '<p id=a></p><p id=b></p>';
    await add('link', { rel: 'stylesheet', href: pathToFileURL(write('a.css', '#a { width: 9px }')).href });
    await add('link', { rel: 'stylesheet', href: pathToFileURL(write('../b.css', '#b { width: 9px }')).href });
    expect(['#a', '#b'].map((id) => document.querySelector(id)!.clientWidth)).toEqual([9, 1024]);
    expect(String(logged.mock.calls[0][0])).toMatch(/configure\(\{ roots/);
    let requests = 0;
    const src = await serve((_, response) => response.end(`globalThis.ran = ${++requests}`));
    expect((await add('script', { src })).type).toBe('error');
    await add('iframe', { src });
    expect(requests).toBe(0);
    logged.mockRestore();
  });

  test('pixi.js draws text and a gradient', async () => {
    const { Application, FillGradient, Graphics, Text } = await import('pixi.js');
    const app = new Application();
    await app.init({ width: 64, height: 64, autoStart: false });
    const colorStops = ['red', 'blue'].map((color, offset) => ({ color, offset }));
    const bar = new Graphics().rect(0, 0, 64, 4).fill(new FillGradient({ end: { x: 1, y: 0 }, colorStops }));
    app.stage.addChild(bar, new Text({ text: 'Hi', y: 4, style: { fontSize: 48, fill: 'lime' } }));
    app.render();
    const pixels = pixelsIn(app.canvas.toDataURL());
    app.destroy();
    expect([pixels[0][0] > 240, pixels[63][2] > 240]).toEqual([true, true]);
    expect(pixels.filter(([, green]) => green > 240).length).toBeGreaterThan(200);
  });

  test('fake timers drive frames, and stall no load', async () => {
    vi.useFakeTimers({ toFake: ['setTimeout', 'clearTimeout', 'setImmediate'] });
    try {
      const callback = vi.fn<() => number>(() => requestAnimationFrame(callback));
      callback();
      vi.advanceTimersByTime(32);
      expect(callback).toHaveBeenCalledTimes(3);
      cancelAnimationFrame(callback.mock.results.at(-1)!.value);
      expect(await (await fetch(pathToFileURL(write('now.txt', 'now')))).text()).toBe('now');
    } finally {
      vi.useRealTimers();
    }
  });
});

describe('a process', () => {
  const run = (body: string) => resultOf(body, { before: "require('anygl/register')" });
  const WORKER = 'const start = (source) => new Worker(URL.createObjectURL(new Blob([source])));';

  test('loads the DOM and the 2D library on first use', () => {
    const body = `const loaded = () => ['happy-dom', 'napi-rs'].filter((name) => Object.keys(require.cache).join().includes(name));
      await new Promise(requestAnimationFrame);
      await fetch('package.json');
      const steps = [window && navigator && loaded()];
      const canvas = document.createElement('canvas');
      steps.push(canvas.clientWidth && loaded());
      steps.push(canvas.getContext('2d') && loaded());
      return steps;`;
    expect(run(body)).toEqual([[], ['happy-dom'], ['happy-dom', 'napi-rs']]);
  });

  test('waits for a busy worker, and for no idle worker or port', () => {
    const body = `${WORKER}
      const worker = start('new MessageChannel().port1.onmessage = () => {}; onmessage = ({ ports: [port] }) => ' +
        'port.onmessage = ({ data }) => setTimeout(() => port.postMessage(data + 1), 30)');
      const { port1, port2 } = new MessageChannel();
      worker.postMessage(null, [port2]);
      let count = 0;
      while (count < 3) {
        await sleep(30);
        port1.postMessage(count);
        count = (await new Promise((resolve) => (port1.onmessage = resolve))).data;
      }
      return count;`;
    expect(run(body)).toBe(3);
  });

  test("gives a worker its environment's settings", () => {
    const body = `${WORKER}
      const worker = start('try { new OffscreenCanvas(1, 1).getContext("webgl") } catch ({ message }) { postMessage(message) }');
      return (await new Promise((resolve) => (worker.onmessage = resolve))).data;`;
    expect(resultOf(body, { before: "require('anygl/register')", env: { ANYGL_THREADS: 'many' } })).toMatch(
      /ANYGL_THREADS/,
    );
  });

  test('lets go of an observed canvas that has left the page', () => {
    const body = `const references = [];
      for (let count = 0; count < 20; count++) {
        const canvas = document.body.appendChild(document.createElement('canvas'));
        await new Promise((resolve) => new ResizeObserver(resolve).observe(canvas));
        canvas.remove();
        references.push(new WeakRef(canvas));
      }
      for (let count = 0; count < 3; count++) await sleep(1).then(() => gc());
      return references.filter((each) => each.deref()).length;`;
    expect(resultOf(body, { before: "require('anygl/register')", flags: ['--expose-gc'] })).toBeLessThan(3);
  });

  test("gives a frame's exception to the window, and runs the other callbacks", () => {
    const body = `const heard = [];
      addEventListener('error', (event) => (heard.push(event instanceof ErrorEvent, event.error.message), event.preventDefault()));
      requestAnimationFrame(() => { throw new Error('mine'); });
      await new Promise(requestAnimationFrame);
      return heard;`;
    expect(run(body)).toEqual([true, 'mine']);
  });

  test('fails with an exception that nothing listens for', () => {
    expect(() => run('requestAnimationFrame(() => missingInFrame); return 1;')).toThrow(
      /missingInFrame is not defined/,
    );
    expect(() => run(`${WORKER} start('missingInWorker'); return 1;`)).toThrow(/missingInWorker is not defined/);
  });

  test('that starts in the root of the file system reads nothing there', () => {
    const body = `const file = require('node:path').resolve('package.json');
      process.chdir('/');
      return fetch(file).then(() => 'read', String);`;
    expect(run(body)).toMatch(/configure\(\{ roots/);
  });
});
