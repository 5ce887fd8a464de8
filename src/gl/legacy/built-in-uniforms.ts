/** The values of GLSL's `gl_` uniforms, which fixed function and users' shaders both read. */
import * as GL from '../../constants.generated';
import type { Context } from '../context';
import { Dirty } from '../dirty';
import type { Linkage } from '../programs/linkage';
import { inverseOf, mat3, mat4, type Matrix, vec3, type Vector3 } from './algebra';
import type { Settings } from './settings';
import { legacyOf, type LegacyState, Part } from './state';

type Values = ArrayLike<number>;
/** `index` is the array element. */
type Compute = (legacy: LegacyState, index: number, gl: Context) => Values;

interface BuiltIn {
  /** The `Part` bits that it depends on. */
  readonly parts: number;
  readonly compute: Compute;
}

const PROPERTIES: Record<string, number> = {
  ambient: GL.AMBIENT,
  diffuse: GL.DIFFUSE,
  specular: GL.SPECULAR,
  emission: GL.EMISSION,
  shininess: GL.SHININESS,
  position: GL.POSITION,
  spotDirection: GL.SPOT_DIRECTION,
  spotExponent: GL.SPOT_EXPONENT,
  spotCutoff: GL.SPOT_CUTOFF,
  constantAttenuation: GL.CONSTANT_ATTENUATION,
  linearAttenuation: GL.LINEAR_ATTENUATION,
  quadraticAttenuation: GL.QUADRATIC_ATTENUATION,
  color: GL.FOG_COLOR,
  density: GL.FOG_DENSITY,
  start: GL.FOG_START,
  end: GL.FOG_END,
};

/** Results that are used at once share these. */
const [product, transposed, normals] = [16, 16, 9].map((length) => new Float32Array(length));

function matrix(which: string, form: string): BuiltIn {
  const [parts, get] = (
    {
      ModelView: [Part.MODEL_VIEW, ({ modelView }) => modelView.top],
      Projection: [Part.PROJECTION, ({ projection }) => projection.top],
      ModelViewProjection: [
        Part.MODEL_VIEW | Part.PROJECTION,
        ({ projection, modelView }) => mat4.multiply(product, projection.top, modelView.top),
      ],
      Texture: [Part.TEXTURE_MATRICES, ({ textureMatrices }, unit) => textureMatrices[unit].top],
    } as Record<string, [number, (legacy: LegacyState, unit: number) => Matrix]>
  )[which];
  const [inverts, transposes] = [form.includes('Inverse'), form.includes('Transpose')];
  const compute: Compute = (legacy, unit) => {
    const result = inverts ? inverseOf(get(legacy, unit)) : get(legacy, unit);
    return transposes ? mat4.transpose(transposed, result) : result;
  };
  return { parts, compute };
}

const normalMatrix = ({ modelView }: LegacyState): Values =>
  mat3.normalFromMat4(normals, modelView.top) ?? mat3.identity(normals);

function normalScale(legacy: LegacyState): Values {
  const m = normalMatrix(legacy);
  return [1 / (Math.hypot(m[6], m[7], m[8]) || 1)];
}

function lightMember(light: Settings, member: string): Values {
  if (member === 'spotCosCutoff') return [Math.cos((light[GL.SPOT_CUTOFF][0] * Math.PI) / 180)];
  if (member !== 'halfVector') return light[PROPERTIES[member]];
  const half = vec3.normalize(vec3.create(), light[GL.POSITION] as Vector3);
  return [...vec3.normalize(half, vec3.add(half, half, [0, 0, 1])), 1];
}

function sceneColour({ lightModel, materials }: LegacyState, side: number): Values {
  const { [GL.EMISSION]: emission, [GL.AMBIENT]: ambient, [GL.DIFFUSE]: diffuse } = materials[side];
  return emission.map((own, i) => (i === 3 ? diffuse[3] : own + ambient[i] * lightModel[GL.LIGHT_MODEL_AMBIENT][i]));
}

function pointMember({ state, device }: Context, member: string): number {
  const values: Record<string, number> = {
    size: state.pointSize,
    sizeMax: device.largestPoint,
    fadeThresholdSize: state.pointFadeThreshold,
    distanceConstantAttenuation: 1,
  };
  return values[member] ?? 0;
}

