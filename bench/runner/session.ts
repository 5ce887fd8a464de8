// One scene on one context. This runs inside each peer: a child process, or a page in Chromium.
import { readPicture, type Scene } from '../scene';

export interface Job {
  scene: string;
  size: number;
}

/** What the first frame gave. */
export interface Outcome {
  renderer: string;
  kind: 'picture' | 'floats' | 'bytes';
  bytes: Uint8Array;
}

export const sideOf = (scene: Scene, size: number): number => scene.side?.(size) ?? 1024;

export const WEBGL_ATTRIBUTES = { antialias: false, stencil: true, preserveDrawingBuffer: true };

const ES_HEADER = '#version 300 es\nprecision highp float; precision highp int;';

/** Adds the few desktop calls that a `webgl` scene may make while it prepares. */
export function withDesktopCalls(gl) {
  for (const kind of [
    'Buffer',
    'VertexArray',
    'Texture',
    'Framebuffer',
    'Renderbuffer',
    'TransformFeedback',
    'Query',
  ]) {
    const plural = kind === 'Query' ? 'Queries' : `${kind}s`;
    gl[`gen${plural}`] = (count: number) => Array.from({ length: count }, () => gl[`create${kind}`]());
  }
  const shaderSource = gl.shaderSource.bind(gl);
  gl.shaderSource = (shader, text: string) => shaderSource(shader, text.replace('#version 450', ES_HEADER));
  return gl;
}

/** Prepares the scene and draws its first frame. `complete` returns when all the work given has ended. */
export async function startSession(gl, scene: Scene, size: number, complete: () => void = () => gl.finish()) {
  const side = sideOf(scene, size);
  const workload = await scene.prepare(gl, size, side);
  workload.frame();
  complete();
  return {
    outcome(): Outcome {
      const result = workload.result?.() ?? readPicture(gl, side, side).data;
      const error = gl.getError();
      if (error !== gl.NO_ERROR) throw new Error(`the first frame left error 0x${error.toString(16)}`);
      const names = 'canvas' in gl && gl.getExtension('WEBGL_debug_renderer_info');
      return {
        renderer: gl.getParameter(names ? names.UNMASKED_RENDERER_WEBGL : gl.RENDERER),
        kind: !workload.result ? 'picture' : result instanceof Float32Array ? 'floats' : 'bytes',
        bytes: new Uint8Array(result.buffer, result.byteOffset, result.byteLength).slice(),
      };
    },

    /** Milliseconds for each of the frames that fit in the time; at least one. */
    time(milliseconds: number): number[] {
      const frames: number[] = [];
      const end = performance.now() + milliseconds;
      for (let now = performance.now(); frames.length === 0 || now < end;) {
        const start = now;
        workload.frame();
        complete();
        now = performance.now();
        frames.push(now - start);
      }
      return frames;
    },
  };
}
