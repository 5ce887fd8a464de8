import path from 'node:path';
import { hasFFmpeg } from '../recorder/ffmpeg';
import { isPNG, record } from '../recorder/record';
import {
  checkWritable,
  type Command,
  findPlayer,
  FPS_OPTION,
  numberOption,
  readArguments,
  readFps,
  sizeOption,
} from './command';
import { Refusal } from './run-script';

const USAGE = `Usage: anygl record <script> [options] [-- <arguments for the script>]

Runs the script on a virtual clock, and writes its frames as a movie.
  --out movie.png       An animated PNG, or through ffmpeg an .mp4, .webm, .gif and so on
  --frames 120          How many frames
  --fps 60              Frames in a second
  --viewport 1024x768   The size of the script's window
  --canvas 1            Which of several canvases; the default is the largest
  --timeout 60          The real seconds that one frame may take`;

const OPTIONS = {
  out: { type: 'string', default: 'movie.png' },
  frames: { type: 'string', default: '120' },
  fps: FPS_OPTION,
  viewport: { type: 'string' },
  canvas: { type: 'string' },
  timeout: { type: 'string', default: '60' },
} as const;

export const command: Command = {
  usage: USAGE,
  prepare(args) {
    const { script, rest, values } = readArguments(args, OPTIONS);
    const { out } = values;
    const recording = {
      player: findPlayer(),
      script,
      rest,
      out,
      frames: numberOption('frames', values.frames, 1, 10_000_000),
      fps: readFps(values.fps),
      viewport: values.viewport === undefined ? null : sizeOption('viewport', values.viewport),
      canvas: values.canvas === undefined ? null : numberOption('canvas', values.canvas, 1, 16),
      timeout: numberOption('timeout', values.timeout, 1, 1_000_000),
    };
    if (path.extname(out) === '') throw new Error(`--out must end in a format such as .png, and is ${out}`);
    checkWritable(out);
    if (!isPNG(out) && !hasFFmpeg())
      throw new Refusal(`${out} needs ffmpeg, which is not on the PATH; a .png needs nothing`);
    return () => void record(recording).then((code) => process.exit(code));
  },
};
