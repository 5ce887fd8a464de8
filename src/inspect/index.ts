import type { Context } from '../gl/context';
import { watchContexts } from '../gl/debug/state';
import { Journal } from './journal';
import type { Report } from './report';
import { Timeline } from './timeline';
import { Watcher } from './watcher';

export { describePlace, renderPage } from './page/page';
export type { Place, Report } from './report';

/**
 * Follows every context that this thread makes from now on, and tells `onCall` of each call. The result stops that, and
 * gives the report.
 */
export function startInspecting(onCall: () => void): (script: string) => Report {
  const journal = new Journal();
  const timelines = new WeakMap<object, Timeline>();
  const watchers: Watcher[] = [];

  function watch(gl: Context): Watcher {
    const timeline = timelines.get(gl.shared) ?? new Timeline();
    timelines.set(gl.shared, timeline);
    return watchers[watchers.push(new Watcher({ gl, journal, timeline })) - 1];
  }

  watchContexts((gl) => {
    // The context has no state until its constructor has returned.
    let watcher: Watcher | undefined;
    gl.observe((name, args, run) => {
      onCall();
      return (watcher ??= watch(gl)).observe(name, args, run);
    });
  });

  return (script) => {
    watchContexts(null);
    for (const watcher of watchers) watcher.end();
    return journal.report(script);
  };
}
