/** Finds the tags of an SVG file, for the little that the 2D library does not read or tell. */

/** A comment or a CDATA section, whose contents are no tags, or else a tag. */
export const MARKUP =
  /<!--.*?(?:-->|$)|<!\[CDATA\[.*?(?:]]>|$)|<(\/?)([\w:.-]+)(?=[\s/>])((?:[^<>"']|"[^<"]*"|'[^<']*')*)>/gs;
export const ATTRIBUTE = /\s([\w:.-]+)\s*=\s*(["'])(.*?)\2/gs;

export const attributesIn = (tag: string): Map<string, string> =>
  new Map(Array.from(tag.matchAll(ATTRIBUTE), ([, key, , value]) => [key, value]));

export function rootAttributes(svg: string): Map<string, string> {
  for (const [, , name, rest] of svg.matchAll(MARKUP)) if (name) return attributesIn(rest);
  return new Map();
}
