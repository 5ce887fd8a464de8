/**
 * three.js tells its developer tools of each renderer, through a global. From that the inspector learns which object a
 * draw is for and which objects were never drawn, and can give a fix in three.js's own terms.
 */
import type { Context } from '../../gl/context';
import type { Journal } from './journal';
import { FEW, type Problem, type Stage } from './problem';
import { Site } from './site';
import { listed, valueText } from '../data/words';

interface Vector {
  x: number;
  y: number;
  z: number;
  clone(): Vector;
  applyMatrix4(matrix: Matrix): Vector;
  setFromMatrixPosition(matrix: Matrix): Vector;
}

interface Matrix {
  elements: number[];
}

interface Texture {
  isTexture?: boolean;
  isRenderTargetTexture?: boolean;
  version: number;
  image: unknown;
}

interface Material {
  name: string;
  type: string;
  visible: boolean;
  color?: { getHex(): number };
  metalness?: number;
  envMap?: unknown;
  lightMap?: unknown;
  emissive?: unknown;
  uniforms?: Record<string, { value: unknown } | undefined>;
}

interface SceneObject {
  id: number;
  type: string;
  name: string;
  parent: SceneObject | null;
  isLight?: boolean;
  intensity?: number;
  material?: Material | Material[];
  geometry?: { type: string; boundingSphere: { center: Vector } | null };
  position: Vector;
  matrixWorld: Matrix;
  layers: { test(other: unknown): boolean };
  environment?: unknown;
  traverseVisible(visit: (object: SceneObject) => void): void;
}

interface Camera extends SceneObject {
  matrixWorldInverse: Matrix;
  near: number;
  far: number;
}

interface Renderer {
  render(scene: SceneObject, camera: Camera): void;
  renderBufferDirect(
    camera: Camera,
    scene: SceneObject | null,
    geometry: unknown,
    material: Material,
    object: SceneObject,
    group: unknown,
  ): void;
}

/** The thing that a library is drawing. */
export interface Subject {
  /** The same for each draw of it. */
  readonly key: object;
  readonly name: string;
  /** It is drawn into a shadow map. */
  readonly isShadow: boolean;
  /** Where it was lost is known; this says what to do about it. */
  fixFor(stage: Stage): string | undefined;
  /** Those that can be told from its material. */
  problems(isBlack: boolean): Problem[];
}

const FIXES: Partial<Record<Stage, string>> = {
  count: 'Check geometry.setDrawRange, geometry.groups and the count of an InstancedMesh.',
  'not-a-number':
    'Look for an undefined or NaN in its position, rotation, scale or vertices, and in the arguments of the camera.',
  collapsed: 'Check that its scale, and that of its parents, is not 0, and that an InstancedMesh has had setMatrixAt.',
  behind: 'Move it in front of the camera, or call camera.lookAt(object.position).',
  outside: 'Move it into view, or call camera.lookAt(object.position).',
  tiny: 'Enlarge its scale or bring the camera closer. A plane that is seen edge on needs turning.',
  clipped: 'Check camera.near, camera.far and any clippingPlanes; call camera.updateProjectionMatrix() after a change.',
  culled: 'Set material.side = THREE.DoubleSide, turn it to face the camera, or move the camera out of it.',
  scissored: 'Check renderer.setScissor, or call renderer.setScissorTest(false).',
  discarded: "Check material.alphaTest against its opacity and its map's alpha, and any clippingPlanes.",
  stencil: 'Check material.stencilFunc and material.stencilRef.',
  depth: 'Move it out from behind or inside the other objects, unless it is meant to be hidden.',
  covered: 'Move it out from behind or inside the other objects, and check depthTest, depthWrite and renderOrder.',
  masked: 'Set material.colorWrite = true.',
  transparent: 'Check material.opacity, the alpha of its map, and material.blending.',
};

/** More objects than this are not followed. */
const MOST_OBJECTS = 10_000;

