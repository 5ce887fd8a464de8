/** The 2D library ignores a text position in `em`, by which charts align labels and break lines. */
import { toPixels } from '../css-values/lengths';

/** A comment, a CDATA section, or a tag. XML allows no `<` inside a tag, which keeps the search linear. */
const MARKUP =
  /<!--.*?(?:-->|$)|<!\[CDATA\[.*?(?:\]\]>|$)|<(\/?)[\w:.-]+(?![\w:.-])((?:"[^"<]*"|'[^'<]*'|[^"'<>])*)>/gs;
const IN_STYLE = /["';\s]font(?:-size)?\s*:[^;"':]*?(?<![\d.])([\d.]+(?:[a-z]+|%))/;
const IN_ATTRIBUTE = /\sfont-size\s*=\s*["']([^"']+)/;
const POSITION = /\sd?[xy]\s*=\s*["'][^"']*/g;
const NO_VIEWPORT = { innerWidth: NaN, innerHeight: NaN };

/** Writes those positions in pixels. A font size comes from attributes and inline styles, not from a style sheet. */
export function withoutEms(svg: string): string {
  const sizes = [16];
  return svg.replace(MARKUP, (tag, closes: string | undefined, attributes: string | undefined) => {
    if (attributes === undefined) return tag;
    if (closes) {
      if (sizes.length > 1) sizes.pop();
      return tag;
    }
    const outer = (): number => sizes.at(-1)!;
    const written = (IN_STYLE.exec(attributes) ?? IN_ATTRIBUTE.exec(attributes))?.[1] ?? '';
    const size =
      toPixels(written, { percent: outer, em: outer, rem: () => sizes[0], viewport: NO_VIEWPORT }) ?? outer();
    if (!attributes.endsWith('/')) sizes.push(size);
    return tag.replace(POSITION, (position) =>
      position.replace(/(?<![\d.])([\d.]+)em\b/g, (_, ems) => String(ems * size)),
    );
  });
}
