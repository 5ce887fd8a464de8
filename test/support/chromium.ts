// The Chromium on PATH, drawing with SwiftShader. It is given local content only.
import { existsSync } from 'node:fs';
import path from 'node:path';

const FLAGS = [
  '--use-angle=swiftshader',
  '--enable-unsafe-swiftshader',
  '--disable-background-networking',
  '--disable-component-update',
  '--disable-sync',
  '--disable-quic',
  // Some libraries fetch things from their makers' servers unasked.
  '--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE localhost, EXCLUDE 127.0.0.1',
];

export async function launchChromium(moreFlags: string[] = []) {
  const executablePath = (process.env.PATH ?? '')
    .split(path.delimiter)
    .map((folder) => path.join(folder, 'chromium'))
    .find(existsSync);
  if (!executablePath) throw new Error('There is no chromium on PATH. On Debian: apt install chromium');
  const { chromium } = await import('playwright-core');
  return chromium.launch({ executablePath, args: [...FLAGS, ...moreFlags] });
}
