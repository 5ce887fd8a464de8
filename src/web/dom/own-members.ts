/**
 * WebIDL, 3.7: a member is a property of its interface's prototype, and works on every instance. Sanitisers take
 * members from there, since markup can shadow them on an element. happy-dom departs from that in two ways.
 */
import { descriptorOf, type Global, widenInstances, wrapProperty } from '../webidl/members';

export function completeOwnMembers(dom: Global): void {
  // Each window has empty subclasses of these.
  for (const Interface of [dom.Document, dom.DocumentFragment, dom.Text, dom.Comment]) {
    const { prototype } = Interface;
    if (Object.getOwnPropertyNames(prototype).length > 1) continue;
    const { constructor: _, ...members } = Object.getOwnPropertyDescriptors(Object.getPrototypeOf(prototype));
    for (const name of Object.keys(members)) Object.defineProperty(prototype, name, members[name]);
    // The library derives its other classes from the one behind the subclass.
    widenInstances(Interface, (value) => value instanceof Object.getPrototypeOf(Interface));
  }
  // Subclasses override these, and `Node`'s own know nothing.
  const { prototype } = dom.Node;
  for (const name of ['nodeName', 'nodeValue', 'textContent'] as const) {
    const isOverridden = (node: Node): boolean => descriptorOf(node, name)?.get !== descriptorOf(prototype, name)!.get;
    wrapProperty(prototype, name, { get: (node, old) => (isOverridden(node) ? node[name] : old()) });
  }
}
