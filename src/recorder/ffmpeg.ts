/** Every format but PNG, through the machine's ffmpeg. */
import { spawn, spawnSync } from 'node:child_process';
import { once } from 'node:events';
import path from 'node:path';
import type { OpenWriter } from './writer';

/** Browsers slow a quicker GIF down to ten frames a second. */
const MOST_GIF_FPS = 50;

function outputOptions(extension: string, fps: number): string[] {
  // One palette for the whole movie would hold every frame in memory.
  const palettes = 'split[a][b];[a]palettegen=stats_mode=single[p];[b][p]paletteuse=new=1';
  if (extension === '.gif') return ['-vf', `fps=${Math.min(fps, MOST_GIF_FPS)},${palettes}`];
  if (extension === '.webp') return ['-loop', '0'];
  // Players expect even sides, no alpha, and the colours of HD video.
  const filters = 'premultiply=inplace=1,pad=ceil(iw/2)*2:ceil(ih/2)*2,scale=out_color_matrix=bt709,format=yuv420p';
  return ['-vf', filters, '-colorspace', 'bt709'];
}

export const hasFFmpeg = (): boolean => spawnSync('ffmpeg', ['-version']).status === 0;

export const openFFmpeg: OpenWriter = (file, { width, height }, fps) => {
  const input = [
    '-f',
    'rawvideo',
    '-pixel_format',
    'rgba',
    '-video_size',
    `${width}x${height}`,
    '-framerate',
    `${fps}`,
  ];
  const output = [...outputOptions(path.extname(file).toLowerCase(), fps), '-bitexact', '-y', `file:${file}`];
  // Detached, it does not hear Ctrl-C, and can complete the file.
  const ffmpeg = spawn('ffmpeg', ['-loglevel', 'error', ...input, '-i', '-', ...output], {
    stdio: ['pipe', 'ignore', 'inherit'],
    detached: true,
    windowsHide: true,
  });
  const exit = once(ffmpeg, 'exit');
  // Its exit code tells of a failure.
  ffmpeg.stdin.on('error', () => {});
  async function end(): Promise<void> {
    ffmpeg.stdin.end();
    if ((await exit)[0] !== 0) throw new Error('ffmpeg could not write the movie');
  }
  return {
    async add(frame) {
      if (await new Promise((resolve) => ffmpeg.stdin.write(frame, resolve))) await end();
    },
    end,
  };
};
