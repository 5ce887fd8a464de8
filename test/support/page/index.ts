// What `anygl/register` promises in every environment.
import { expect, test } from 'vitest';
import { describeDrawing } from './drawing';
import { describeLoading } from './loading';
import { workInProject } from './site';
import { describeSizes } from './sizes';
import { describeWorkers } from './workers';

export function describePage(): void {
  workInProject();
  test("a node's members can be taken from their interfaces, as sanitisers do", () => {
    const read = (Interface, name: string, node: Node) =>
      Object.getOwnPropertyDescriptor(Interface.prototype, name)!.get!.call(node);
    const body = read(Document, 'body', new DOMParser().parseFromString('<b>text</b>', 'text/html'));
    expect([read(Node, 'nodeName', body), read(Node, 'textContent', body)]).toEqual(['BODY', 'text']);
  });
  describeSizes();
  describeDrawing();
  describeLoading();
  describeWorkers();
}
