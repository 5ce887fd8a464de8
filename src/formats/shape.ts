import * as GL from '../constants.generated';

/** The kinds of texture, as shaders, OpenGL and devices all see them. Shapes are compared by identity. */
export interface TextureShape {
  /** Such as TEXTURE_2D. */
  readonly target: number;
  /** Spelt as in OpenGL's enums for sampler types, such as SAMPLER_2D_RECT. */
  readonly name: string;
  /** What follows `sampler` or `image` in GLSL. */
  readonly suffix: string;
  /** Of one layer or face. */
  readonly dimensions: 1 | 2 | 3;
  readonly arrayed: boolean;
  readonly cube: boolean;
  readonly multisampled: boolean;
  /** Its texels are a buffer's bytes. */
  readonly buffer: boolean;
  /** It is sampled at fractions of its size, not at numbers of texels. Only such textures have mipmaps. */
  readonly normalised: boolean;

  /** It has slices, layers or faces. */
  readonly layered: boolean;
  /** How many numbers a gradient or an offset has. */
  readonly axes: number;
  /** How many numbers a lookup's position has, with its layer. */
  readonly coordinates: number;
  /** How many numbers its size has. */
  readonly sizes: number;
}

type Traits = Partial<Pick<TextureShape, 'arrayed' | 'cube' | 'multisampled' | 'buffer' | 'normalised'>>;

function shape(target: number, name: string, suffix: string, dimensions: 1 | 2 | 3, traits: Traits = {}): TextureShape {
  const { arrayed = false, cube = false, multisampled = false, buffer = false } = traits;
  const { normalised = !multisampled && !buffer } = traits;
  const axes = cube ? 3 : dimensions;
  const layered = arrayed || axes === 3;
  const [coordinates, sizes] = [axes + Number(arrayed), dimensions + Number(arrayed)];
  return {
    target,
    name,
    suffix,
    dimensions,
    arrayed,
    cube,
    multisampled,
    buffer,
    normalised,
    layered,
    axes,
    coordinates,
    sizes,
  };
}

export const SHAPES = {
  line: shape(GL.TEXTURE_1D, '1D', '1D', 1),
  lineArray: shape(GL.TEXTURE_1D_ARRAY, '1D_ARRAY', '1DArray', 1, { arrayed: true }),
  flat: shape(GL.TEXTURE_2D, '2D', '2D', 2),
  flatArray: shape(GL.TEXTURE_2D_ARRAY, '2D_ARRAY', '2DArray', 2, { arrayed: true }),
  rectangle: shape(GL.TEXTURE_RECTANGLE, '2D_RECT', '2DRect', 2, { normalised: false }),
  multisample: shape(GL.TEXTURE_2D_MULTISAMPLE, '2D_MULTISAMPLE', '2DMS', 2, { multisampled: true }),
  multisampleArray: shape(GL.TEXTURE_2D_MULTISAMPLE_ARRAY, '2D_MULTISAMPLE_ARRAY', '2DMSArray', 2, {
    multisampled: true,
    arrayed: true,
  }),
  cube: shape(GL.TEXTURE_CUBE_MAP, 'CUBE', 'Cube', 2, { cube: true }),
  cubeArray: shape(GL.TEXTURE_CUBE_MAP_ARRAY, 'CUBE_MAP_ARRAY', 'CubeArray', 2, { cube: true, arrayed: true }),
  volume: shape(GL.TEXTURE_3D, '3D', '3D', 3),
  buffer: shape(GL.TEXTURE_BUFFER, 'BUFFER', 'Buffer', 1, { buffer: true }),
} as const;

export const ALL_SHAPES: readonly TextureShape[] = Object.values(SHAPES);

/** Devices keep a 1D texture as a 2D one of height 1, and the compiler gives its lookups a second coordinate. */
export function storedShape(given: TextureShape): TextureShape {
  return given === SHAPES.line ? SHAPES.flat : given === SHAPES.lineArray ? SHAPES.flatArray : given;
}

/** The shape of one slice, layer or face. */
export function layerShape({ dimensions, multisampled }: TextureShape): TextureShape {
  return multisampled ? SHAPES.multisample : dimensions === 1 ? SHAPES.line : SHAPES.flat;
}
