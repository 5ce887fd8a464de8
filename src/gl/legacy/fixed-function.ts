/** Fixed function, as GLSL that is generated from a description of the state. */
import * as GL from '../../constants.generated';
import { ALL_SHAPES } from '../../formats';
import { combineCode, type CombineShape } from './combine';

/** Everything that the vertex stage's code depends on. */
export interface VertexShape {
  /** Null without lighting. */
  readonly lighting: LightingShape | null;
  readonly normalize: boolean;
  readonly rescale: boolean;
  /** The units whose coordinates are needed. */
  readonly units: readonly CoordinateShape[];
  readonly fogSource: number;
}

export interface CoordinateShape {
  readonly unit: number;
  /** How S, T, R and Q are generated; NONE takes the vertex's own. */
  readonly modes: readonly number[];
}

export interface LightingShape {
  readonly lights: readonly number[];
  /** For the front, and for the back if it is lit: the material properties that follow the colour. */
  readonly tracked: readonly (readonly number[])[];
  readonly localViewer: boolean;
  readonly separateSpecular: boolean;
}

export interface UnitShape {
  readonly unit: number;
  readonly target: number;
  readonly shadow: boolean;
  readonly mode: number;
  /** Null unless the mode is COMBINE. */
  readonly combine: CombineShape | null;
  readonly baseFormat: number;
}

/** Everything that the fragment stage's code depends on. */
export interface FragmentShape {
  readonly units: readonly UnitShape[];
  readonly addsSecondary: boolean;
  /** NONE without fog. */
  readonly fogMode: number;
}

const SIDES = ['Front', 'Back'];

/** A light's or the scene's colour times the material's. */
function reflected(side: string, tracked: readonly number[], light: number, property: number, name: string): string {
  return tracked.includes(property)
    ? `gl_LightSource[${light}].${name}.rgb * gl_Color.rgb`
    : `gl_${side}LightProduct[${light}].${name}.rgb`;
}

// Conditions on uniforms cost one branch a batch, so the kind of each light need not be part of the shape.
function lightCode(light: number, { tracked, localViewer }: LightingShape): string {
  const source = `gl_LightSource[${light}]`;
  const sides = tracked.map((properties, index) => {
    const side = SIDES[index];
    const normal = index === 0 ? 'normal' : '-normal';
    const colour = (property: number, name: string): string => reflected(side, properties, light, property, name);
    const shiny = properties.includes(GL.SPECULAR) ? 'true' : `${colour(GL.SPECULAR, 'specular')} != vec3(0.0)`;
    return `
    facing = dot(${normal}, toLight);
    diffuse${side} += strength * (${colour(GL.AMBIENT, 'ambient')} + max(facing, 0.0) * ${colour(GL.DIFFUSE, 'diffuse')});
    if (${shiny}) {
      vec3 halfway = normalize(toLight + ${localViewer ? '-normalize(eye.xyz)' : 'vec3(0.0, 0.0, 1.0)'});
      float highlight = power(dot(${normal}, halfway), gl_${side}Material.shininess);
      specular${side} += (facing > 0.0 ? strength * highlight : 0.0) * ${colour(GL.SPECULAR, 'specular')};
    }`;
  });
  return `
  {
    vec3 toLight = normalize(${source}.position.xyz);
    float facing, strength = 1.0;
    if (${source}.position.w != 0.0) {
      toLight = ${source}.position.xyz / ${source}.position.w - eye.xyz / eye.w;
      float far = length(toLight);
      toLight /= far;
      strength /= ${source}.constantAttenuation + far * (${source}.linearAttenuation + far * ${source}.quadraticAttenuation);
    }
    if (${source}.spotCutoff != 180.0) {
      float aim = dot(-toLight, normalize(${source}.spotDirection));
      strength *= aim >= ${source}.spotCosCutoff ? power(aim, ${source}.spotExponent) : 0.0;
    }${sides.join('')}
  }`;
}

function lightingCode(shape: LightingShape): string {
  const sides = shape.tracked.map((tracked, index) => {
    const side = SIDES[index];
    const material = (property: number, name: string): string =>
      tracked.includes(property) ? 'gl_Color' : `gl_${side}Material.${name}`;
    const [diffuse, specular] = [`diffuse${side}`, `specular${side}`];
    return {
      before: `
  vec3 ${diffuse} = (${material(GL.EMISSION, 'emission')} + ${material(GL.AMBIENT, 'ambient')} * gl_LightModel.ambient).rgb;
  vec3 ${specular} = vec3(0.0);`,
      after: `
  gl_${side}Color = vec4(${shape.separateSpecular ? diffuse : `${diffuse} + ${specular}`}, ${material(GL.DIFFUSE, 'diffuse')}.a);
  gl_${side}SecondaryColor = vec4(${shape.separateSpecular ? specular : 'vec3(0.0)'}, 1.0);`,
    };
  });
  return [
    ...sides.map(({ before }) => before),
    ...shape.lights.map((light) => lightCode(light, shape)),
    ...sides.map(({ after }) => after),
  ].join('');
}

