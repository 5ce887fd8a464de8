// Writes every file that the scenes load into made/.
import { mkdirSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { createRequire } from 'node:module';
import path from 'node:path';
import { glyphs, tiles } from './map';
import { writeModels } from './models';
import { BADGE, cloth, hills, paint, sky } from './pictures';

const folder = path.join(import.meta.dirname, '../made');
const font = createRequire(import.meta.url).resolve('@expo-google-fonts/arimo/400Regular/Arimo_400Regular.ttf');

function write(name: string, contents: Uint8Array | string): void {
  const file = path.join(folder, name);
  mkdirSync(path.dirname(file), { recursive: true });
  writeFileSync(file, contents);
}

rmSync(folder, { recursive: true, force: true });
write('cloth.jpg', paint(256, cloth).toBuffer('image/jpeg', 95));
write('hills.png', paint(256, hills).toBuffer('image/png'));
write('badge.svg', BADGE);
write('sky.hdr', sky(256, 128));
write('sans.ttf', readFileSync(font));
write('glyphs/Scene Sans/0-255.pbf', glyphs(font, 'Scene Sans'));
for (const [name, tile] of tiles()) write(`tiles/${name}`, tile);
await writeModels(folder);
