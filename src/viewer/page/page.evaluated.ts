/** The viewer's page as one file, made when the package is built. */
import { createHash } from 'node:crypto';
import { readFileSync } from 'node:fs';
import { fileURLToPath } from 'node:url';
import { buildSync } from 'esbuild';

const beside = (name: string): string => fileURLToPath(new URL(name, import.meta.url));
const built = (name: string): string =>
  buildSync({ entryPoints: [beside(name)], bundle: true, minify: true, write: false }).outputFiles[0].text;
const hashOf = (text: string): string => `'sha256-${createHash('sha256').update(text).digest('base64')}'`;

const [script, style] = [built('main.ts'), built('style.css')];

export const PAGE: string = readFileSync(beside('page.html'), 'utf8')
  .replace('</head>', () => `<style>${style}</style></head>`)
  .replace('</body>', () => `<script>${script}</script></body>`);

export const POLICY: string = [
  "default-src 'none'",
  `script-src ${hashOf(script)}`,
  `style-src ${hashOf(style)}`,
  "connect-src 'self'",
  'img-src data:',
  "frame-ancestors 'none'",
].join('; ');
