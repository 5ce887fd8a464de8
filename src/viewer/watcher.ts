/** Tells when one of a script's own files is saved. */
import { existsSync, watch } from 'node:fs';
import path from 'node:path';

/** An editor may save in several steps. */
const SETTLING_MILLISECONDS = 60;
const MODULE = /\.([cm]?[jt]s|[jt]sx|json)$/;
const ANYGL_FOLDER = path.dirname(__dirname) + path.sep;

export class Watcher {
  /** A script that failed may be missing a module, which was never loaded and so is not watched. */
  wantsAnyModule = false;
  /** An editor that saves by renaming leaves another file in the place, so it is the folders that are watched. */
  private readonly namesByFolder = new Map<string, Set<string>>();
  private timer: NodeJS.Timeout | undefined;

  constructor(private readonly onSave: (file: string) => void) {}

  /** Libraries are left out. */
  add(file: string): void {
    const { dir, base } = path.parse(file);
    if (dir.split(path.sep).includes('node_modules') || file.startsWith(ANYGL_FOLDER) || !existsSync(dir)) return;
    if (this.namesByFolder.get(dir)?.add(base)) return;
    const names = new Set([base]);
    this.namesByFolder.set(dir, names);
    const watcher = watch(dir, (_, name) => {
      if (name === null || !(names.has(name) || (this.wantsAnyModule && MODULE.test(name)))) return;
      clearTimeout(this.timer);
      this.timer = setTimeout(() => this.onSave(path.join(dir, name)), SETTLING_MILLISECONDS);
    });
    // The folder has gone.
    watcher.on('error', () => this.namesByFolder.delete(dir));
  }
}
