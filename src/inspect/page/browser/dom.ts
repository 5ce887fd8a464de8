/** Builds elements. A string always becomes a text node, so nothing from the script can be markup. */

export type Content = Node | string | number | false | null | undefined | readonly Content[];

type Tag = keyof HTMLElementTagNameMap;
type Properties<Name extends Tag> = Partial<Omit<HTMLElementTagNameMap[Name], 'style' | 'innerHTML' | 'outerHTML'>>;

function nodesOf(content: Content): (Node | string)[] {
  if (Array.isArray(content)) return content.flatMap(nodesOf);
  if (content instanceof Node) return [content];
  return content === false || content === null || content === undefined ? [] : [String(content)];
}

export function fill(element: Element, ...content: Content[]): void {
  element.replaceChildren(...nodesOf(content));
}

/** In place of properties it takes the names of classes. */
export function h<Name extends Tag>(
  tag: Name,
  properties: Properties<Name> | string,
  ...content: Content[]
): HTMLElementTagNameMap[Name] {
  const element = document.createElement(tag);
  Object.assign(element, typeof properties === 'string' ? properties && { className: properties } : properties);
  fill(element, content);
  return element;
}

export const link = (hash: string, ...content: Content[]): HTMLElement => h('a', { href: `#${hash}` }, content);

export const detail = (...content: Content[]): HTMLElement => h('span', 'detail', content);

export const button = (label: string, title: string, onclick: () => void): HTMLButtonElement =>
  h('button', { type: 'button', title, onclick }, label);

export function table(headings: Content[], rows: Content[][], className = ''): HTMLElement {
  const head = h(
    'tr',
    '',
    headings.map((heading) => h('th', { scope: 'col' }, heading)),
  );
  const body = rows.map((cells) =>
    h(
      'tr',
      '',
      cells.map((cell) => h('td', '', cell)),
    ),
  );
  return h(
    'div',
    { className: 'scroll', tabIndex: 0 },
    h('table', className, h('thead', '', head), h('tbody', '', body)),
  );
}

export function settingList(settings: Readonly<Record<string, Content>>): HTMLElement {
  return h(
    'dl',
    '',
    Object.entries(settings).map(([name, value]) => [h('dt', '', name), h('dd', '', value)]),
  );
}

/** A titled part of a page; nothing if it has no content. */
export function part(title: string, ...content: Content[]): Content {
  const className = title.toLowerCase().replaceAll(' ', '-');
  return nodesOf(content).length > 0 && h('section', className, h('h3', '', title), content);
}
