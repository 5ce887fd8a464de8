/** XML documents and namespaces, which loaders of models and maps need and happy-dom only sketches. */
import { define, type Global, wrapMethod } from '../webidl/members';
import type * as xmlParser from './xml-parser';

const XML_TYPES = ['text/xml', 'application/xml', 'application/xhtml+xml', 'image/svg+xml'];

const fits = (wanted: unknown, actual: string | null): boolean => wanted === '*' || (wanted || null) === actual;

/** DOM, 4.4. It is not live. */
function elementsByNamespace(root: Document | Element, [namespace, localName]: unknown[]): object {
  const found = Array.from(root.getElementsByTagName('*')).filter(
    (element) => fits(namespace, element.namespaceURI) && fits(localName, element.localName),
  );
  return Object.assign(found, { item: (index: number) => found[index] ?? null });
}

/** DOM, 4.4: "locate a namespace". */
function namespaceOf(node: Node, prefix: unknown): string | null {
  let element = (node as Document).documentElement ?? ('localName' in node ? node : node.parentElement);
  for (; element; element = element.parentElement!) {
    if (element.namespaceURI && element.prefix === (prefix || null)) return element.namespaceURI;
    const declared = element.getAttribute(prefix ? `xmlns:${prefix}` : 'xmlns');
    if (declared !== null) return declared || null;
  }
  return null;
}

export function completeXML(dom: Global): void {
  function emptyDocument(contentType: string): Document {
    const document = new dom.XMLDocument();
    define(document, 'contentType', contentType);
    return document;
  }
  wrapMethod(dom.DOMParser.prototype, 'parseFromString', (_, [text, type], old) =>
    XML_TYPES.includes(String(type))
      ? (require('./xml-parser') as typeof xmlParser).parseXML(emptyDocument(String(type)), String(text))
      : old(),
  );
  wrapMethod(Object.getPrototypeOf(dom.document.implementation), 'createDocument', (_, [namespace, name]) => {
    const document = emptyDocument('application/xml');
    if (name) document.append(document.createElementNS((namespace as string) || null, String(name)));
    return document;
  });
  for (const { prototype } of [dom.Element, dom.XMLDocument, dom.HTMLDocument]) {
    wrapMethod<Document | Element>(prototype, 'getElementsByTagNameNS', elementsByNamespace);
  }
  wrapMethod(dom.Node.prototype, 'lookupNamespaceURI', (node, [prefix]) => namespaceOf(node, prefix));
}
