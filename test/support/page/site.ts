// A project to work in, with a secret beside it, and a server of its own.
import { once } from 'node:events';
import fs from 'node:fs';
import { createServer, type RequestListener } from 'node:http';
import os from 'node:os';
import path from 'node:path';
import { configure } from 'anygl/register';
import { afterAll, afterEach, beforeAll, onTestFinished } from 'vitest';

export const outer = fs.realpathSync(fs.mkdtempSync(path.join(os.tmpdir(), 'anygl-page-')));
export const project = path.join(outer, 'project');

/** The name is from the project. */
export function write(name: string, contents: string | Uint8Array): string {
  const file = path.join(project, name);
  fs.mkdirSync(path.dirname(file), { recursive: true });
  fs.writeFileSync(file, contents);
  return name;
}

export function workInProject(): void {
  const before = process.cwd();
  fs.mkdirSync(project);
  beforeAll(() => process.chdir(project));
  afterEach(() => configure({ roots: [], network: true }));
  afterAll(() => {
    process.chdir(before);
    fs.rmSync(outer, { recursive: true });
  });
}

/** Gives its origin. */
export async function serve(listener: RequestListener): Promise<string> {
  const server = createServer((request, response) => {
    response.setHeader('access-control-allow-origin', '*').setHeader('connection', 'close');
    listener(request, response);
  }).listen(0, '127.0.0.1');
  onTestFinished(() => void server.close());
  await once(server, 'listening');
  return `http://127.0.0.1:${server.address().port}`;
}

export const next = (target, ...types: string[]) =>
  new Promise<MessageEvent & ErrorEvent>((resolve) =>
    types.forEach((type) => target.addEventListener(type, resolve, { once: true })),
  );

export function startWorker(source: string, options?: WorkerOptions): Worker {
  const url = URL.createObjectURL(new Blob([source], { type: 'text/javascript' }));
  const worker = new Worker(url, options);
  URL.revokeObjectURL(url);
  onTestFinished(() => worker.terminate());
  return worker;
}

export async function answerOf(worker: Worker, message?: unknown, transfers: Transferable[] = []) {
  worker.onerror = (event) => event.preventDefault();
  worker.postMessage(message, transfers);
  const event = await next(worker, 'message', 'error');
  if (event.type === 'error') throw new Error(event.message);
  return event.data;
}

export async function imageAt(source: string): Promise<HTMLImageElement> {
  const image = Object.assign(new Image(), { src: source });
  await image.decode();
  return image;
}

export const canvasOf = (width: number, height: number) =>
  Object.assign(document.createElement('canvas'), { width, height });
