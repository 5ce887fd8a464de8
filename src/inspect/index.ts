import type { Context } from '../gl/context';
import { watchContexts } from '../gl/debug/state';
import { describeValue } from '../gl/errors';
import { type Choice, Journal } from './run/journal';
import type { Report } from './data/report';
import { noteCoreAsCaller, Site } from './run/site';
import type { SourceReader } from './run/sources';
import { watchThree } from './run/three';
import { Timeline } from './run/timeline';
import { Watcher } from './watcher';

export type { Choice, Range } from './run/journal';
export { renderPage } from './page/document';
export type { Report } from './data/report';
export type { SourceReader } from './run/sources';
export { describePlace } from './data/words';

export interface Inspection {
  /** The script is about to end with this. */
  noteException(thrown: unknown): void;
  /** Stops following contexts, and gives the report. */
  finish(script: string): Report;
}

/** Follows every context that this thread makes from now on, and tells `onCall` of each call. */
export function startInspecting(choice: Choice, read: SourceReader, onCall: () => void): Inspection {
  const journal = new Journal(choice);
  const timelines = new WeakMap<object, Timeline>();
  const watchers = new Set<Watcher>();
  const stopWatchingThree = watchThree(journal);

  function watch(gl: Context): Watcher {
    const timeline = timelines.get(gl.shared) ?? new Timeline();
    timelines.set(gl.shared, timeline);
    const watcher = new Watcher({ gl, journal, timeline, read });
    watchers.add(watcher);
    return watcher;
  }

  watchContexts((gl) => {
    noteCoreAsCaller();
    // The context has no state until its constructor has returned.
    let watcher: Watcher | undefined;
    gl.observe((name, args, run) => {
      onCall();
      watcher ??= watch(gl);
      if (name === 'destroy') watchers.delete(watcher);
      return watcher.observe(name, args, run);
    });
  });

  return {
    noteException(thrown) {
      const error = thrown as Partial<Error> | null | undefined;
      if (typeof error?.stack === 'string')
        journal.endWith(`${error.name}: ${error.message}`, new Site(error as Error).place);
      else journal.endWith(`The script threw ${describeValue(thrown)}`, null);
    },

    finish(script) {
      watchContexts(null);
      for (const watcher of watchers) watcher.end();
      stopWatchingThree();
      return journal.report(script, read);
    },
  };
}
