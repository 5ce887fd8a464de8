// Lists the suite's pages, and says from their text alone which are left out.
import { readFileSync } from 'node:fs';
import path from 'node:path';

const HARNESS =
  /(js-test-pre|js-test-post|webgl-test-utils|glsl-conformance-test|glsl-generator|unit|util|base|deqp-deps)\.js$/;

/** A page exists to reproduce a crash if its name, title or description says so. */
const ABOUT_A_CRASH = /^\S*crash|<title>[^<]*crash|description\(\s*["'`].*crash/i;

/** These exist for the same reason, and say so only in a comment or a message. */
const OTHER_CRASHES = [
  'context-resize-changes-buffer-binding-bug',
  'copy-texture-cube-map-bug',
  'gl-vertex-attrib-unconsumed-out-of-bounds',
  'rendering-stencil-large-viewport',
  'tex-unpack-params-with-flip-y-and-premultiply-alpha',
  'texture-copying-and-deletion',
  'to-data-url-with-pack-params',
  'upload-from-srcset-with-empty-data',
];

/** Such a page checks that an image from another origin cannot be read. */
const ABOUT_ORIGINS = /loadCrossOriginImage/;

const NEEDS_VIDEO = /\.(mp4|webm|ogv)\b|VideoFrame|captureStream/;

/** Follows the suite's own lists, whose lines end in a page or another list. */
export function listPages(root: string, list = '00_test_list.txt'): string[] {
  const lines = readFileSync(path.join(root, list), 'utf8').split('\n');
  return lines
    .map((line) => line.trim())
    .filter((line) => /^[^#/].*\.(html|txt)$/.test(line))
    .map((line) => path.posix.join(path.posix.dirname(list), line.split(/\s+/).at(-1)!))
    .flatMap((entry) => (entry.endsWith('.txt') ? listPages(root, entry) : [entry]));
}

export function whyLeftOut(root: string, page: string): string | undefined {
  const html = readFileSync(path.join(root, page), 'utf8');
  if (ABOUT_A_CRASH.test(`${page}\n${html}`) || OTHER_CRASHES.includes(path.basename(page, '.html'))) {
    return 'it reproduces a crash';
  }
  if (page.includes('quickCheckAPI')) return 'it is a fuzzer';
  if (ABOUT_ORIGINS.test(html)) return 'it tests security between origins';
  const scripts = [...html.matchAll(/<script[^>]+src=["']([^"']+\.js)["']/g)]
    .filter(([, source]) => !HARNESS.test(source))
    .map(([, source]) => readFileSync(path.join(root, path.dirname(page), source), 'utf8'));
  return NEEDS_VIDEO.test([html, ...scripts].join('\n')) ? 'it needs video' : undefined;
}
