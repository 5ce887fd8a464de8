import { expect, test } from 'vitest';

export function describeInterfaces(): void {
  test("an interface's members are its prototype's own, and serve each of its objects", () => {
    const getter = (Interface: Function, name: string) =>
      Object.getOwnPropertyDescriptor(Interface.prototype, name)!.get!;
    const parsed = new DOMParser().parseFromString('<p>one</p>', 'text/html');
    const body = getter(Document, 'body').call(parsed);
    expect(getter(Text, 'wholeText').call(body.firstChild.firstChild)).toBe('one');
    const shadow = body.attachShadow({ mode: 'open' });
    expect([document, parsed].map((each) => each instanceof Document)).toEqual([true, true]);
    expect([shadow instanceof DocumentFragment, body instanceof Document]).toEqual([true, false]);
  });

  test('a wheel event tells where the pointer is', () => {
    const event = new WheelEvent('wheel', { clientX: 3, deltaY: 4, deltaMode: WheelEvent.DOM_DELTA_LINE });
    expect([event instanceof MouseEvent, event.clientX, event.deltaY, event.deltaMode]).toEqual([true, 3, 4, 1]);
  });

  test('a body gives its bytes', async () => {
    const bodies = [await fetch('data:,ab'), new Request('data:,', { method: 'POST', body: 'ab' })];
    for (const body of bodies) expect(Array.from(await body.bytes())).toEqual([97, 98]);
  });
}
