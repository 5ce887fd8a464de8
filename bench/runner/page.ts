// What runs in Chromium.
import type { Scene } from '../scene';
import { sideOf, startSession, WEBGL_ATTRIBUTES, withDesktopCalls, type Job } from './session';

export function serve(scenes: Scene[]): void {
  globalThis.start = async ({ scene: wanted, size }: Job) => {
    const scene = scenes.find(({ name }) => name === wanted)!;
    const canvas = document.createElement('canvas');
    canvas.width = canvas.height = sideOf(scene, size);
    const gl = canvas.getContext('webgl2', WEBGL_ATTRIBUTES);
    if (!gl) throw new Error('Chromium gave no WebGL 2 context');
    // In Chromium `finish` does not wait, and reading a pixel does.
    const complete = () => gl.readPixels(0, 0, 1, 1, gl.RGBA, gl.UNSIGNED_BYTE, new Uint8Array(4));
    globalThis.session = await startSession(scene.webgl === 'only' ? gl : withDesktopCalls(gl), scene, size, complete);
  };
}
