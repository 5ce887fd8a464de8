import * as THREE from 'three';
import { RoomEnvironment } from 'three/addons/environments/RoomEnvironment.js';
import { GLTFLoader } from 'three/addons/loaders/GLTFLoader.js';
import { type LibraryScene, SIDE } from './scene';

function stage(canvas: HTMLCanvasElement, antialias = false) {
  const renderer = new THREE.WebGLRenderer({ canvas, antialias });
  const scene = new THREE.Scene();
  scene.background = new THREE.Color(0x203040);
  const camera = new THREE.PerspectiveCamera(40, 1, 0.5, 30);
  camera.position.set(2, 2.5, 5);
  camera.lookAt(0, 0, 0);
  const sun = new THREE.DirectionalLight(0xffffff, 2);
  sun.position.set(-2, 5, 3);
  scene.add(sun, new THREE.HemisphereLight(0xbbccff, 0x443322, 0.8));
  return { renderer, scene, camera, sun, render: () => renderer.render(scene, camera) };
}

const knot = (material) => new THREE.Mesh(new THREE.TorusKnotGeometry(0.8, 0.28, 96, 16), material);

function showTexture(renderer: THREE.WebGLRenderer, map: THREE.Texture): void {
  const screen = new THREE.Mesh(new THREE.PlaneGeometry(2, 2), new THREE.MeshBasicMaterial({ map }));
  renderer.setRenderTarget(null);
  renderer.render(screen, new THREE.OrthographicCamera(-1, 1, 1, -1, -1, 1));
}

export const shadows: LibraryScene = async (canvas, assets) => {
  const { renderer, scene, sun, render } = stage(canvas, true);
  const map = await new THREE.TextureLoader().loadAsync(assets.jpeg);
  map.colorSpace = THREE.SRGBColorSpace;
  const floor = new THREE.Mesh(
    new THREE.PlaneGeometry(7, 7).rotateX(-Math.PI / 2),
    new THREE.MeshStandardMaterial({ map }),
  );
  floor.position.y = -1.4;
  const body = knot(new THREE.MeshStandardMaterial({ color: 0xdd8833, roughness: 0.4 }));
  const lamp = new THREE.PointLight(0xffeedd, 25);
  lamp.position.set(2.5, 2, 0);
  lamp.shadow.mapSize.set(128, 128);
  renderer.shadowMap.enabled = sun.castShadow = lamp.castShadow = body.castShadow = floor.receiveShadow = true;
  scene.add(floor, body, lamp);
  render();
};

export const environment: LibraryScene = async (canvas) => {
  const { renderer, scene, render } = stage(canvas);
  renderer.toneMapping = THREE.ACESFilmicToneMapping;
  const generator = new THREE.PMREMGenerator(renderer);
  scene.environment = scene.background = generator.fromScene(new RoomEnvironment(), 0, 0.1, 100, { size: 32 }).texture;
  for (const [index, roughness] of [0.1, 0.5].entries()) {
    const material = new THREE.MeshStandardMaterial({ color: 0xffcc88, metalness: 1, roughness });
    scene.add(new THREE.Mesh(new THREE.SphereGeometry(0.85).translate(1.8 * index - 0.9, 0, 0), material));
  }
  render();
};

export const instancing: LibraryScene = async (canvas) => {
  const { scene, render } = stage(canvas);
  const boxes = new THREE.InstancedMesh(new THREE.BoxGeometry(0.4, 0.4, 0.4), new THREE.MeshPhongMaterial(), 64);
  for (let index = 0; index < 64; index++) {
    const [x, y, z] = [index & 3, (index >> 2) & 3, index >> 4].map((step) => step / 3);
    boxes.setMatrixAt(index, new THREE.Matrix4().makeRotationY(index).setPosition(2 * x - 1, 2 * y - 1, 2 * z - 1));
    boxes.setColorAt(index, new THREE.Color(x, y, z));
  }
  scene.add(boxes);
  render();
};

export const skinning: LibraryScene = async (canvas) => {
  const { scene, render } = stage(canvas);
  const geometry = new THREE.CylinderGeometry(0.35, 0.35, 3, 24, 24);
  const { position } = geometry.attributes;
  const weights = Array.from({ length: position.count }, (_, at) =>
    THREE.MathUtils.smoothstep(position.getY(at), -1, 1),
  );
  geometry.setAttribute(
    'skinIndex',
    new THREE.Uint16BufferAttribute(
      weights.flatMap(() => [0, 1, 0, 0]),
      4,
    ),
  );
  geometry.setAttribute(
    'skinWeight',
    new THREE.Float32BufferAttribute(
      weights.flatMap((top) => [1 - top, top, 0, 0]),
      4,
    ),
  );
  geometry.morphAttributes.position = [geometry.clone().scale(2, 1, 2).attributes.position];
  const arm = new THREE.SkinnedMesh(geometry, new THREE.MeshLambertMaterial({ color: 0x66cc88 }));
  const bones = [new THREE.Bone(), new THREE.Bone()];
  arm.add(bones[0].add(bones[1])).bind(new THREE.Skeleton(bones));
  bones[1].rotation.z = 1.2;
  arm.morphTargetInfluences![0] = 0.5;
  scene.add(arm);
  render();
};

