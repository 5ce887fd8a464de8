/** The files that a page may read. A model or a map style can come from a stranger, and can name any location. */
import { closeSync, fstatSync, openSync, readSync, realpathSync, statSync } from 'node:fs';
import path from 'node:path';
import process from 'node:process';
import { fileURLToPath, pathToFileURL } from 'node:url';

export const workingDirectoryURL = (): string => pathToFileURL('./').href;

/** A Windows path, whose drive would pass for a URL's scheme, becomes a `file:` URL. */
export const withoutDrive = (location: string): string =>
  path.sep === '\\' && /^[a-z]:[\\/]/i.test(location) ? pathToFileURL(location).href : location;

/** From a `file:` URL, or a path from the working directory. */
export const absolutePath = (place: string | URL): string =>
  String(place).startsWith('file:') ? fileURLToPath(String(place)) : path.resolve(String(place));

/** Follows links as far as the path exists, so that a refusal does not tell whether a file is there. */
function withoutLinks(file: string): string {
  try {
    return realpathSync.native(file);
  } catch {
    const parent = path.dirname(file);
    return parent === file ? file : path.join(withoutLinks(parent), path.basename(file));
  }
}

const isDotted = (name: string): boolean => name.startsWith('.');

function isUnder(root: string, file: string): boolean {
  const below = path.relative(root, file);
  // `..` is dotted too.
  return !path.isAbsolute(below) && !below.split(path.sep).some(isDotted);
}

function isAdmitted(file: string, roots: readonly string[]): boolean {
  const names = file.split(path.sep);
  if (names.slice(0, -1).includes('node_modules') && !isDotted(names.at(-1)!)) return true;
  const directory = process.cwd();
  // A container often starts in `/`, which holds every secret of the machine.
  const all = directory === path.dirname(directory) ? roots : [directory, ...roots];
  return all.some((root) => isUnder(withoutLinks(root), file));
}

/** Longer paths exist on no system, and would be slow to judge. */
const LONGEST_PATH = 4096;

/** The file that a `file:` URL names, or null if it is outside the roots. */
export function admittedPath(url: string, roots: readonly string[]): string | null {
  const named = fileURLToPath(url);
  if (named.length > LONGEST_PATH) return null;
  const file = withoutLinks(named);
  return isAdmitted(file, roots) ? file : null;
}

/** Null for what is missing, and for a folder, a pipe or a device. */
export function fileSize(file: string): number | null {
  try {
    const entry = statSync(file);
    return entry.isFile() ? entry.size : null;
  } catch {
    return null;
  }
}

/** The result owns its whole ArrayBuffer. */
export function readPart(file: string, start: number, end: number): Uint8Array {
  const descriptor = openSync(file, 'r');
  try {
    const bytes = new Uint8Array(Math.max(0, Math.min(end, fstatSync(descriptor).size) - start));
    for (let done = 0; done < bytes.length;) {
      const count = readSync(descriptor, bytes, done, Math.min(bytes.length - done, 2 ** 30), start + done);
      if (count === 0) return bytes.slice(0, done);
      done += count;
    }
    return bytes;
  } finally {
    closeSync(descriptor);
  }
}
