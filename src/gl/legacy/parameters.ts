import * as GL from '../../constants.generated';
import type { Context } from '../context';
import * as core from '../get/commands';
import type { ParameterTable, ParameterValue } from '../parameter-table';
import type { Attribute } from '../vertex-arrays/vertex-array';
import { mat4 } from './algebra';
import { slotOfArray } from './arrays';
import { ATTRIBUTE_STACK_DEPTH } from './attribute-stack';
import { legacySwitch } from './capabilities';
import { LIST_NESTING } from './lists';
import { answer } from './settings';
import { COLOUR, EDGE_FLAG, FOG_COORD, NORMAL, SECONDARY_COLOUR, TEXTURE_COORD, TEXTURE_UNITS } from './slots';
import { legacyOf, LIGHTS, MATRIX_STACK_DEPTH, type MatrixStack, NAME_STACK_DEPTH } from './state';
import { activeUnit } from './texturing';

function stackParameters(
  stackOf: (gl: Context) => MatrixStack,
  ...[matrix, transposed, depth, deepest]: number[]
): ParameterTable {
  return {
    [matrix]: (gl) => [...stackOf(gl).top],
    [transposed]: (gl) => [...mat4.transpose(mat4.create(), stackOf(gl).top)],
    [depth]: (gl) => stackOf(gl).depth,
    [deepest]: () => MATRIX_STACK_DEPTH,
  };
}

function arrayParameters(array: number, ...[type, stride, buffer, size]: number[]): ParameterTable {
  const attributeOf = (gl: Context): Attribute => gl.vertexArrays.bound.attributes[slotOfArray(gl, array)!];
  return {
    [type]: (gl) => attributeOf(gl).format.type,
    [stride]: (gl) => attributeOf(gl).givenStride,
    [buffer]: (gl) => gl.vertexArrays.bound.bindings[attributeOf(gl).binding].buffer?.name ?? 0,
    ...(size && { [size]: (gl: Context) => attributeOf(gl).format.size }),
  };
}

const current = (gl: Context, slot: number): number[] => legacyOf(gl).immediate.currentValue(slot);

let parameters: ParameterTable | undefined;

