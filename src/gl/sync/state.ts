import type { DeviceFence } from '../../device/resources';
import type { Context } from '../context';
import type { Labelled } from '../names';

export class SyncObject implements Labelled {
  label = '';
  signalled = false;

  constructor(
    readonly name: number,
    readonly fence: DeviceFence,
    /** The context whose work it follows. */
    readonly owner: Context,
    /** In WebGL, the last task in which it was seen not to have signalled. */
    public unsignalledIn: number,
  ) {}
}
