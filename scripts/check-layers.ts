// Fails when a file in src/ imports from a layer that is not below its own.
import { readdirSync, readFileSync } from 'node:fs';
import path from 'node:path';
import { fileURLToPath } from 'node:url';

const BASE = ['formats', 'platform', 'constants', 'limits'];

/** A path belongs to the first layer that it starts with. */
const MAY_IMPORT: Record<string, string[]> = {
  entries: ['web/', 'webgl', 'inspect', 'gl', 'device', ...BASE],
  'web/': ['webgl', 'gl', 'images', ...BASE],
  webgl: ['inspect', 'gl', ...BASE],
  inspect: ['gl', ...BASE],
  'gl/open-device': ['gl', 'device/software', 'device/native', 'device', ...BASE],
  'glsl/': BASE,
  gl: ['gl/open-device', 'device', 'glsl/', ...BASE],
  'device/software': ['device', 'glsl/', 'kernel', ...BASE],
  'device/native': ['device', 'glsl/', ...BASE],
  device: ['glsl/', ...BASE],
  images: ['platform'],
  kernel: [],
  formats: ['constants'],
  platform: [],
  constants: [],
  limits: [],
};

const root = fileURLToPath(new URL('../src', import.meta.url));
const layerOf = (file: string): string | undefined => Object.keys(MAY_IMPORT).find((layer) => file.startsWith(layer));

function faultsIn(file: string): string[] {
  const layer = layerOf(file);
  if (layer === undefined) return [`${file} is in no layer`];
  const imports = readFileSync(path.join(root, file), 'utf8').matchAll(/(?:from|import|require)\s*\(?'([^']+)'/g);
  return [...imports].flatMap(([, specifier]) => {
    if (
      specifier.startsWith('node:') &&
      layer !== 'platform' &&
      layer !== 'entries' &&
      !file.endsWith('.evaluated.ts')
    ) {
      return [`${file} imports ${specifier}, which belongs in platform/`];
    }
    if (!specifier.startsWith('.') || specifier.endsWith('/package.json')) return [];
    const target = layerOf(`${path.posix.join(path.posix.dirname(file), specifier)}/`) ?? specifier;
    return target === layer || MAY_IMPORT[layer].includes(target) ? [] : [`${file} (${layer}) imports ${target}`];
  });
}

const faults = readdirSync(root, { recursive: true, encoding: 'utf8' })
  .filter((file) => file.endsWith('.ts'))
  .flatMap((file) => faultsIn(file.replaceAll(path.sep, '/')));
for (const fault of faults) console.error(fault);
process.exitCode = faults.length > 0 ? 1 : 0;
