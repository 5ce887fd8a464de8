import { Failure } from './programs';
import { floatOf, valuesOf, type Commands, type Session } from './session';

const corners = ([x, y, width, height]: number[]) => [x, y, x + width, y, x, y + height, x + width, y + height];

/** Legacy arrays feed a program that has no `piglit_vertex`. */
function usesLegacyArrays({ gl, compatibility, programs }: Session): boolean {
  return compatibility && !programs.some(({ program }) => gl.getAttribLocation(program, 'piglit_vertex') >= 0);
}

function drawRectangle(session: Session, area: number[], textureArea: number[] | null = null, instances = 1): void {
  const { gl } = session;
  session.checkLinked();
  session.rectangle ??= { vertexArray: gl.genVertexArrays(1)[0], buffer: gl.genBuffers(1)[0] };
  gl.bindVertexArray(session.rectangle.vertexArray);
  gl.bindBuffer(gl.ARRAY_BUFFER, session.rectangle.buffer);
  gl.bufferData(
    gl.ARRAY_BUFFER,
    new Float32Array([...corners(area), ...corners(textureArea ?? [0, 0, 0, 0])]),
    gl.STREAM_DRAW,
  );
  if (usesLegacyArrays(session)) {
    gl.vertexPointer(2, gl.FLOAT, 0, 0);
    gl.texCoordPointer(2, gl.FLOAT, 0, 32);
    gl.enableClientState(gl.VERTEX_ARRAY);
    gl[textureArea ? 'enableClientState' : 'disableClientState'](gl.TEXTURE_COORD_ARRAY);
  } else {
    gl.vertexAttribPointer(0, 2, gl.FLOAT, false, 0, 0);
    gl.vertexAttribPointer(1, 2, gl.FLOAT, false, 0, 32);
    gl.enableVertexAttribArray(0);
    gl[textureArea ? 'enableVertexAttribArray' : 'disableVertexAttribArray'](1);
  }
  gl.drawArraysInstanced(gl.TRIANGLE_STRIP, 0, 4, instances);
}

function drawArrays(session: Session, [mode, first, count, instances = '1']: string[]): void {
  const { gl } = session;
  session.checkLinked();
  gl.bindVertexArray((session.vertexData ||= gl.genVertexArrays(1)[0]));
  gl.drawArraysInstanced(session.enumOf(mode), Number(first), Number(count), Number(instances));
}

/** A header of `name/type/size` or `name/type/size/column` entries, then a row for each vertex. */
export function loadVertexData(session: Session, [header, ...rows]: string[]): void {
  const { gl } = session;
  const { program } = session.programs[0];
  gl.bindVertexArray((session.vertexData = gl.genVertexArrays(1)[0]));
  const cells = rows.map((row) => row.split(/\s+/));
  let start = 0;
  for (const entry of header.split(/\s+/)) {
    const [name, type, shape, column = '0'] = entry.split('/');
    const size = Number(/\d$/.exec(shape)?.[0] ?? 1);
    const location = gl.getAttribLocation(program, name);
    if (location < 0) throw new Failure(`the attribute ${name} is not active`);
    const glType = { float: gl.FLOAT, int: gl.INT, uint: gl.UNSIGNED_INT }[type];
    if (!glType) throw new Failure(`the runner lacks vertex data of type ${type}`);
    const index = location + Number(column);
    gl.bindBuffer(gl.ARRAY_BUFFER, gl.genBuffers(1)[0]);
    gl.bufferData(
      gl.ARRAY_BUFFER,
      valuesOf(
        type,
        cells.flatMap((row) => row.slice(start, start + size)),
      ),
      gl.STATIC_DRAW,
    );
    if (type === 'float') gl.vertexAttribPointer(index, size, glType, false, 0, 0);
    else gl.vertexAttribIPointer(index, size, glType, 0, 0);
    gl.enableVertexAttribArray(index);
    start += size;
  }
}

function project({ gl }: Session, kind: 'ortho' | 'frustum', bounds: number[]): void {
  gl.matrixMode(gl.PROJECTION);
  gl.loadIdentity();
  gl[kind](...bounds);
  gl.matrixMode(gl.MODELVIEW);
  gl.loadIdentity();
}

const floats = (words: string[], count: number) => words.slice(0, count).map(floatOf);

export const DRAW_COMMANDS: Commands = {
  'clear color'(session, words) {
    session.gl.clearColor(...floats(words, 4));
    session.clearBits |= session.gl.COLOR_BUFFER_BIT;
  },
  'clear depth'(session, words) {
    session.gl.clearDepth(floatOf(words[0]));
    session.clearBits |= session.gl.DEPTH_BUFFER_BIT;
  },
  clear: ({ gl, clearBits }) => gl.clear(clearBits),

  'draw rect': (session, words) => drawRectangle(session, floats(words, 4)),
  'draw rect tex': (session, words) => drawRectangle(session, floats(words, 4), floats(words.slice(4), 4)),
  'draw rect ortho'(session, words) {
    const area = floats(words, 4).map((value, i) => (2 * value) / session.windowSize[i % 2] - (i < 2 ? 1 : 0));
    drawRectangle(session, area);
  },
  'draw instanced rect': (session, [count, ...words]) => drawRectangle(session, floats(words, 4), null, Number(count)),
  'draw arrays': drawArrays,
  'draw arrays instanced': drawArrays,
  compute(session, words) {
    const { gl } = session;
    session.checkLinked();
    gl.memoryBarrier(gl.ALL_BARRIER_BITS);
    gl.dispatchCompute(...floats(words, 3));
    gl.memoryBarrier(gl.ALL_BARRIER_BITS);
  },
  'memory barrier': (session, [bit]) => session.gl.memoryBarrier(session.enumOf(bit)),

  enable: (session, [name]) => session.gl.enable(session.enumOf(name)),
  disable: (session, [name]) => session.gl.disable(session.enumOf(name)),
  hint: (session, [target, mode]) => session.gl.hint(session.enumOf(target), session.enumOf(mode)),
  'polygon mode': (session, [face, mode]) => session.gl.polygonMode(session.enumOf(face), session.enumOf(mode)),
  'provoking vertex': (session, [end]) => session.gl.provokingVertex(session.enumOf(`${end}_VERTEX_CONVENTION`)),

  color: ({ gl }, words) => gl.color4f(...floats(words, 4)),
  'shade model': (session, [model]) => session.gl.shadeModel(session.enumOf(model)),
  'clip plane': ({ gl }, [index, ...words]) => gl.clipPlane(gl.CLIP_PLANE0 + Number(index), floats(words, 4)),
  light(session, [index, name, , ...words]) {
    session.gl.lightfv(session.gl.LIGHT0 + Number(index), session.enumOf(name), floats(words, 4));
  },
  frustum: (session, words) => project(session, 'frustum', floats(words, 6)),
  ortho(session, words) {
    const [width, height] = session.drawSize;
    project(session, 'ortho', [...(words.length >= 4 ? floats(words, 4) : [0, width, 0, height]), -1, 1]);
  },
};
