/** Finds where the frames of any `requestAnimationFrame` end, be it ours, a DOM's or a test runner's fake one. */
import { nextTurn } from '../../platform/waiting';
import { endAnimationFrame } from '../../webgl/frames';
import { isMock } from '../dom/libraries';

/** Some schedulers run each callback by itself, so a frame is all the callbacks that were waiting when it began. */
class Frames {
  private waiting = new Set<unknown>();
  private current: Set<unknown> | null = null;
  private time = 0;

  add(request: unknown): void {
    this.waiting.add(request);
  }

  /** The callbacks of a frame all get the time of the first. */
  run(request: unknown, time: number, callback: FrameRequestCallback): void {
    if (!this.current?.has(request)) {
      if (this.current) endAnimationFrame();
      this.current = this.waiting;
      this.waiting = new Set();
      this.time = time;
    }
    try {
      callback(this.time);
    } finally {
      this.remove(request);
    }
  }

  remove(request: unknown): void {
    const { current } = this;
    this.waiting.delete(request);
    if (!current?.delete(request) || current.size > 0) return;
    // What the callbacks' promises go on to draw belongs to the frame too.
    void nextTurn().then(() => {
      if (this.current !== current) return;
      this.current = null;
      endAnimationFrame();
    });
  }
}

type Call = (...operands: unknown[]) => unknown;

const watched = new WeakSet<object>();

/** Also watches each function that is assigned later, as fake timers do. A proxy keeps the properties that they set. */
function intercept(window: object, name: string, around: (call: Call, operands: unknown[]) => unknown): void {
  const wrap = (value: unknown): unknown => {
    // A test compares a mock function's arguments with its own.
    if (typeof value !== 'function' || watched.has(value) || isMock(value)) return value;
    const proxy = new Proxy(value, { apply: (call, self, operands) => around(call.bind(self ?? window), operands) });
    watched.add(proxy);
    return proxy;
  };
  let current = wrap(Reflect.get(window, name));
  const set = (value: unknown): void => void (current = wrap(value));
  Object.defineProperty(window, name, { get: () => current, set, configurable: true });
}

export function watchAnimationFrames(window: object): void {
  if (watched.has(window)) return;
  watched.add(window);
  const frames = new Frames();
  intercept(window, 'requestAnimationFrame', (schedule, [callback]) => {
    if (typeof callback !== 'function') return schedule(callback);
    // A stand-in may call back before it has returned a number.
    const request = { number: undefined as unknown, hasRun: false };
    request.number = schedule((time: number) => {
      request.hasRun = true;
      frames.run(request.number, time, callback as FrameRequestCallback);
    });
    if (!request.hasRun) frames.add(request.number);
    return request.number;
  });
  intercept(window, 'cancelAnimationFrame', (cancel, [request]) => {
    frames.remove(request);
    return cancel(request);
  });
}
