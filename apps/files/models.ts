// One textured knot of 38,400 triangles, in three forms of glTF.
import { Document, NodeIO } from '@gltf-transform/core';
import { EXTTextureWebP, KHRDracoMeshCompression, KHRTextureBasisu } from '@gltf-transform/extensions';
import draco from 'draco3d';
import { encodeToKTX2 } from 'ktx2-encoder';
import path from 'node:path';
import { PNG } from 'pngjs';
import { TorusKnotGeometry } from 'three';
import { cloth, paint } from './pictures';

function knot(image: Uint8Array, mimeType: string, uri = ''): Document {
  const document = new Document();
  const buffer = document.createBuffer();
  const { index, attributes } = new TorusKnotGeometry(1, 0.35, 400, 48);
  const primitive = document.createPrimitive();
  const accessor = (type, { array }) => document.createAccessor('', buffer).setType(type).setArray(array);
  primitive.setIndices(accessor('SCALAR', index)).setAttribute('TEXCOORD_0', accessor('VEC2', attributes.uv));
  for (const name of ['position', 'normal'])
    primitive.setAttribute(name.toUpperCase(), accessor('VEC3', attributes[name]));
  const texture = document.createTexture().setImage(image).setMimeType(mimeType).setURI(uri);
  const material = document.createMaterial().setBaseColorTexture(texture).setMetallicFactor(0).setRoughnessFactor(0.4);
  const mesh = document.createMesh().addPrimitive(primitive.setMaterial(material));
  document.getRoot().setDefaultScene(document.createScene().addChild(document.createNode().setMesh(mesh)));
  return document;
}

export async function writeModels(folder: string): Promise<void> {
  const io = new NodeIO()
    .registerExtensions([EXTTextureWebP, KHRDracoMeshCompression, KHRTextureBasisu])
    .registerDependencies({ 'draco3d.encoder': await draco.createEncoderModule() });
  await io.write(path.join(folder, 'knot.glb'), knot(paint(1024, cloth).toBuffer('image/jpeg', 90), 'image/jpeg'));

  const small = paint(256, cloth);
  const loose = knot(small.toBuffer('image/webp', 90), 'image/webp', 'woven%20cloth.webp');
  loose.createExtension(EXTTextureWebP).setRequired(true);
  await io.write(path.join(folder, 'knot.gltf'), loose);

  const imageDecoder = async (png: Uint8Array) => PNG.sync.read(Buffer.from(png));
  const ktx2 = await encodeToKTX2(small.toBuffer('image/png'), { isUASTC: true, generateMipmap: true, imageDecoder });
  const compressed = knot(ktx2, 'image/ktx2');
  for (const extension of [KHRDracoMeshCompression, KHRTextureBasisu])
    compressed.createExtension(extension).setRequired(true);
  await io.write(path.join(folder, 'knot-compressed.glb'), compressed);
}
