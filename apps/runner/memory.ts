// Peak memory, from Linux's /proc.
import { readdirSync, readFileSync } from 'node:fs';

/** Empty for a process that has ended meanwhile. */
function readAbout(process: number, name: string): string {
  try {
    return readFileSync(`/proc/${process}/${name}`, 'utf8');
  } catch (error) {
    if (['ENOENT', 'ESRCH'].includes((error as NodeJS.ErrnoException).code!)) return '';
    throw error;
  }
}

const field = (text: string, name: string): number =>
  Number(new RegExp(`^${name}:\\s+(\\d+)`, 'm').exec(text)?.[1] ?? 0);

/** The kernel's own record, in which every shared page counts in full. */
export const peakResidentBytes = (process: number): number => 1024 * field(readAbout(process, 'status'), 'VmHWM');

function familyOf(ancestor: number): number[] {
  const processes = readdirSync('/proc').map(Number).filter(Number.isInteger);
  const parents = processes.map((each) => field(readAbout(each, 'status'), 'PPid'));
  const family = [ancestor];
  for (const member of family) family.push(...processes.filter((_, index) => parents[index] === member));
  return family;
}

/** Samples the summed PSS of a process and its descendants, in which a page that they share counts once. */
export function watchProportionalBytes(ancestor: number): () => number {
  let peak = 0;
  const sample = (): number => {
    const kilobytes = familyOf(ancestor).reduce((sum, each) => sum + field(readAbout(each, 'smaps_rollup'), 'Pss'), 0);
    return (peak = Math.max(peak, 1024 * kilobytes));
  };
  const timer = setInterval(() => (readAbout(ancestor, 'status') ? sample() : clearInterval(timer)), 50).unref();
  return sample;
}
