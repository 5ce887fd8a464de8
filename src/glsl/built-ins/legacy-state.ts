/** The types of the uniforms through which shaders read fixed-function state. */
import { keywords } from '../parse/keywords';
import { NO_QUALIFIERS } from '../qualifiers';
import { arrayType, numericType, structType, type StructType, type Type } from '../types';
import { LEGACY_LIMITS } from '../../limits';

/** The members of each built-in structure: a type, then the names that have it. */
const STRUCTURES: Readonly<Record<string, string>> = {
  gl_DepthRangeParameters: 'float near far diff',
  gl_PointParameters:
    'float size sizeMin sizeMax fadeThresholdSize distanceConstantAttenuation distanceLinearAttenuation distanceQuadraticAttenuation',
  gl_MaterialParameters: 'vec4 emission ambient diffuse specular, float shininess',
  gl_LightSourceParameters:
    'vec4 ambient diffuse specular position halfVector, vec3 spotDirection, ' +
    'float spotExponent spotCutoff spotCosCutoff constantAttenuation linearAttenuation quadraticAttenuation',
  gl_LightModelParameters: 'vec4 ambient',
  gl_LightModelProducts: 'vec4 sceneColor',
  gl_LightProducts: 'vec4 ambient diffuse specular',
  gl_FogParameters: 'vec4 color, float density start end scale',
};

const structures = new Map<string, StructType>();

export function builtInStructure(name: string): StructType | undefined {
  if (!structures.has(name) && Object.hasOwn(STRUCTURES, name)) {
    const members = STRUCTURES[name].split(', ').flatMap((group) => {
      const [type, ...names] = group.split(' ');
      return names.map((each) => ({ name: each, type: keywords().get(type)!.type!, qualifiers: NO_QUALIFIERS }));
    });
    structures.set(name, structType(name, members));
  }
  return structures.get(name);
}

const MATRIX = /^gl_(ModelView|Projection|ModelViewProjection|Texture)Matrix(Inverse)?(Transpose)?$/;

export function legacyUniformType(name: string): Type | undefined {
  const { lights, clipPlanes, textureUnits, textureCoordinates } = LEGACY_LIMITS;
  const vec4 = numericType('float', 4);
  const matrix = MATRIX.exec(name);
  if (matrix)
    return matrix[1] === 'Texture'
      ? arrayType(numericType('float', 4, 4), textureCoordinates)
      : numericType('float', 4, 4);
  if (/^gl_(Eye|Object)Plane[STRQ]$/.test(name)) return arrayType(vec4, textureCoordinates);
  switch (name) {
    case 'gl_NormalMatrix':
      return numericType('float', 3, 3);
    case 'gl_NormalScale':
      return numericType('float');
    case 'gl_ClipPlane':
      return arrayType(vec4, clipPlanes);
    case 'gl_TextureEnvColor':
      return arrayType(vec4, textureUnits);
    case 'gl_Point':
    case 'gl_Fog':
    case 'gl_LightModel':
      return builtInStructure(`${name}Parameters`);
    case 'gl_FrontMaterial':
    case 'gl_BackMaterial':
      return builtInStructure('gl_MaterialParameters');
    case 'gl_LightSource':
      return arrayType(builtInStructure('gl_LightSourceParameters')!, lights);
    case 'gl_FrontLightModelProduct':
    case 'gl_BackLightModelProduct':
      return builtInStructure('gl_LightModelProducts');
    case 'gl_FrontLightProduct':
    case 'gl_BackLightProduct':
      return arrayType(builtInStructure('gl_LightProducts')!, lights);
    default:
      return undefined;
  }
}
