import { expect, test } from 'vitest';

export function describeInterfaces(): void {
  test("a node's members can be taken from their interfaces, as sanitisers do", () => {
    const read = (Interface, name: string, node: Node) =>
      Object.getOwnPropertyDescriptor(Interface.prototype, name)!.get!.call(node);
    const body = read(Document, 'body', new DOMParser().parseFromString('<b>text</b>', 'text/html'));
    expect([read(Node, 'nodeName', body), read(Node, 'textContent', body)]).toEqual(['BODY', 'text']);
  });

  test('a document and a shadow root are instances of the interfaces that they inherit', () => {
    const parsed = new DOMParser().parseFromString('', 'text/html');
    const shadow = parsed.body.attachShadow({ mode: 'open' });
    expect([document, parsed, shadow].map((each) => each instanceof Document)).toEqual([true, true, false]);
    expect(shadow).toBeInstanceOf(DocumentFragment);
  });

  test('a wheel event tells where the pointer is', () => {
    const event = new WheelEvent('wheel', { clientX: 3, deltaY: 4, deltaMode: WheelEvent.DOM_DELTA_LINE });
    expect([event instanceof MouseEvent, event.clientX, event.deltaY, event.deltaMode]).toEqual([true, 3, 4, 1]);
  });

  test.each(['MouseEvent', 'WheelEvent'] as const)('a %s tells where it is in the page and in its target', (name) => {
    const target = document.body.appendChild(document.createElement('div'));
    target.style.cssText = 'position: absolute; left: 30px; top: 20px; border: 2px solid';
    const event = new window[name]('mousedown', { clientX: 50, clientY: 45, button: 2, shiftKey: true });
    target.dispatchEvent(event);
    const { x, pageX, pageY, offsetX, offsetY } = event;
    expect([x, pageX, pageY, offsetX, offsetY]).toEqual([50, 50, 45, 18, 23]);
    expect([event.getModifierState('Shift'), event.getModifierState('Alt')]).toEqual([true, false]);
    expect(Object.assign(event, { offsetX: 7 }).offsetX).toBe(7);
    let clicked: unknown;
    target.onclick = (click) => (clicked = click);
    target.click();
    expect(clicked).toBeInstanceOf(MouseEvent);
    target.remove();
  });

  test('a body gives its bytes', async () => {
    const bodies = [await fetch('data:,ab'), new Request('data:,', { method: 'POST', body: 'ab' })];
    for (const body of bodies) expect(Array.from(await body.bytes())).toEqual([97, 98]);
  });
}