function coordinateCode({ unit, modes }: CoordinateShape): string {
  const components = modes.map((mode, i) => {
    const generated: Record<number, string> = {
      [GL.NONE]: `gl_MultiTexCoord${unit}[${i}]`,
      [GL.OBJECT_LINEAR]: `dot(gl_ObjectPlane${'STRQ'[i]}[${unit}], gl_Vertex)`,
      [GL.EYE_LINEAR]: `dot(gl_EyePlane${'STRQ'[i]}[${unit}], eye)`,
      [GL.NORMAL_MAP]: `normal[${i}]`,
      [GL.REFLECTION_MAP]: `reflect(normalize(eye.xyz), normal)[${i}]`,
      [GL.SPHERE_MAP]: `normalize(reflect(normalize(eye.xyz), normal) + vec3(0.0, 0.0, 1.0))[${i}] * 0.5 + 0.5`,
    };
    return generated[mode];
  });
  return `gl_TexCoord[${unit}] = gl_TextureMatrix[${unit}] * vec4(${components.join(', ')});`;
}

export function vertexSource({ lighting, normalize, rescale, units, fogSource }: VertexShape): string {
  return `#version 120
float power(float base, float exponent) {
  return base > 0.0 ? pow(base, exponent) : float(exponent == 0.0);
}
void main() {
  vec4 eye = gl_ModelViewMatrix * gl_Vertex;
  vec3 normal = ${normalize ? 'normalize' : rescale ? 'gl_NormalScale * ' : ''}(gl_NormalMatrix * gl_Normal);
  gl_Position = ftransform();
  gl_ClipVertex = eye;
  gl_FogFragCoord = ${fogSource === GL.FOG_COORD ? 'gl_FogCoord' : 'eye.z'};
  ${units.map(coordinateCode).join('\n  ')}
  ${lighting ? lightingCode(lighting) : 'gl_FrontColor = gl_Color;\n  gl_FrontSecondaryColor = gl_SecondaryColor;'}
}`;
}

/** The sampler's type, and the call that reads it. */
function lookUp({ unit, target, shadow }: UnitShape): [string, string] {
  const [sampler, coordinates] = [`unit${unit}`, `gl_TexCoord[${unit}]`];
  if (target === GL.TEXTURE_CUBE_MAP) return ['samplerCube', `textureCube(${sampler}, ${coordinates}.stp)`];
  const { suffix } = ALL_SHAPES.find((shape) => shape.target === target)!;
  if (shadow) return [`sampler${suffix}Shadow`, `shadow${suffix}Proj(${sampler}, ${coordinates})`];
  return [`sampler${suffix}`, `texture${suffix}Proj(${sampler}, ${coordinates})`];
}

/** The new colour and alpha; a texture leaves alone what its format lacks. */
function environment({ unit, mode, baseFormat }: UnitShape): [string, string] {
  const constant = `gl_TextureEnvColor[${unit}]`;
  const intensity = baseFormat === GL.INTENSITY;
  const modulated = 'colour.a * texel.a';
  const [rgb, alpha] = {
    [GL.REPLACE]: ['texel.rgb', 'texel.a'],
    [GL.MODULATE]: ['colour.rgb * texel.rgb', modulated],
    [GL.DECAL]: ['mix(colour.rgb, texel.rgb, texel.a)', 'colour.a'],
    [GL.BLEND]: [
      `mix(colour.rgb, ${constant}.rgb, texel.rgb)`,
      intensity ? `mix(colour.a, ${constant}.a, texel.a)` : modulated,
    ],
    [GL.ADD]: ['min(colour.rgb + texel.rgb, 1.0)', intensity ? 'min(colour.a + texel.a, 1.0)' : modulated],
  }[mode]!;
  const hasAlpha = intensity || baseFormat === GL.RGBA || baseFormat === GL.ALPHA || baseFormat === GL.LUMINANCE_ALPHA;
  return [baseFormat === GL.ALPHA ? 'colour.rgb' : rgb, hasAlpha ? alpha : 'colour.a'];
}

const FOG_FACTORS: Readonly<Record<number, string>> = {
  [GL.LINEAR]: '(gl_Fog.end - depth) * gl_Fog.scale',
  [GL.EXP]: 'exp(-gl_Fog.density * depth)',
  [GL.EXP2]: 'exp(-gl_Fog.density * gl_Fog.density * depth * depth)',
};

/** The sampler of unit N is called `unitN`. */
export function fragmentSource({ units, addsSecondary, fogMode }: FragmentShape): string {
  const enabled = units.map(({ unit }) => unit);
  const steps = units.map((shape) => `vec4 texel${shape.unit} = ${lookUp(shape)[1]};`);
  for (const shape of units) {
    const parts = shape.combine ? combineCode(shape.unit, shape.combine, enabled) : environment(shape);
    steps.push(`texel = texel${shape.unit};`, `colour = vec4(${parts.join(', ')});`);
  }
  if (addsSecondary) steps.push('colour.rgb = min(colour.rgb + gl_SecondaryColor.rgb, 1.0);');
  if (fogMode !== GL.NONE) {
    steps.push('float depth = abs(gl_FogFragCoord);');
    steps.push(`colour.rgb = mix(gl_Fog.color.rgb, colour.rgb, clamp(${FOG_FACTORS[fogMode]}, 0.0, 1.0));`);
  }
  return `#version 120
${units.map((unit) => `uniform ${lookUp(unit)[0]} unit${unit.unit};`).join('\n')}
void main() {
  vec4 texel, colour = gl_Color;
  ${steps.join('\n  ')}
  gl_FragColor = colour;
}`;
}
