// Lists the suite's pages, and says from their text alone which are left out.
import { readFileSync } from 'node:fs';
import path from 'node:path';

const HARNESS = /(js-test-pre|js-test-post|webgl-test-utils|glsl-conformance-test|glsl-generator|unit|util)\.js$/;

/** The first that matches a page's path, text or own scripts is the reason. Most 2D drawing shows only in a run. */
const LEFT_OUT: [reason: string, pattern: RegExp][] = [
  ['crash or security', /crash|security|origin-clean|CrossOrigin|https?:\/\/[\w.]+\/\S*\.(jpg|png)/i],
  ['video', /<video|createElement\(["']video|\.(mp4|webm|ogv)\b|VideoFrame/],
  ['workers', /new Worker|^\S*offscreen/],
  ['2D drawing', /^\S*(textures\/(canvas|image_bitmap_from_canvas)|svg)/],
  ['compositing', /compositing-test|cleared after compositing|implicit-clear/],
];

/** Follows the suite's own lists, whose lines end in a page or another list. */
export function listPages(root: string, list: string): string[] {
  const lines = readFileSync(path.join(root, list), 'utf8').split('\n');
  return lines
    .map((line) => line.trim())
    .filter((line) => /^[^#/].*\.(html|txt)$/.test(line))
    .map((line) => path.posix.join(path.posix.dirname(list), line.split(/\s+/).at(-1)!))
    .flatMap((entry) => (entry.endsWith('.txt') ? listPages(root, entry) : [entry]));
}

export function whyLeftOut(root: string, page: string): string | undefined {
  const html = readFileSync(path.join(root, page), 'utf8');
  const scripts = [...html.matchAll(/<script[^>]+src=["']([^"']+\.js)["']/g)]
    .filter(([, source]) => !HARNESS.test(source))
    .map(([, source]) => readFileSync(path.join(root, path.dirname(page), source), 'utf8'));
  const text = [page, html, ...scripts].join('\n');
  return LEFT_OUT.find(([, pattern]) => pattern.test(text))?.[0];
}
