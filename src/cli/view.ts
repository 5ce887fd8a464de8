import { spawn } from 'node:child_process';
import type { Job } from '../player/protocol';
import { serve } from '../viewer/server';
import { Session } from '../viewer/session';
import { type Command, findPlayer, FPS_OPTION, numberOption, readArguments, readFps } from './command';

const USAGE = `Usage: anygl view <script> [options] [-- <arguments for the script>]

Runs the script, shows its frames in a browser tab, and restarts it when it is saved.
  --fps 60              The most frames in a second
  --port 8080           The default is any that is free
  --no-open             Only prints the address`;

const OPTIONS = { fps: FPS_OPTION, port: { type: 'string', default: '0' }, 'no-open': { type: 'boolean' } } as const;

/** Where there is no browser, the printed address is enough. */
function openInBrowser(address: string): void {
  const opener = { darwin: ['open'], win32: ['cmd', '/c', 'start', ''] }[process.platform as string] ?? ['xdg-open'];
  spawn(opener[0], [...opener.slice(1), address], { stdio: 'ignore', detached: true, windowsHide: true })
    .on('error', () => {})
    .unref();
}

async function view(job: Job, port: number, opens: boolean): Promise<void> {
  const session = new Session(job);
  const address = await serve(port, (socket) => session.addTab(socket)).catch((error: NodeJS.ErrnoException) => {
    const cause = error.code === 'EADDRINUSE' ? 'it is in use' : error.message;
    console.error(`anygl: cannot listen on port ${port}: ${cause}. Without --port, a free one is chosen.`);
    process.exit(1);
  });
  // Exiting ends the script's process too, which death by a signal would not.
  for (const signal of ['SIGINT', 'SIGTERM', 'SIGHUP']) process.on(signal, () => process.exit(0));
  console.error(`anygl: showing ${job.script} at ${address} (Ctrl-C stops)`);
  session.start();
  if (opens) openInBrowser(address);
}

export const command: Command = {
  usage: USAGE,
  prepare(args) {
    const { script, rest, values } = readArguments(args, OPTIONS);
    const job = { player: findPlayer(), script, rest, fps: readFps(values.fps), viewport: null, frames: null };
    const port = numberOption('port', values.port, 0, 65_535);
    return () => void view(job, port, process.stdout.isTTY && !values['no-open']);
  },
};
