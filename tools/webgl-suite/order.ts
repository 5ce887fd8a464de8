// deqp/ takes hours, so a run that is cut short should have seen some of everything.
import path from 'node:path';
import type { Results } from './results';

/** The suite cuts a long test into pages such as `2d_formats_00.html` and `2d_formats_01.html`. */
const testOf = (page: string) => page.replace(/_?\d+\.html$/, '');

function leastBy<Item>(items: Item[], measure: (item: Item) => number): Item {
  return items.reduce((least, item) => (measure(item) < measure(least) ? item : least));
}

/** A page of the folder that has had the least time, and of the test in it that has had the least. */
export function nextPage(waiting: string[], results: Results): string {
  const spent = new Map<string, number>();
  for (const [page, { seconds }] of results) {
    for (const group of [path.dirname(page), testOf(page)]) spent.set(group, (spent.get(group) ?? 0) + seconds);
  }
  const folder = leastBy(waiting.map(path.dirname), (name) => spent.get(name) ?? 0);
  const pages = waiting.filter((page) => path.dirname(page) === folder);
  return leastBy(pages, (page) => spent.get(testOf(page)) ?? 0);
}
