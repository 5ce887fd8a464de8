/** What this process may use of the machine, which in a container is less than the machine has. */
import { readFileSync } from 'node:fs';
import { availableParallelism, totalmem } from 'node:os';

/** Empty where there is no such file, as on any system but Linux. */
function textOf(file: string): string {
  try {
    return String(readFileSync(file, 'latin1'));
  } catch {
    return '';
  }
}

/** In cores, from the files of cgroups version 2 or 1. "max" and -1 mean no quota. */
function quotaIn(folder: string, isVersion2: boolean): number {
  const [quota, period] = isVersion2
    ? textOf(`${folder}/cpu.max`).split(' ')
    : [textOf(`${folder}/cpu.cfs_quota_us`), textOf(`${folder}/cpu.cfs_period_us`)];
  const cores = Number(quota) / Number(period);
  return cores > 0 ? cores : Infinity;
}

/** The tightest quota of the process's group and those above it. A container may see its own group as the root. */
export function cpuQuota(root = ''): number {
  let cores = Infinity;
  for (const [, controllers, group] of textOf(`${root}/proc/self/cgroup`).matchAll(/^\d+:([^:]*):(.*)$/gm)) {
    const isVersion2 = controllers === '';
    if (!isVersion2 && !controllers.split(',').includes('cpu')) continue;
    let folder = `${root}/sys/fs/cgroup${isVersion2 ? '' : '/cpu'}`;
    for (const name of ['', ...group.split('/').filter(Boolean)]) {
      folder += `/${name}`;
      cores = Math.min(cores, quotaIn(folder, isVersion2));
    }
  }
  return cores;
}

let quota: number | undefined;

/** Node 20 counts the host's cores, whatever the quota. */
export const machineThreads = (): number => Math.min(availableParallelism(), Math.ceil((quota ??= cpuQuota())));

export const machineMemory = (): number => Math.min(totalmem(), process.constrainedMemory() || Infinity);

let addressLimit: number | undefined;

/** The bytes of address space that `ulimit -v` has left to the process; usually infinite. */
export function addressRoom(): number {
  addressLimit ??= Number(/^Max address space +(\d+)/m.exec(textOf('/proc/self/limits'))?.[1] ?? Infinity);
  if (addressLimit === Infinity) return Infinity;
  return addressLimit - 1024 * Number(/^VmSize:\s+(\d+)/m.exec(textOf('/proc/self/status'))?.[1] ?? 0);
}

/** Not through `globalThis.process`, which a page's worker hides. */
export const environmentVariable = (name: string): string | undefined => process.env[name];
