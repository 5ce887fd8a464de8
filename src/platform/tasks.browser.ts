export const nextTask: typeof import('./tasks').nextTask = (callback) => void setTimeout(callback);
