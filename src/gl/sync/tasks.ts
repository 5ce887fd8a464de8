import { nextTurn } from '../../platform/waiting';

let task = 0;
let isTicking = false;

function tick(): void {
  task++;
  isTicking = false;
}

/** A number that rises only once the event loop has turned. WebGL's fences and queries change between tasks alone. */
export function currentTask(): number {
  if (!isTicking) {
    isTicking = true;
    void nextTurn().then(tick);
  }
  return task;
}
