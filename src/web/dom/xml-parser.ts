/** HTML, 8.5.1: XML into a document. happy-dom's own parser refuses CDATA, and knows no namespaces of attributes. */
import { SaxesParser } from 'saxes';

const ERROR_NAMESPACE = 'http://www.mozilla.org/newlayout/xml/parsererror.xml';

/** Drawing programs name their namespaces so. These are short plain text, so a small file cannot swell. */
const PLAIN_ENTITY = /<!ENTITY\s+([^\s%]+)\s+(?:"([^"<&]{0,256})"|'([^'<&]{0,256})')\s*>/g;

function build(document: Document, text: string): void {
  const parser = new SaxesParser({ xmlns: true });
  let parent: Node = document;
  const addText = (data: string): unknown => parent === document || parent.appendChild(document.createTextNode(data));
  parser.on('doctype', (declarations) => {
    for (const [, name, double, single] of declarations.matchAll(PLAIN_ENTITY))
      parser.ENTITIES[name] = double ?? single;
  });
  parser.on('opentag', ({ uri, name, attributes }) => {
    const element = document.createElementNS(uri || null, name);
    for (const each of Object.values(attributes)) element.setAttributeNS(each.uri || null, each.name, each.value);
    parent = parent.appendChild(element);
  });
  parser.on('closetag', () => (parent = parent.parentNode!));
  parser.on('text', addText);
  parser.on('cdata', addText);
  parser.on('comment', (data) => parent.appendChild(document.createComment(data)));
  parser.write(text).close();
}

/** Fills an empty document. As in browsers, a fault is told by a `<parsererror>`, and is not thrown. */
export function parseXML(document: Document, text: string): Document {
  try {
    build(document, text);
  } catch (error) {
    const report = document.createElementNS(ERROR_NAMESPACE, 'parsererror');
    report.textContent = (error as Error).message;
    document.replaceChildren(report);
  }
  return document;
}