const makeParameters = (): ParameterTable => ({
  ...stackParameters(
    (gl) => legacyOf(gl).modelView,
    GL.MODELVIEW_MATRIX,
    GL.TRANSPOSE_MODELVIEW_MATRIX,
    GL.MODELVIEW_STACK_DEPTH,
    GL.MAX_MODELVIEW_STACK_DEPTH,
  ),
  ...stackParameters(
    (gl) => legacyOf(gl).projection,
    GL.PROJECTION_MATRIX,
    GL.TRANSPOSE_PROJECTION_MATRIX,
    GL.PROJECTION_STACK_DEPTH,
    GL.MAX_PROJECTION_STACK_DEPTH,
  ),
  ...stackParameters(
    (gl) => legacyOf(gl).textureMatrices[activeUnit(gl)],
    GL.TEXTURE_MATRIX,
    GL.TRANSPOSE_TEXTURE_MATRIX,
    GL.TEXTURE_STACK_DEPTH,
    GL.MAX_TEXTURE_STACK_DEPTH,
  ),
  [GL.MATRIX_MODE]: (gl) => legacyOf(gl).matrixMode,

  ...arrayParameters(
    GL.VERTEX_ARRAY,
    GL.VERTEX_ARRAY_TYPE,
    GL.VERTEX_ARRAY_STRIDE,
    GL.VERTEX_ARRAY_BUFFER_BINDING,
    GL.VERTEX_ARRAY_SIZE,
  ),
  ...arrayParameters(GL.NORMAL_ARRAY, GL.NORMAL_ARRAY_TYPE, GL.NORMAL_ARRAY_STRIDE, GL.NORMAL_ARRAY_BUFFER_BINDING),
  ...arrayParameters(
    GL.COLOR_ARRAY,
    GL.COLOR_ARRAY_TYPE,
    GL.COLOR_ARRAY_STRIDE,
    GL.COLOR_ARRAY_BUFFER_BINDING,
    GL.COLOR_ARRAY_SIZE,
  ),
  ...arrayParameters(
    GL.SECONDARY_COLOR_ARRAY,
    GL.SECONDARY_COLOR_ARRAY_TYPE,
    GL.SECONDARY_COLOR_ARRAY_STRIDE,
    GL.SECONDARY_COLOR_ARRAY_BUFFER_BINDING,
    GL.SECONDARY_COLOR_ARRAY_SIZE,
  ),
  ...arrayParameters(
    GL.FOG_COORD_ARRAY,
    GL.FOG_COORD_ARRAY_TYPE,
    GL.FOG_COORD_ARRAY_STRIDE,
    GL.FOG_COORD_ARRAY_BUFFER_BINDING,
  ),
  ...arrayParameters(
    GL.TEXTURE_COORD_ARRAY,
    GL.TEXTURE_COORD_ARRAY_TYPE,
    GL.TEXTURE_COORD_ARRAY_STRIDE,
    GL.TEXTURE_COORD_ARRAY_BUFFER_BINDING,
    GL.TEXTURE_COORD_ARRAY_SIZE,
  ),
  [GL.EDGE_FLAG_ARRAY_STRIDE]: (gl) => gl.vertexArrays.bound.attributes[EDGE_FLAG].givenStride,
  [GL.EDGE_FLAG_ARRAY_BUFFER_BINDING]: (gl) => gl.vertexArrays.bound.bindings[EDGE_FLAG].buffer?.name ?? 0,
  [GL.CLIENT_ACTIVE_TEXTURE]: (gl) => GL.TEXTURE0 + legacyOf(gl).clientUnit,

  [GL.CURRENT_COLOR]: (gl) => current(gl, COLOUR),
  [GL.CURRENT_SECONDARY_COLOR]: (gl) => current(gl, SECONDARY_COLOUR),
  [GL.CURRENT_NORMAL]: (gl) => current(gl, NORMAL).slice(0, 3),
  [GL.CURRENT_FOG_COORD]: (gl) => current(gl, FOG_COORD)[0],
  [GL.CURRENT_TEXTURE_COORDS]: (gl) => current(gl, TEXTURE_COORD + activeUnit(gl)),
  [GL.EDGE_FLAG]: (gl) => current(gl, EDGE_FLAG)[0] !== 0,

  [GL.CURRENT_RASTER_POSITION]: (gl) => [...legacyOf(gl).raster.position],
  [GL.CURRENT_RASTER_POSITION_VALID]: (gl) => legacyOf(gl).raster.isValid,
  [GL.CURRENT_RASTER_DISTANCE]: (gl) => legacyOf(gl).raster.distance,
  [GL.CURRENT_RASTER_COLOR]: (gl) => [...legacyOf(gl).raster.colour],
  [GL.CURRENT_RASTER_SECONDARY_COLOR]: (gl) => [...legacyOf(gl).raster.secondary],
  [GL.CURRENT_RASTER_TEXTURE_COORDS]: (gl) =>
    legacyOf(gl)
      .raster.coordinates.slice(4 * activeUnit(gl))
      .slice(0, 4),
  [GL.ZOOM_X]: (gl) => legacyOf(gl).zoom[0],
  [GL.ZOOM_Y]: (gl) => legacyOf(gl).zoom[1],
  [GL.LINE_STIPPLE_PATTERN]: (gl) => legacyOf(gl).lineStipple.pattern,
  [GL.LINE_STIPPLE_REPEAT]: (gl) => legacyOf(gl).lineStipple.factor,
  [GL.RENDER_MODE]: (gl) => (legacyOf(gl).selection === null ? GL.RENDER : GL.SELECT),
  [GL.SELECTION_BUFFER_SIZE]: (gl) => legacyOf(gl).selectBuffer?.size ?? 0,
  [GL.NAME_STACK_DEPTH]: (gl) => legacyOf(gl).selection?.names.length ?? 0,
  [GL.MAX_NAME_STACK_DEPTH]: () => NAME_STACK_DEPTH,

  [GL.LIGHT_MODEL_LOCAL_VIEWER]: (gl) => legacyOf(gl).lightModel[GL.LIGHT_MODEL_LOCAL_VIEWER][0] !== 0,
  [GL.LIGHT_MODEL_TWO_SIDE]: (gl) => legacyOf(gl).lightModel[GL.LIGHT_MODEL_TWO_SIDE][0] !== 0,
  [GL.COLOR_MATERIAL_FACE]: (gl) => legacyOf(gl).colourMaterialFace,
  [GL.COLOR_MATERIAL_PARAMETER]: (gl) => legacyOf(gl).colourMaterialMode,
  [GL.SHADE_MODEL]: (gl) => legacyOf(gl).shadeModel,
  [GL.ALPHA_TEST_FUNC]: (gl) => legacyOf(gl).alphaFunc,
  [GL.ALPHA_TEST_REF]: (gl) => legacyOf(gl).alphaReference,
  [GL.QUADS_FOLLOW_PROVOKING_VERTEX_CONVENTION]: () => false,

  [GL.LIST_BASE]: (gl) => legacyOf(gl).listBase,
  [GL.LIST_INDEX]: (gl) => legacyOf(gl).compiler?.name ?? 0,
  [GL.LIST_MODE]: (gl) => {
    const { compiler } = legacyOf(gl);
    return compiler === null ? 0 : compiler.executes ? GL.COMPILE_AND_EXECUTE : GL.COMPILE;
  },

  [GL.MAX_LIST_NESTING]: () => LIST_NESTING,
  [GL.MAX_LIGHTS]: () => LIGHTS,
  [GL.MAX_TEXTURE_UNITS]: () => TEXTURE_UNITS,
  [GL.MAX_TEXTURE_COORDS]: () => TEXTURE_UNITS,
  [GL.ATTRIB_STACK_DEPTH]: (gl) => legacyOf(gl).attributeStack.length,
  [GL.MAX_ATTRIB_STACK_DEPTH]: () => ATTRIBUTE_STACK_DEPTH,
  [GL.CLIENT_ATTRIB_STACK_DEPTH]: (gl) => legacyOf(gl).clientAttributeStack.length,
  [GL.MAX_CLIENT_ATTRIB_STACK_DEPTH]: () => ATTRIBUTE_STACK_DEPTH,
});

export function getParameter(gl: Context, pname: number): ParameterValue {
  if (typeof pname !== 'number') return core.getParameter(gl, pname);
  const getter = (parameters ??= makeParameters())[pname];
  if (getter !== undefined) return getter(gl);
  const { fog, lightModel } = legacyOf(gl);
  const setting = fog[pname] ?? lightModel[pname];
  return setting === undefined ? (legacySwitch(gl, pname) ?? core.getParameter(gl, pname)) : answer(setting);
}