let current: Subject | null = null;
const contextsInUse = new WeakSet<Context>();

/** Asked during a draw, it gives what three.js is drawing, or null. */
export function subjectOfDraw(gl: Context): Subject | null {
  if (current) contextsInUse.add(gl);
  return current;
}

export const isUsedByThree = (gl: Context): boolean => contextsInUse.has(gl);

function nameOf({ type, name, id, parent, geometry, material }: SceneObject): string {
  if (name) return `${type} ${JSON.stringify(name)}`;
  return `${type} ${id} (${[material].flat()[0]?.name || geometry?.type}${parent?.name ? `, in ${JSON.stringify(parent.name)}` : ''})`;
}

function textureProblems(material: Material): Problem[] {
  const uniforms = Object.entries(material.uniforms ?? {}).map(([name, uniform]) => [
    `uniforms.${name}.value`,
    uniform?.value,
  ]);
  return ([...Object.entries(material), ...uniforms] as [string, Texture | null][]).flatMap(
    ([name, texture]): Problem[] => {
      if (!texture?.isTexture || texture.isRenderTargetTexture || (texture.version > 0 && texture.image)) return [];
      const why = texture.image ? 'was never uploaded' : 'has no image yet';
      return [
        {
          kind: 'texture',
          cause: `${name} ${why}`,
          text: `reads zeros from material.${name}: that texture ${why}`,
          fix: texture.image
            ? `Set material.${name}.needsUpdate = true once its data is there.`
            : 'Await the texture before you render, as with await new THREE.TextureLoader().loadAsync(url), and check that it loads.',
        },
      ];
    },
  );
}

function lightingProblems(material: Material, scene: SceneObject): Problem[] {
  // The materials that need light are those that can also give it off.
  if (!material.emissive || material.color?.getHex() === 0 || material.envMap || material.lightMap || scene.environment)
    return [];
  const lights: SceneObject[] = [];
  scene.traverseVisible((object) => void (object.isLight && lights.push(object)));
  const black = (why: string, fix: string): Problem[] => [
    { kind: 'black', cause: why, text: `painted only black: ${why}`, fix },
  ];
  if (lights.length === 0) {
    return black(
      `its ${material.type} needs light, and the scene has none`,
      "Call scene.add(new THREE.HemisphereLight('white', 'gray', 3)), or use MeshBasicMaterial.",
    );
  }
  if (material.metalness! > 0.9) {
    return black(
      'a metal shows only what it reflects, and the scene has no environment',
      'Set scene.environment, or lower material.metalness.',
    );
  }
  const names = lights.slice(0, FEW).map(({ type, intensity }) => `${type} of intensity ${intensity}`);
  return black(
    `no light reaches the side that is seen, from the scene's ${listed(names)}`,
    "Move a light to the camera's side, and out of the object. A point or spot light fades with the square of its distance, so raise its intensity.",
  );
}

function subjectOf(object: SceneObject, material: Material, scene: SceneObject | null): Subject {
  return {
    key: object,
    name: nameOf(object),
    isShadow: scene === null,
    fixFor: (stage) => FIXES[stage],
    problems(isBlack) {
      const ofTextures = textureProblems(material);
      return ofTextures.length === 0 && isBlack && scene ? lightingProblems(material, scene) : ofTextures;
    },
  };
}

interface Omission {
  readonly site: Site;
  readonly name: string;
  readonly cause: string;
  readonly detail: string;
  readonly fix: string;
}

