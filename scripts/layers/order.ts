/** The layers of src/, and what each may import. */
import type { Import } from './imports';

const BASE = ['formats', 'platform', 'constants', 'limits'];

/** These never run in a browser. */
const NODE_ONLY = ['platform', 'entries', 'cli', 'viewer', 'recorder', 'player'];

/** A path belongs to the first layer that it starts with. */
const MAY_IMPORT: Record<string, string[]> = {
  cli: ['viewer', 'recorder', 'player', 'inspect', ...BASE],
  viewer: ['player', ...BASE],
  recorder: ['player', ...BASE],
  player: BASE,
  entries: ['cli', 'web/', 'webgl', 'inspect', 'gl', 'device', ...BASE],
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

const layerOf = (file: string): string | undefined => Object.keys(MAY_IMPORT).find((layer) => file.startsWith(layer));

function faultOf({ file, specifier, target, typesOnly, passesOn }: Import): string | null {
  const layer = layerOf(file);
  if (layer === undefined) return null;
  const mayUseNode = NODE_ONLY.includes(layer) || file.endsWith('.evaluated.ts');
  if (specifier.startsWith('node:') && !mayUseNode) return `${file} imports ${specifier}, which belongs in platform/`;
  if (target === null || specifier.endsWith('/package.json')) return null;
  const other = layerOf(target) ?? specifier;
  if (other === layer) return null;
  if (!MAY_IMPORT[layer].includes(other)) return `${file} (${layer}) imports ${other}`;
  if (!passesOn || typesOnly) return null;
  const barred = Object.entries(MAY_IMPORT).find(
    ([above, allowed]) => above !== other && allowed.includes(layer) && !allowed.includes(other),
  );
  return barred ? `${file} (${layer}) exports values of ${other}, which ${barred[0]} may not import` : null;
}

export function orderFaults(files: readonly string[], imports: readonly Import[]): string[] {
  return [
    ...files.filter((file) => layerOf(file) === undefined).map((file) => `${file} is in no layer`),
    ...imports.flatMap((each) => faultOf(each) ?? []),
  ];
}
