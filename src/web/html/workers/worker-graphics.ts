/** What a worker loads from the disk when it first draws, or starts a worker of its own. */
import { useWorkerLoader } from '../../fetch/loader';
import type { Loader } from '../../fetch/resource';
import { fontsOf, graphicsMakers } from '../graphics';
import type { Global } from '../../webidl/members';
import { watchAnimationFrames } from '../frame-ends';
import type * as worker from './worker';

export { codecOf } from './codecs';

export function enterWorker(scope: Global, loader: Loader): Record<string, () => unknown> {
  useWorkerLoader(loader);
  watchAnimationFrames(scope);
  return {
    ...graphicsMakers(scope),
    fonts: () => fontsOf(scope).fonts,
    Worker: () => (require('./worker') as typeof worker).workerClass(scope),
  };
}