/** Why an object in the scene led to no draw. */
function explainOmission(
  object: SceneObject,
  camera: Camera,
  wasOffered: boolean,
): Pick<Omission, 'cause' | 'detail' | 'fix'> {
  if (wasOffered)
    return {
      cause: 'it has no vertices or no instances',
      detail: '',
      fix: `Give its geometry a position attribute. ${FIXES.count}`,
    };
  if (!object.layers.test(camera.layers)) {
    return {
      cause: 'it is on no layer that the camera sees',
      detail: '',
      fix: 'Call camera.layers.enable with its layer.',
    };
  }
  const centre =
    object.geometry!.boundingSphere?.center.clone().applyMatrix4(object.matrixWorld) ??
    object.position.clone().setFromMatrixPosition(object.matrixWorld);
  const where = `; its centre is at ${[centre.x, centre.y, centre.z].map(valueText).join(', ')}`;
  const distance = -centre.applyMatrix4(camera.matrixWorldInverse).z;
  if (distance <= 0) return { cause: 'it lies behind the camera', detail: where, fix: FIXES.behind! };
  if (distance < camera.near || distance > camera.far) {
    const plane = distance < camera.near ? 'near' : 'far';
    const detail = `; it is ${valueText(distance)} away, and camera.${plane} is ${camera[plane]}`;
    return {
      cause: `it lies ${plane === 'far' ? 'beyond' : 'before'} the camera's ${plane} plane`,
      detail,
      fix: FIXES.clipped!,
    };
  }
  const fix = `${FIXES.outside} If its vertices have moved, call geometry.computeBoundingSphere().`;
  return { cause: "it lies outside the camera's view", detail: where, fix };
}

class ThreeWatcher {
  private readonly drawn = new WeakSet<SceneObject>();
  private readonly offered = new WeakSet<SceneObject>();
  private readonly omitted = new Map<SceneObject, Omission>();

  constructor(private readonly journal: Journal) {}

  follow(renderer: Renderer): void {
    const { render, renderBufferDirect } = renderer;
    renderer.renderBufferDirect = (...args) => {
      const [, scene, , material, object] = args;
      const { drawCount } = this.journal;
      const outer = current;
      current = subjectOf(object, material, scene);
      try {
        renderBufferDirect.apply(renderer, args);
      } finally {
        current = outer;
      }
      if (scene) (this.journal.drawCount > drawCount ? this.drawn : this.offered).add(object);
    };
    renderer.render = (scene, camera) => {
      render.call(renderer, scene, camera);
      if (camera?.matrixWorldInverse) this.noteOmissions(scene, camera);
    };
  }

  private noteOmissions(scene: SceneObject, camera: Camera): void {
    let site: Site | undefined;
    scene.traverseVisible((object) => {
      if (this.drawn.has(object)) return void this.omitted.delete(object);
      if (!object.geometry || this.omitted.has(object) || this.omitted.size >= MOST_OBJECTS) return;
      if (![object.material].flat().some((material) => material?.visible)) return;
      this.omitted.set(object, {
        site: (site ??= new Site()),
        name: nameOf(object),
        ...explainOmission(object, camera, this.offered.has(object)),
      });
    });
  }

  end(): void {
    const omissions = [...this.omitted.values()];
    for (const cause of new Set(omissions.map((each) => each.cause))) {
      const alike = omissions.filter((each) => each.cause === cause);
      const isUsual = alike.length > FEW && this.journal.drawCount > 0;
      for (const { site, name, detail, fix } of alike.length > FEW ? alike.slice(0, 1) : alike) {
        const others = alike.length > FEW ? ` The like holds for ${alike.length - 1} other objects.` : '';
        const text = `three.js never drew ${name}: ${cause}${detail}.${others}`;
        this.journal[isUsual ? 'note' : 'find']({ kind: 'no-pixel', site, cause: `${name} ${cause}`, text, fix });
      }
    }
  }
}

/** The result stops it, and gives the journal what was found. */
export function watchThree(journal: Journal): () => void {
  const watcher = new ThreeWatcher(journal);
  const tools = {
    dispatchEvent({ detail }: { detail?: Partial<Renderer> }): void {
      if (detail?.renderBufferDirect) watcher.follow(detail as Renderer);
    },
  };
  Object.defineProperty(globalThis, '__THREE_DEVTOOLS__', { value: tools, writable: true, configurable: true });
  return () => watcher.end();
}
