import type { Context } from '../context';
import { describeValue, invalidValue } from '../errors';
import type { SyncObject } from './state';
import { currentTask } from './tasks';

export function findSync(gl: Context, name: number): SyncObject {
  return gl.shared.syncs.get(name) ?? invalidValue(`${describeValue(name)} is not a fence`);
}

export function hasSignalled(gl: Context, sync: SyncObject): boolean {
  if (sync.signalled) return true;
  if (gl.api.es) {
    if (sync.unsignalledIn === currentTask()) return false;
    sync.unsignalledIn = currentTask();
  }
  return (sync.signalled = sync.fence.wait(0));
}
