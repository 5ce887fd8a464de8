// The textures that tests ask for by name, images, and framebuffers.
import { Failure } from './programs';
import { floatOf, type Commands, type Session, type Texture } from './session';

type Texel = (x: number, y: number) => number[];

const RED_GREEN_BLUE_WHITE = [
  [1, 0, 0, 1],
  [0, 1, 0, 1],
  [0, 0, 1, 1],
  [1, 1, 1, 1],
];
const YELLOW_MAGENTA_CYAN_BLACK = [
  [1, 1, 0, 1],
  [1, 0, 1, 1],
  [0, 1, 1, 1],
  [0, 0, 0, 1],
];
const TARGETS = {
  '1D': 'TEXTURE_1D',
  '1DArray': 'TEXTURE_1D_ARRAY',
  Rect: 'TEXTURE_RECTANGLE',
  CubeArray: 'TEXTURE_CUBE_MAP_ARRAY',
  '2D': 'TEXTURE_2D',
  '3D': 'TEXTURE_3D',
  '2DArray': 'TEXTURE_2D_ARRAY',
  Cube: 'TEXTURE_CUBE_MAP',
};

/** Makes a texture with nearest filtering and clamped edges, and binds it to a unit. */
function addTexture({ gl, textures }: Session, unit: number, target: number, width: number, height: number): void {
  const [name] = gl.genTextures(1);
  gl.activeTexture(gl.TEXTURE0 + unit);
  gl.bindTexture(target, name);
  for (const filter of [gl.TEXTURE_MIN_FILTER, gl.TEXTURE_MAG_FILTER]) gl.texParameteri(target, filter, gl.NEAREST);
  for (const wrap of [gl.TEXTURE_WRAP_S, gl.TEXTURE_WRAP_T]) gl.texParameteri(target, wrap, gl.CLAMP_TO_EDGE);
  textures.set(unit, { name, width, height });
}

function texels(width: number, height: number, texel: Texel): number[] {
  return Array.from({ length: width * height }, (_, i) => texel(i % width, Math.floor(i / width))).flat();
}

function fillColour(
  { gl, compatibility }: Session,
  level: number,
  width: number,
  height: number,
  texel: Texel,
  format = gl.RGBA8,
): void {
  gl.texImage2D(
    gl.TEXTURE_2D,
    level,
    format,
    width,
    height,
    0,
    gl.RGBA,
    gl.FLOAT,
    new Float32Array(texels(width, height, texel)),
  );
  if (compatibility) gl.enable(gl.TEXTURE_2D);
}

/** Four colours in a repeating pattern of cells: bottom left, bottom right, top left, top right. */
function quadrants(colours: number[][], cellWidth: number, cellHeight: number): Texel {
  return (x, y) => colours[(Math.floor(x / cellWidth) & 1) + 2 * (Math.floor(y / cellHeight) & 1)];
}

function coloursOf(values: number[]): number[][] {
  return Array.from({ length: values.length / 4 }, (_, i) => values.slice(4 * i, 4 * i + 4));
}

/** Depth rises from 0 at the left to 1 at the right. */
function addShadowTexture(session: Session, kind: string, words: string[]): void {
  const { gl } = session;
  const [unit, ...size] = words.map(Number);
  const [width, height = 1, layers = 1] = size;
  const target = session.enumOf(TARGETS[kind]);
  addTexture(session, unit, target, width, height);
  const depths = new Float32Array(texels(width, height * layers, (x) => [x / (width - 1)]));
  gl[`texImage${size.length}D`](target, 0, gl.DEPTH_COMPONENT, ...size, 0, gl.DEPTH_COMPONENT, gl.FLOAT, depths);
  gl.texParameteri(target, gl.TEXTURE_COMPARE_MODE, gl.COMPARE_REF_TO_TEXTURE);
  gl.texParameteri(target, gl.TEXTURE_COMPARE_FUNC, gl.GREATER);
}

const PARAMETER_NAMES = { min: 'TEXTURE_MIN_FILTER', mag: 'TEXTURE_MAG_FILTER', depth_mode: 'DEPTH_TEXTURE_MODE' };

