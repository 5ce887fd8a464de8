import { Document, NodeIO } from '@gltf-transform/core';
import { EXTMeshGPUInstancing } from '@gltf-transform/extensions';
import { PNG } from 'pngjs';
import { spawnSync } from 'node:child_process';
import { mkdtempSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import path from 'node:path';
import { afterAll, expect, test } from 'vitest';
import { drawModel } from '../../examples/model/draw';
import { loadGltf } from '../../examples/model/load';
import { openContext, readPicture, target } from '../support/context';
import { imageFile } from '../support/image-files';

const folder = mkdtempSync(path.join(tmpdir(), 'anygl-model-'));
afterAll(() => rmSync(folder, { recursive: true }));

const STRIP = [-1, -1, 0, 1, -1, 0, -1, 1, 0, 1, 1, 0];

/** A red square, by default a triangle strip with neither normals nor indices. */
function square({ mode = 5, indices = null as number[] | null } = {}) {
  const document = new Document();
  const buffer = document.createBuffer();
  const accessor = (type, array) => document.createAccessor().setType(type).setArray(array).setBuffer(buffer);
  const primitive = document
    .createPrimitive()
    .setMode(mode as 5)
    .setAttribute('POSITION', accessor('VEC3', Float32Array.from(STRIP)))
    .setIndices(indices && accessor('SCALAR', Uint8Array.from(indices)))
    .setMaterial(document.createMaterial().setBaseColorFactor([1, 0, 0, 1]));
  const node = document.createNode().setMesh(document.createMesh().addPrimitive(primitive));
  const scene = document.createScene().addChild(node);
  return { document, accessor, primitive, node, scene };
}

async function save({ document }, name = 'model.glb') {
  await new NodeIO().registerExtensions([EXTMeshGPUInstancing]).write(path.join(folder, name), document);
  return path.join(folder, name);
}

async function render(file: string) {
  const gl = openContext({ width: 64, height: 64 });
  const triangles = drawModel(gl, await loadGltf(file), 64);
  const { data } = readPicture(gl, 64, 64);
  const isRed = (pixel: number) => data[4 * pixel] > data[4 * pixel + 1] + 40;
  return { triangles, data, centreIsRed: isRed(32 * 65), red: [...Array(64 * 64).keys()].filter(isRed).length };
}

function start(...args: string[]) {
  const command = ['--import', 'tsx', 'examples/render-model.ts', '--device', target, ...args];
  return spawnSync(process.execPath, command, { encoding: 'utf8' });
}

test('with no model, it draws the dragon and says how many triangles that took', () => {
  const out = path.join(folder, 'dragon.png');
  const { stdout, stderr } = start('--out', out);
  expect(stderr).toBe('');
  expect(stdout).toMatch(/202,520 triangles in \d+ ms/);
  const { data, width } = PNG.sync.read(readFileSync(out));
  const green = data.filter((value, i) => i % 4 === 1 && value > data[i - 1] + 20).length;
  expect(green / width ** 2).toBeGreaterThan(0.18);
  expect(green / width ** 2).toBeLessThan(0.26);
});

test('a file that cannot be read ends it with one line that names the file', () => {
  const { status, stderr } = start(path.join(folder, 'absent.glb'));
  expect(status).toBe(1);
  expect(stderr).toMatch(/^Cannot read .*absent\.glb: .*no such file.*\n$/);
});

test.each([
  ['points', 0, null, 0],
  ['lines', 1, null, 0],
  ['a line loop', 2, [0, 1, 3, 2], 0],
  ['triangles', 4, [0, 1, 2, 2, 1, 3], 2],
  ['a strip', 5, null, 2],
  ['a fan wound backwards', 6, [2, 3, 1, 0], 2],
])('it draws %s', async (_, mode, indices, triangles) => {
  const drawn = await render(await save(square({ mode, indices })));
  expect(drawn.triangles).toBe(triangles);
  expect(drawn.centreIsRed).toBe(triangles > 0);
  expect(drawn.red).toBeGreaterThan(triangles > 0 ? 1500 : 20);
});

test('nested nodes, instances and joints all place a mesh alike', async () => {
  const nested = square();
  const child = nested.document.createNode().setMesh(nested.node.getMesh()).setTranslation([3, 0, 0]);
  nested.scene.addChild(nested.document.createNode().setScale([2, 1, 1]).addChild(child));
  const expected = await render(await save(nested));
  expect(expected).toMatchObject({ triangles: 4, centreIsRed: false });

  const instanced = square();
  const instances = instanced.document
    .createExtension(EXTMeshGPUInstancing)
    .createInstancedMesh()
    .setAttribute('TRANSLATION', instanced.accessor('VEC3', Float32Array.of(0, 0, 0, 6, 0, 0)))
    .setAttribute('SCALE', instanced.accessor('VEC3', Float32Array.of(1, 1, 1, 2, 1, 1)));
  instanced.node.setExtension('EXT_mesh_gpu_instancing', instances);
  expect(await render(await save(instanced))).toEqual(expected);

  const { document, accessor, primitive, node, scene } = square();
  const joint = document.createNode().setScale([2, 1, 1]).setTranslation([6, 0, 0]);
  primitive.setAttribute('JOINTS_0', accessor('VEC4', new Uint8Array(16)));
  primitive.setAttribute('WEIGHTS_0', accessor('VEC4', new Float32Array(16).fill(0.25)));
  scene
    .addChild(joint)
    .addChild(document.createNode().setMesh(node.getMesh()).setSkin(document.createSkin().addJoint(joint)));
  expect((await render(await save({ document }))).red).toBe(expected.red);
});

test("morph targets move a mesh by its default weights, or by its node's", async () => {
  const { document, accessor, primitive, node, scene } = square();
  const moves = accessor('VEC3', Float32Array.of(4, 0, 0, ...Array(9).fill(0)));
  primitive.addTarget(document.createPrimitiveTarget().setAttribute('POSITION', moves));
  const mesh = node.getMesh()!.setWeights([0.5]);
  scene.addChild(document.createNode().setMesh(mesh).setWeights([-1])).addChild(document.createNode().setMesh(mesh));
  const parts = await loadGltf(await save({ document }));
  expect(parts.map(({ positions, transforms }) => [positions[0], positions[3], transforms.length])).toEqual([
    [1, 1, 2],
    [-5, 1, 1],
  ]);
});

test.each(['webp', 'avif'])('a model that requires %s textures reads like a plain one', async (kind) => {
  const file = await save(square(), 'textured.gltf');
  const plain = await loadGltf(file);
  const json = JSON.parse(readFileSync(file, 'utf8'));
  const extension = `EXT_texture_${kind}`;
  json.images = [{ uri: `data:image/${kind};base64,${imageFile(`lossy.${kind}`).toString('base64')}` }];
  json.textures = [{ extensions: { [extension]: { source: 0 } } }];
  json.materials[0].pbrMetallicRoughness.baseColorTexture = { index: 0 };
  writeFileSync(file, JSON.stringify({ ...json, extensionsUsed: [extension], extensionsRequired: [extension] }));
  expect(await loadGltf(file)).toEqual(plain);
});

test('a node hidden by a matrix of scale 0 leaves the rest in view', async () => {
  const file = await save(square(), 'hidden.gltf');
  const expected = await render(file);
  const json = JSON.parse(readFileSync(file, 'utf8'));
  json.scenes[0].nodes.push(json.nodes.push({ mesh: 0, matrix: [...Array(15).fill(0), 1] }) - 1);
  writeFileSync(file, JSON.stringify(json));
  expect(await render(file)).toEqual(expected);
});

test('a .gltf with a byte order mark, CRLF and a missing texture reads like a clean one', async () => {
  const file = await save(square(), 'my model.gltf');
  const clean = await loadGltf(file);
  const json = { ...JSON.parse(readFileSync(file, 'utf8')), images: [{ uri: 'absent.png' }] };
  writeFileSync(file, `\uFEFF${JSON.stringify(json, null, 2).replaceAll('\n', '\r\n')}`);
  expect(await loadGltf(file)).toEqual(clean);
});

test('each kind of bad file gets its own message', async () => {
  const whole = readFileSync(await save(square()));
  const gltf = (fields) => JSON.stringify({ asset: { version: '2.0' }, ...fields });
  const cases = [
    ['', /not a glTF file/],
    ['v 0 0 0\n', /not a glTF file/],
    [whole.subarray(0, -8), /cut short/],
    [gltf({}), /no geometry/],
    [gltf({ extensionsUsed: ['KHR_draco_mesh_compression'] }), /Draco/],
    [gltf({ buffers: [{ uri: 'absent.bin', byteLength: 4 }] }), /absent\.bin/],
    [readFileSync(await save(square({ mode: 4, indices: [0, 1, 9] }))), /4 vertices has the index 9/],
  ] as const;
  for (const [contents, message] of cases) {
    writeFileSync(path.join(folder, 'bad.glb'), contents);
    await expect(loadGltf(path.join(folder, 'bad.glb'))).rejects.toThrow(message);
  }
});
