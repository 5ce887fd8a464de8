// The list of scenes, and the files that they load.
import * as skia from '@napi-rs/canvas';
import { Document, NodeIO } from '@gltf-transform/core';
import { PNG } from 'pngjs';
import { BoxGeometry } from 'three';
import type { Assets } from './scene';

/** By the file in this folder that exports them. */
export const SCENES = {
  three: [
    'shadows',
    'environment',
    'instancing',
    'skinning',
    'uniformGroups',
    'renderTargets',
    'readBack',
    'gltf',
    'volume',
  ],
  pixi: ['sprites'],
  regl: ['instancedTextures'],
  twgl: ['uniformBlock'],
  luma: ['model'],
  babylon: ['shadowedScene'],
};

export { countColours, pictureIn } from './likeness';

/** Soft tiles with a red corner at the top left, so that a flip shows. */
function tiles(side: number) {
  const data = Buffer.alloc(side * side * 4);
  for (let at = 0; at < side * side; at++) {
    const [x, y] = [(at % side) / side, Math.floor(at / side) / side];
    const light = 0.65 + 0.35 * Math.tanh(4 * Math.sin(4 * Math.PI * x) * Math.sin(4 * Math.PI * y));
    data.set([255 * light * (1 - (x + y) / 2), 255 * light * x, 255 * light * y, 255], 4 * at);
  }
  return { width: side, height: side, data };
}

function texturedBox(png: Uint8Array): Promise<Uint8Array> {
  const document = new Document();
  const buffer = document.createBuffer();
  const accessor = (type, { array }) => document.createAccessor('', buffer).setType(type).setArray(array);
  const box = new BoxGeometry(2, 2, 2);
  const texture = document.createTexture().setImage(png).setMimeType('image/png');
  const primitive = document
    .createPrimitive()
    .setIndices(accessor('SCALAR', box.index))
    .setAttribute('POSITION', accessor('VEC3', box.attributes.position))
    .setAttribute('NORMAL', accessor('VEC3', box.attributes.normal))
    .setAttribute('TEXCOORD_0', accessor('VEC2', box.attributes.uv))
    .setMaterial(document.createMaterial().setBaseColorTexture(texture).setMetallicFactor(0));
  document.createScene().addChild(document.createNode().setMesh(document.createMesh().addPrimitive(primitive)));
  return new NodeIO().writeBinary(document);
}

export async function makeAssets(): Promise<Assets> {
  const url = (type: string, bytes: Uint8Array) => `data:${type};base64,${Buffer.from(bytes).toString('base64')}`;
  const png = PNG.sync.write(Object.assign(new PNG(), tiles(64)));
  const canvas = skia.createCanvas(64, 64);
  canvas.getContext('2d').drawImage(await skia.loadImage(png), 0, 0);
  return {
    png: url('image/png', png),
    jpeg: url('image/jpeg', canvas.toBuffer('image/jpeg', 95)),
    glb: url('model/gltf-binary', await texturedBox(png)),
  };
}