function builtInFor(variable: string, member: string): BuiltIn {
  const [, which, form] = /^gl_(\w+?)Matrix(\w*)$/.exec(variable) ?? [];
  if (which === 'Normal') return { parts: Part.MODEL_VIEW, compute: normalMatrix };
  if (which !== undefined) return matrix(which, form);
  const side = variable.startsWith('gl_Back') ? 1 : 0;
  const property = PROPERTIES[member];
  const lit = Part.LIGHTS | Part.MATERIALS;
  switch (variable.replace(/^gl_(Front|Back)?/, '')) {
    case 'NormalScale':
      return { parts: Part.MODEL_VIEW, compute: normalScale };
    case 'Material':
      return { parts: Part.MATERIALS, compute: ({ materials }) => materials[side][property] };
    case 'LightSource':
      return { parts: Part.LIGHTS, compute: ({ lights }, index) => lightMember(lights[index], member) };
    case 'LightModel':
      return { parts: Part.LIGHTS, compute: ({ lightModel }) => lightModel[GL.LIGHT_MODEL_AMBIENT] };
    case 'LightModelProduct':
      return { parts: lit, compute: (legacy) => sceneColour(legacy, side) };
    case 'LightProduct':
      return {
        parts: lit,
        compute: ({ lights, materials }, index) =>
          materials[side][property].map((value, i) => (i === 3 ? value : value * lights[index][property][i])),
      };
    case 'ClipPlane':
      return { parts: Part.OTHER, compute: ({ clipPlanes }, index) => clipPlanes[index] };
    case 'TextureEnvColor':
      return { parts: Part.OTHER, compute: ({ units }, unit) => units[unit].environment[GL.TEXTURE_ENV_COLOR] };
    case 'Fog':
      return {
        parts: Part.OTHER,
        compute: ({ fog }) => fog[property] ?? [1 / (fog[GL.FOG_END][0] - fog[GL.FOG_START][0] || 1)],
      };
    case 'Point':
      return { parts: Part.OTHER, compute: (_legacy, _index, gl) => [pointMember(gl, member)] };
    default: {
      // Such as gl_EyePlaneS.
      const plane = variable.startsWith('gl_Eye') ? GL.EYE_PLANE : GL.OBJECT_PLANE;
      const coordinate = 'STRQ'.indexOf(variable.at(-1)!);
      return { parts: Part.OTHER, compute: ({ units }, unit) => units[unit].generators[coordinate][plane] };
    }
  }
}

/** Keeps one linked program's built-in uniforms up to date. */
export class BuiltInUniforms {
  private static readonly byLinkage = new WeakMap<Linkage, BuiltInUniforms>();
  private readonly places: (BuiltIn & { readonly index: number; readonly word: number })[] = [];
  /** All the parts that the program reads. */
  private readonly parts: number;
  /** The context that last wrote them, and when. */
  private writer = 0;
  private writtenAt = 0;

  private constructor(private readonly linkage: Linkage) {
    for (const { name, type, arraySize, storage } of linkage.linked.reflection.uniforms) {
      const [, variable, index = 0, member = ''] = /^(gl_\w+)(?:\[(\d+)\])?(?:\.(\w+))?$/.exec(name) ?? [];
      if (variable === undefined || storage < 0 || variable === 'gl_DepthRange') continue;
      const builtIn = builtInFor(variable, member);
      for (let i = 0; i < arraySize; i++) {
        this.places.push({
          parts: builtIn.parts,
          compute: builtIn.compute,
          index: Number(index) + i,
          word: storage + i * type.components,
        });
      }
    }
    this.parts = this.places.reduce((all, { parts }) => all | parts, 0);
  }

  static of(linkage: Linkage): BuiltInUniforms {
    let uniforms = this.byLinkage.get(linkage);
    if (uniforms === undefined) this.byLinkage.set(linkage, (uniforms = new BuiltInUniforms(linkage)));
    return uniforms;
  }

  update(gl: Context): void {
    const legacy = legacyOf(gl);
    const changed = this.writer === legacy.id ? legacy.changedSince(this.writtenAt) : Part.ALL;
    if ((changed & this.parts) === 0) return;
    this.writer = legacy.id;
    this.writtenAt = legacy.now;
    const { uniforms } = this.linkage;
    for (const { parts, compute, index, word } of this.places) {
      if (parts & changed) uniforms.floats.set(compute(legacy, index, gl), word);
    }
    uniforms.version++;
    // The other contexts that use the program must put their own values back.
    gl.touchShared(Dirty.BUILT_INS);
  }
}
