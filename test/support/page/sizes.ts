import { configure } from 'anygl/register';
import { afterEach, describe, expect, test, vi } from 'vitest';
import { next } from './site';

function markup(html: string): HTMLElement {
  document.body.innerHTML = html;
  return document.querySelector('#it')!;
}

const rectOf = (element: Element) =>
  (({ x, y, width, height }) => [x, y, width, height])(element.getBoundingClientRect());

export function describeSizes(): void {
  describe('sizes', () => {
    afterEach(() => configure({ viewport: { width: 1024, height: 768 }, devicePixelRatio: 1 }));
    const box = (inner: string, style = '') => `<div style="width: 400px; height: 200px; ${style}">${inner}</div>`;

    // Chromium gives the same in a page with no doctype, whose body has no margin.
    test.each([
      ['a block', '<div id=it></div>', [0, 0, 1024, 0]],
      ['percentages', box('<div id=it style="width: 50%; height: 25%"></div>'), [0, 0, 200, 50]],
      ['a height past a parent with none', '<div><div id=it style="height: 100%"></div></div>', [0, 0, 1024, 768]],
      ['units', '<div id=it style="font-size: 10px; width: calc(50vw - 1.2em); height: 1in"></div>', [0, 0, 500, 96]],
      [
        'a style sheet',
        '<style>.a { width: 30px; height: 2rem }</style><p id=it class=a style="margin: 0"></p>',
        [0, 0, 30, 32],
      ],
      [
        'a frame',
        box('<div id=it style="height: 100%"></div>', 'padding: 10px; border: 2px solid red; box-sizing: border-box'),
        [12, 12, 376, 176],
      ],
      [
        'insets',
        box('<div id=it style="position: absolute; inset: 10px 20px"></div>', 'position: relative'),
        [20, 10, 360, 180],
      ],
      ['limits', box('<div id=it style="max-width: 100px; min-height: 7px"></div>'), [0, 0, 100, 7]],
      ['a canvas', '<canvas id=it width=40 height=20 style="display: block; width: 100px"></canvas>', [0, 0, 100, 50]],
      ['contents', '<div id=it><div style="height: 5px"></div><div style="height: 6px"></div></div>', [0, 0, 1024, 11]],
      [
        'a flex item',
        box('<div id=it style="flex: 1"></div><div style="width: 100px"></div>', 'display: flex'),
        [0, 0, 300, 200],
      ],
      ['a hidden parent', box('<canvas id=it></canvas>', 'display: none'), [0, 0, 0, 0]],
      [
        'a shape',
        '<svg style="display: block"><g id=it transform="translate(5 6) scale(2)"><rect x=1 width=3 height=4 /></g></svg>',
        [7, 6, 6, 8],
      ],
    ])('follow %s', (_, html, expected) => {
      expect(rectOf(markup(html))).toEqual(expected);
    });

    test('are told by every member', () => {
      const element = markup(
        '<div id=it style="width: 10px; height: 20px; padding: 1px; border: 2px solid red; font-size: 2ex"></div>',
      );
      expect([element.clientWidth, element.clientHeight, element.offsetWidth, element.clientLeft]).toEqual([
        12, 22, 16, 2,
      ]);
      const { marginTop, position, fontSize } = getComputedStyle(element);
      expect([marginTop, position, fontSize]).toEqual(['0px', 'static', '16px']);
      expect(document.createElement('canvas').clientWidth).toBe(300);
    });

    test('of text come from its font', () => {
      const text = markup(
        '<svg><text id=it text-anchor=middle style="font-size: 100px; font-family: monospace">abc</text></svg>',
      );
      const { x, width } = (text as never as SVGTextElement).getBBox();
      expect([Math.round(x), Math.round(width)]).toEqual([-90, 180]);
    });

    test('reach observers when an ancestor or the viewport changes', async () => {
      const element = markup('<div style="width: 50%"><div id=it style="height: 10px"></div></div>');
      const widths: number[] = [];
      const shown: boolean[] = [];
      const resizes = new ResizeObserver(([entry]) => widths.push(entry.devicePixelContentBoxSize[0].inlineSize));
      resizes.observe(element, { box: 'device-pixel-content-box' });
      new IntersectionObserver(([entry]) => shown.push(entry.isIntersecting)).observe(element);
      await vi.waitFor(() => expect(widths).toEqual([512]));
      element.parentElement!.style.width = '25%';
      await vi.waitFor(() => expect(widths).toEqual([512, 256]));
      const query = matchMedia('(max-width: 500px)');
      const events = Promise.all([next(window, 'resize'), next(query, 'change')]);
      configure({ viewport: { width: 400, height: 300 }, devicePixelRatio: 2 });
      await events;
      expect([innerWidth, devicePixelRatio, query.matches]).toEqual([400, 2, true]);
      await vi.waitFor(() => expect(widths).toEqual([512, 256, 200]));
      resizes.disconnect();
      element.remove();
      await vi.waitFor(() => expect(shown).toEqual([true, false]));
      expect(widths).toHaveLength(3);
    });
  });

  test('the callbacks of a frame share a timestamp', async () => {
    const slow = new Promise((resolve) =>
      requestAnimationFrame((time) => {
        for (const end = performance.now() + 2; performance.now() < end;);
        resolve(time);
      }),
    );
    const [first, second] = await Promise.all([slow, new Promise(requestAnimationFrame)]);
    expect(second).toBe(first);
    expect(await new Promise(requestAnimationFrame)).toBeGreaterThan(first as number);
  });
}
