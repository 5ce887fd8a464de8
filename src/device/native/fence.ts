import * as GL from '../../constants.generated';
import type { DeviceFence } from '../resources';
import type { Driver } from './driver';

/** A long wait is cut into pieces, between which a reset of the GPU is noticed. */
const LONGEST_WAIT_MILLISECONDS = 1000;

export class NativeFence implements DeviceFence {
  /** Null once it has signalled. */
  private sync: bigint | null;

  constructor(private readonly driver: Driver) {
    this.sync = driver.enter().fenceSync(GL.SYNC_GPU_COMMANDS_COMPLETE, 0);
    driver.objects.add(this);
  }

  wait(milliseconds: number): boolean {
    const { driver } = this;
    for (let left = milliseconds; this.sync !== null && driver.lostReason === null; left -= LONGEST_WAIT_MILLISECONDS) {
      if (left < 0) return false;
      const nanoseconds = Math.ceil(Math.min(left, LONGEST_WAIT_MILLISECONDS) * 1e6);
      const status = driver.enter().clientWaitSync(this.sync, GL.SYNC_FLUSH_COMMANDS_BIT, nanoseconds);
      driver.checkHealth();
      if (status !== GL.TIMEOUT_EXPIRED) this.destroy();
    }
    return true;
  }

  destroy(): void {
    if (this.driver.objects.delete(this)) this.driver.enter().deleteSync(this.sync);
    this.sync = null;
  }
}
