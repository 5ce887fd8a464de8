// Renders the Stanford Dragon, or the geometry of a glTF file, to a PNG.
import { createContext } from 'anygl';
import { writeFileSync } from 'node:fs';
import path from 'node:path';
import { parseArgs } from 'node:util';
import { drawModel } from './model/draw';
import { loadDragon, loadGltf } from './model/load';

const SIDE = 1024;
const USAGE = 'Usage: npm start -- [model.glb | model.gltf] [--out out.png] [--device software | native]';

/** npm runs scripts in the package's folder, and says here where the user was. */
const fromUser = (file: string) => path.resolve(process.env.INIT_CWD ?? '.', file);

async function main(): Promise<void> {
  const { values, positionals } = parseArgs({
    options: { out: { type: 'string', default: 'out.png' }, device: { type: 'string' }, help: { type: 'boolean' } },
    allowPositionals: true,
  });
  if (values.help) return console.log(USAGE);
  if (positionals.length > 1) throw new Error(USAGE);
  const [file] = positionals;
  const parts = file
    ? await loadGltf(fromUser(file)).catch((error) =>
        Promise.reject(new Error(`Cannot read ${file}: ${error.message}`)),
      )
    : loadDragon();

  const start = performance.now();
  const gl = createContext({ width: SIDE, height: SIDE, device: values.device as 'software' | 'native' });
  const triangles = drawModel(gl, parts, SIDE);
  gl.finish();
  const milliseconds = Math.round(performance.now() - start);
  writeFileSync(fromUser(values.out), gl.toPNG());

  console.log(file ?? 'The Stanford Dragon, by the Stanford University Computer Graphics Laboratory');
  console.log(
    `${triangles.toLocaleString('en-US')} triangles in ${milliseconds} ms, from a new context to the last pixel`,
  );
  console.log(`Wrote ${values.out}, drawn by ${gl.getParameter(gl.RENDERER)}`);
  gl.destroy();
}

await main().catch((error: Error) => {
  console.error(error.message);
  process.exitCode = 1;
});
