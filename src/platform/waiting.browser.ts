type InNode = typeof import('./waiting');

export const milliseconds: InNode['milliseconds'] = () => performance.now();

export const sharedMilliseconds: InNode['sharedMilliseconds'] = () => performance.timeOrigin + performance.now();

export const pause: InNode['pause'] = (duration) => new Promise((resolve) => setTimeout(resolve, duration));

export const nextTurn: InNode['nextTurn'] = () => pause(0);

export const inBackground: InNode['inBackground'] = (delay, action) => {
  const timer = setTimeout(action, delay);
  return () => clearTimeout(timer);
};
