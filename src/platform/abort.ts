/** What an asynchronous wait takes. */
export interface WaitOptions {
  /** Once it aborts, the wait is rejected with its reason. The work goes on, until the context is destroyed. */
  signal?: AbortSignal;
}

/** Runs a wait, which is given the signal so that it can stop looking. A signal by itself will do for the options. */
export async function abortable<Result>(
  options: WaitOptions | AbortSignal | undefined,
  wait: (signal?: AbortSignal) => Promise<Result>,
): Promise<Result> {
  const signal = 'aborted' in Object(options) ? (options as AbortSignal) : (options as WaitOptions)?.signal;
  if (signal === undefined || signal === null) return wait();
  if (typeof signal.throwIfAborted !== 'function') throw new TypeError('The option signal must be an AbortSignal');
  signal.throwIfAborted();
  return new Promise((resolve, reject) => {
    const abort = (): void => reject(signal.reason);
    signal.addEventListener('abort', abort);
    void wait(signal)
      .then(resolve, reject)
      .finally(() => signal.removeEventListener('abort', abort));
  });
}
