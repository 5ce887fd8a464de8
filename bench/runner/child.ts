// The process of one peer for one scene. It draws the first frame at once, and then answers requests.
import type { Scene } from '../scene';
import { sideOf, startSession, WEBGL_ATTRIBUTES, withDesktopCalls, type Job } from './session';

export interface ContextChoice {
  api: 'opengl' | 'webgl' | 'raw';
  options: Record<string, unknown>;
}

async function open({ api, options }: ContextChoice, scene: Scene, side: number) {
  if (api === 'webgl') {
    const { createCanvas } = await import('anygl/webgl');
    const gl = createCanvas(side, side).getContext('webgl2', { ...WEBGL_ATTRIBUTES, ...options });
    return scene.webgl === 'only' ? gl : withDesktopCalls(gl);
  }
  const create =
    api === 'raw' ? (await import('../../test/support/mesa')).createMesaContext : (await import('anygl')).createContext;
  return create({ width: side, height: side, errors: 'record', profile: scene.profile ?? 'core', ...options });
}

export async function serve(scenes: Scene[]): Promise<void> {
  const job: Job & ContextChoice = JSON.parse(process.argv[2]);
  const scene = scenes.find(({ name }) => name === job.scene)!;
  const session = await startSession(await open(job, scene, sideOf(scene, job.size)), scene, job.size);
  const methods = { ...session, peakBytes: () => process.resourceUsage().maxRSS * 1024 };
  process.on('message', ([method, argument]: [string, number]) => process.send!(methods[method](argument)));
  process.send!('drawn');
}