export const uniformGroups: LibraryScene = async (canvas) => {
  const { scene, render } = stage(canvas);
  const paint = new THREE.UniformsGroup().setName('Paint');
  const [shade, light] = [new THREE.Color(0.4, 0, 0.3), new THREE.Color(0, 0, 0)].map(
    (value) => new THREE.Uniform(value),
  );
  paint.add(shade).add(new THREE.Uniform(2)).add(light);
  const material = new THREE.ShaderMaterial({
    vertexShader: `out vec3 facing;
      void main() { facing = normalMatrix * normal; gl_Position = projectionMatrix * modelViewMatrix * vec4(position, 1.0); }`,
    fragmentShader: `uniform Paint { vec3 shade; float power; vec3 light; }; in vec3 facing;
      void main() { gl_FragColor = vec4(mix(shade, light, pow(abs(normalize(facing).z), power)), 1.0); }`,
  });
  material.uniformsGroups = [paint];
  scene.add(knot(material));
  render();
  light.value.setRGB(1, 0.9, 0.3);
  render();
};

/** Draws too brightly into a multisampled half-float target, copies that to a float one, and shows it dimmed. */
export const renderTargets: LibraryScene = async (canvas) => {
  const { renderer, scene, sun, render } = stage(canvas);
  sun.intensity = 12;
  scene.add(knot(new THREE.MeshStandardMaterial({ color: 0x88aaff })));
  const multisampled = new THREE.WebGLRenderTarget(SIDE, SIDE, { samples: 4, type: THREE.HalfFloatType });
  const float = new THREE.WebGLRenderTarget(SIDE, SIDE, { type: THREE.FloatType });
  renderer.setRenderTarget(multisampled);
  render();
  const dimmed = new THREE.MeshBasicMaterial({ map: multisampled.texture, color: new THREE.Color(0.25, 0.25, 0.25) });
  renderer.setRenderTarget(float);
  renderer.render(
    new THREE.Mesh(new THREE.PlaneGeometry(2, 2), dimmed),
    new THREE.OrthographicCamera(-1, 1, 1, -1, -1, 1),
  );
  showTexture(renderer, float.texture);
};

/** What shows has been through a pixel buffer, a fence and an array. */
export const readBack: LibraryScene = async (canvas) => {
  const { renderer, scene, render } = stage(canvas);
  scene.add(knot(new THREE.MeshNormalMaterial()));
  const target = new THREE.WebGLRenderTarget(SIDE, SIDE);
  renderer.setRenderTarget(target);
  render();
  const pixels = await renderer.readRenderTargetPixelsAsync(target, 0, 0, SIDE, SIDE, new Uint8Array(SIDE * SIDE * 4));
  showTexture(renderer, Object.assign(new THREE.DataTexture(pixels, SIDE, SIDE), { needsUpdate: true }));
};

export const gltf: LibraryScene = async (canvas, assets) => {
  const { scene, render } = stage(canvas);
  scene.add((await new GLTFLoader().loadAsync(assets.glb)).scene);
  render();
};

/** A 3D texture, a mirror of a mipmapped cube target, and transmission. */
export const volume: LibraryScene = async (canvas) => {
  const { renderer, scene, render } = stage(canvas);
  const voxels = Uint8Array.from({ length: 4 * 64 }, (_, at) =>
    at % 4 === 3 ? 255 : 85 * ((at >> (2 + 2 * (at % 4))) & 3),
  );
  const filters = { minFilter: THREE.LinearFilter, magFilter: THREE.LinearFilter, needsUpdate: true };
  const room = new THREE.ShaderMaterial({
    side: THREE.BackSide,
    uniforms: { voxels: { value: Object.assign(new THREE.Data3DTexture(voxels, 4, 4, 4), filters) } },
    vertexShader: `out vec3 place;
      void main() { place = position; gl_Position = projectionMatrix * modelViewMatrix * vec4(position, 1.0); }`,
    fragmentShader: `uniform highp sampler3D voxels; in vec3 place;
      void main() { gl_FragColor = texture(voxels, 0.5 + 0.5 * sin(0.35 * place)); }`,
  });
  scene.add(new THREE.Mesh(new THREE.BoxGeometry(14, 14, 14), room));
  const cube = new THREE.WebGLCubeRenderTarget(32, {
    generateMipmaps: true,
    minFilter: THREE.LinearMipmapLinearFilter,
  });
  new THREE.CubeCamera(0.5, 30, cube).update(renderer, scene);
  const glass = new THREE.MeshPhysicalMaterial({ transmission: 1, roughness: 0.2, thickness: 1 });
  for (const [index, material] of [new THREE.MeshBasicMaterial({ envMap: cube.texture }), glass].entries()) {
    scene.add(new THREE.Mesh(new THREE.SphereGeometry(0.85).translate(1.8 * index - 0.9, 0, 0), material));
  }
  render();
};
