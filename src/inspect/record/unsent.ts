/** A draw call that never reached the device: it was rejected, or had no vertices or no program. */
import * as GL from '../../constants.generated';
import { USAGES } from '../../gl/command-table/table.evaluated';
import type { Context } from '../../gl/context';
import { Rejection } from '../../gl/errors';
import { targetIfComplete } from '../../gl/framebuffers/completeness';
import { type Call, Draw, type DrawSetup } from '../run/observed';
import type { Problem } from '../run/problem';
import { blankProblem } from './problems';
import { subjectOfDraw } from '../run/three';

const INDEX_BYTES: Record<number, number> = { [GL.UNSIGNED_BYTE]: 1, [GL.UNSIGNED_SHORT]: 2, [GL.UNSIGNED_INT]: 4 };

/** The call's arguments, by the names of its parameters. An extension of WebGL has those of OpenGL's command. */
function namedArguments({ name, args }: Call): Record<string, unknown> {
  const start = `;${name.replace('ANGLE', '')}(`;
  const parameters = USAGES.split(start)[1]?.split(')')[0].split(', ') ?? ['mode'];
  return Object.fromEntries(parameters.map((parameter, at) => [parameter, args[at]]));
}

function executableOf(gl: Context): Context['draws']['executable'] {
  try {
    return gl.draws.source.executable(gl);
  } catch (thrown) {
    if (thrown instanceof Rejection) return null;
    throw thrown;
  }
}

export function unsentDraw(gl: Context, origin: Call, number: number): Draw<DrawSetup> {
  const given = namedArguments(origin);
  const whole = (value: unknown): number =>
    typeof value === 'number' && value > 0 ? Math.min(Math.floor(value), 2 ** 31) : 0;
  const call = {
    mode: whole(given.mode),
    indexBytes: INDEX_BYTES[whole(given.type)] ?? 0,
    restartIndex: -1,
    first: whole(given.first ?? given.indices),
    count: whole(given.count),
    instances: 'instancecount' in given ? whole(given.instancecount) : 1,
    baseVertex: whole(given.basevertex),
    baseInstance: whole(given.baseinstance),
    drawId: 0,
  };
  const { view, raster, depthStencil, output } = gl.state;
  const state = {
    vertexInput: gl.vertexArrays.bound.summary.input,
    constantAttributes: gl.vertexArrays.constants,
    target: targetIfComplete(gl, gl.framebuffers.draw),
    view,
    raster,
    depthStencil,
    output,
  };
  const hasOneCount = 'count' in given && (typeof given.count !== 'object' || given.count === null);
  // The compatibility profile makes its program and its inputs while it validates a draw.
  const executable = gl.legacy ? (gl.programs.current?.executable ?? null) : executableOf(gl);
  return new Draw<DrawSetup>(gl, number, origin, state, executable, call, !hasOneCount, subjectOfDraw(gl));
}

/** For one that was not rejected. */
export function whyUnsent(gl: Context, draw: Draw<DrawSetup>): Problem {
  const { call, origin, isIndirect } = draw;
  if (!gl.draws.executable?.code.vertex && !gl.legacy) {
    return blankProblem(draw, [
      'no-program',
      'no program with a vertex shader is in use',
      'Call gl.useProgram(program) before the draw.',
    ]);
  }
  const [noun, parameter] = call.count === 0 || isIndirect ? ['count', 'count'] : ['instance count', 'instancecount'];
  const given = namedArguments(origin)[parameter];
  const isOdd = !isIndirect && given !== 0 && (typeof given === 'number' || given === undefined);
  const why = `its ${noun} is ${isOdd ? `${given}, which counts as 0` : 0}`;
  return blankProblem(draw, [
    'count',
    why,
    `Pass the number of ${noun === 'count' ? (call.indexBytes ? 'indices' : 'vertices') : 'instances'}. A typed array has a length, and no count or size.`,
  ]);
}
