import { execFileSync } from 'node:child_process';
import { mkdtempSync, readFileSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import path from 'node:path';
import { PNG } from 'pngjs';
import { expect, onTestFinished, test } from 'vitest';
import { makeBuffer, openContext, readPixel } from '../support/context';
import { drawSampled } from '../support/images';

test('the frame capture example keeps each frame of the turning triangle, in order', () => {
  const folder = mkdtempSync(path.join(tmpdir(), 'anygl-frames-'));
  onTestFinished(() => rmSync(folder, { recursive: true }));
  const file = path.join(folder, 'frames.png');
  execFileSync(process.execPath, ['--import', 'tsx', 'examples/frame-capture.ts', file]);
  const { data, width, height } = PNG.sync.read(readFileSync(file));
  const redAtCorner = (frame: number) => {
    const x = frame * height + Math.round((height / 2) * (1 + 0.8 * Math.sin(frame / 4)));
    const y = Math.round((height / 2) * (1 - 0.8 * Math.cos(frame / 4)));
    return data[4 * (y * width + x)];
  };
  for (let frame = 0; frame < width / height; frame++) expect(redAtCorner(frame)).toBeGreaterThan(220);
});

test('reading into client memory reports its wait, and reading into a buffer has none', () => {
  const gl = openContext({ threads: 1 });
  const messages: string[] = [];
  gl.enable(gl.DEBUG_OUTPUT);
  gl.debugMessageCallback((_source, _type, _id, _severity, text) => messages.push(text));
  drawSampled(gl, 'float', 'vec4(uv, t, 1)');
  makeBuffer(gl, gl.PIXEL_PACK_BUFFER, 4);
  gl.readPixels(0, 0, 1, 1, gl.RGBA, gl.UNSIGNED_BYTE, 0);
  expect(messages).toEqual([]);
  gl.bindBuffer(gl.PIXEL_PACK_BUFFER, 0);
  drawSampled(gl, 'float', 'vec4(uv, t, 0)');
  readPixel(gl);
  expect(messages.join()).toMatch(/Reading pixels had to wait/);
});