function setParameter(session: Session, [targetName, name, ...words]: string[]): void {
  const { gl } = session;
  const target = session.enumOf(TARGETS[targetName] ?? targetName);
  const parameter = session.enumOf(PARAMETER_NAMES[name] ?? `TEXTURE_${name}`);
  if (/^[a-z]/i.test(words[0])) gl.texParameteri(target, parameter, session.enumOf(words[0]));
  else if (words.length === 1) gl.texParameterf(target, parameter, floatOf(words[0]));
  else gl.texParameterfv(target, parameter, words.map(floatOf));
}

function textureAt({ textures }: Session, unit: string): Texture {
  const texture = textures.get(Number(unit));
  if (!texture) throw new Failure(`unit ${unit} has no texture`);
  return texture;
}

function bindFramebuffer(session: Session, words: string[]): void {
  const { gl } = session;
  const side = ['draw', 'read'].includes(words[0]) ? words.shift() : null;
  const target = side ? session.enumOf(`${side}_FRAMEBUFFER`) : gl.FRAMEBUFFER;
  const [kind, shape, ...rest] = words;
  let size = session.windowSize;
  gl.bindFramebuffer(target, kind === 'winsys' ? 0 : gl.genFramebuffers(1)[0]);
  if (kind === 'tex' && shape === '2d') {
    const attachments = rest.map((unit, i) => {
      const { name, width, height } = textureAt(session, unit);
      gl.framebufferTexture2D(target, gl.COLOR_ATTACHMENT0 + i, gl.TEXTURE_2D, name, 0);
      size = [width, height];
      return gl.COLOR_ATTACHMENT0 + i;
    });
    if (side !== 'read') gl.drawBuffers(attachments);
  } else if (kind === 'tex' && shape === 'slice') {
    const { name, width, height } = textureAt(session, rest[1]);
    if (rest[0] === '1D') gl.framebufferTexture1D(target, gl.COLOR_ATTACHMENT0, gl.TEXTURE_1D, name, Number(rest[2]));
    else gl.framebufferTextureLayer(target, gl.COLOR_ATTACHMENT0, name, Number(rest[2]), Number(rest[3]));
    size = [Math.max(1, width >> Number(rest[2])), Math.max(1, height >> Number(rest[2]))];
  } else if (kind !== 'winsys') throw new Failure('the runner lacks this kind of framebuffer');
  if (side !== 'read') session.drawSize = size;
  if (side !== 'draw') session.readSize = size;
}

export const TEXTURE_COMMANDS: Commands = {
  'texture rgbw'(session, words) {
    const { gl } = session;
    const [unit, width, height] = words.map(Number);
    addTexture(session, unit, gl.TEXTURE_2D, width, height);
    fillColour(
      session,
      0,
      width,
      height,
      quadrants(RED_GREEN_BLUE_WHITE, width / 2, height / 2),
      session.enumOf(words[3] ?? 'RGBA8'),
    );
  },
  'texture rgbw 1D'(session, [unit]) {
    const { gl } = session;
    addTexture(session, Number(unit), gl.TEXTURE_1D, 4, 1);
    gl.texImage1D(gl.TEXTURE_1D, 0, gl.RGBA8, 4, 0, gl.RGBA, gl.FLOAT, new Float32Array(RED_GREEN_BLUE_WHITE.flat()));
  },
  'texture rgbw 1DArray'(session, words) {
    const { gl } = session;
    const [unit, width, layers] = words.map(Number);
    addTexture(session, unit, gl.TEXTURE_1D_ARRAY, width, 1);
    const data = new Float32Array(texels(width, layers, (_, layer) => RED_GREEN_BLUE_WHITE[layer % 4]));
    gl.texImage2D(gl.TEXTURE_1D_ARRAY, 0, gl.RGBA8, width, layers, 0, gl.RGBA, gl.FLOAT, data);
  },
  'texture rgbw 3D'(session, [unit]) {
    const { gl } = session;
    addTexture(session, Number(unit), gl.TEXTURE_3D, 2, 2);
    const data = new Float32Array([...RED_GREEN_BLUE_WHITE, ...YELLOW_MAGENTA_CYAN_BLACK].flat());
    gl.texImage3D(gl.TEXTURE_3D, 0, gl.RGBA8, 2, 2, 2, 0, gl.RGBA, gl.FLOAT, data);
  },
  'texture rgbw 2DArray'(session, words) {
    const { gl } = session;
    const [unit, width, height, layers] = words.map(Number);
    addTexture(session, unit, gl.TEXTURE_2D_ARRAY, width, height);
    const data = new Float32Array(texels(width * height, layers, (_, layer) => RED_GREEN_BLUE_WHITE[layer % 4]));
    gl.texImage3D(gl.TEXTURE_2D_ARRAY, 0, gl.RGBA8, width, height, layers, 0, gl.RGBA, gl.FLOAT, data);
  },
  'texture checkerboard'(session, words) {
    const { gl } = session;
    const [unit, level, width, height, ...values] = words.map(floatOf);
    const [black, white] = coloursOf(values);
    addTexture(session, unit, gl.TEXTURE_2D, width, height);
    fillColour(session, level, width, height, quadrants([black, white, white, black], width / 2, height / 2));
    for (const wrap of [gl.TEXTURE_WRAP_S, gl.TEXTURE_WRAP_T])
      gl.texParameteri(gl.TEXTURE_2D, wrap, gl.CLAMP_TO_BORDER);
    gl.texParameterfv(gl.TEXTURE_2D, gl.TEXTURE_BORDER_COLOR, [1, 0, 0, 1]);
  },
  'texture quads'(session, words) {
    const [unit, level, width, height, cellWidth, cellHeight, ...values] = words.map(floatOf);
    addTexture(session, unit, session.gl.TEXTURE_2D, width, height);
    fillColour(session, level, width, height, quadrants(coloursOf(values), cellWidth, cellHeight));
  },
  'texture miptree'(session, [unit]) {
    const { gl } = session;
    addTexture(session, Number(unit), gl.TEXTURE_2D, 8, 8);
    RED_GREEN_BLUE_WHITE.forEach((colour, level) => fillColour(session, level, 8 >> level, 8 >> level, () => colour));
    gl.texParameteri(gl.TEXTURE_2D, gl.TEXTURE_MIN_FILTER, gl.NEAREST_MIPMAP_NEAREST);
  },
  'texture integer'(session, words) {
    const { gl } = session;
    const [unit, width, height, rowStep, first] = words.map(Number);
    addTexture(session, unit, gl.TEXTURE_2D, width, height);
    const data = new Int32Array(texels(width, height, (x, y) => [first + y * rowStep + x, 0, 0, 0]));
    gl.texImage2D(gl.TEXTURE_2D, 0, session.enumOf(words[5]), width, height, 0, gl.RGBA_INTEGER, gl.INT, data);
  },
  'texture junk 2DArray'(session, words) {
    const { gl } = session;
    const [unit, width, height, layers] = words.map(Number);
    addTexture(session, unit, gl.TEXTURE_2D_ARRAY, width, height);
    gl.texImage3D(gl.TEXTURE_2D_ARRAY, 0, gl.RGBA8, width, height, layers, 0, gl.RGBA, gl.FLOAT, null);
  },
  'texture storage'(session, [unit, targetName, format, ...words]) {
    const target = session.enumOf(TARGETS[targetName] ?? targetName);
    const [levels, ...size] = words.map(Number);
    addTexture(session, Number(unit), target, size[0], targetName.startsWith('1D') ? 1 : size[1]);
    session.gl[`texStorage${size.length}D`](target, levels, session.enumOf(format), ...size);
  },
  ...Object.fromEntries(
    ['1D', '1DArray', '2D', '2DArray', 'Rect'].map((kind) => [
      `texture shadow${kind}`,
      (session: Session, words: string[]) => addShadowTexture(session, kind, words),
    ]),
  ),
  texparameter: setParameter,
  'image texture'(session, [unit, format]) {
    const { gl } = session;
    gl.bindImageTexture(
      Number(unit),
      textureAt(session, unit).name,
      0,
      false,
      0,
      gl.READ_WRITE,
      session.enumOf(format),
    );
  },
  fb: bindFramebuffer,
  blit(session, [buffer, filter]) {
    const { gl, readSize, drawSize } = session;
    gl.blitFramebuffer(
      0,
      0,
      ...readSize,
      0,
      0,
      ...drawSize,
      session.enumOf(`${buffer}_BUFFER_BIT`),
      session.enumOf(filter),
    );
  },
};
