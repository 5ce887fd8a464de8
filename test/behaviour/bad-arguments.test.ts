// Any value as any argument gives a GL error or works. FUZZ_SEED and FUZZ_ROUNDS make a different or a longer run.
import { createCanvas } from 'anygl/webgl';
import { describe, expect, onTestFinished, test, vi } from 'vitest';
import { randomFrom } from '../../bench/scene';
import { expectGLError, expectPixel, makeBuffer, openContext } from '../support/context';
import { GREEN, painter } from '../support/drawing';
import { CallSearch, callsOf, furnish, type Furniture, furnishWebGL } from '../support/random-calls';
import { GL_SIGNATURES, type Signature, webglSignatures } from '../support/signatures';

const SEED = Number(process.env.FUZZ_SEED ?? 1);
const ROUNDS = Number(process.env.FUZZ_ROUNDS ?? 1);
/** Each context takes this many commands, after which few of its objects are left as they were. */
const GROUP = 20;
const TRIES = 300;

interface Subject {
  names: string[];
  signatures: Map<string, Signature[]>;
  open(): [gl: ReturnType<typeof openContext>, Furniture];
  close(gl): void;
  afterCommand?(gl): void;
  mayThrow?(error: Error): boolean;
}

/** Gives the share of the commands that got past validation. */
function fuzz({ names, signatures, open, close, afterCommand, mayThrow }: Subject): number {
  const bystander = openContext();
  const { cover } = painter(bystander);
  const faults = new Map<string, string>();
  const random = randomFrom(SEED);
  const search = new CallSearch(random, signatures);
  for (let round = 0; round < ROUNDS; round++) {
    const waiting = [...names];
    while (waiting.length > 0) {
      const [gl, furniture] = open();
      const attempt = (name: string, args: unknown[]) => {
        try {
          gl[name](...args);
          return gl.getError();
        } catch (error) {
          if (!mayThrow?.(error)) faults.set(name, `${error.stack?.split('\n').slice(0, 3).join()}`);
          return gl.INVALID_VALUE;
        }
      };
      for (let count = 0; count < GROUP && waiting.length > 0; count++) {
        search.explore(gl, furniture, waiting.splice(random() * waiting.length, 1)[0], TRIES, attempt);
        afterCommand?.(gl);
      }
      close(gl);
    }
  }
  expect(Object.fromEntries(faults)).toEqual({});
  cover(GREEN);
  expectPixel(bystander, 0, 0, GREEN);
  return search.accepted.size / names.length;
}

/** What WebIDL's conversions throw, in anygl's words or in the engine's. */
const CONVERSION = /^Expected |^The source is not|^Cannot (convert|mix)|^BigInts have|\.(join|values) on a detached/;

test.each([1, 2] as const)('in WebGL %i, only an argument of the wrong type makes a call throw', (version) => {
  const warn = vi.spyOn(console, 'warn').mockImplementation(() => {});
  onTestFinished(() => warn.mockRestore());
  const signatures = webglSignatures(version);
  const share = fuzz({
    names: [...signatures.keys()],
    signatures,
    open() {
      const gl = createCanvas(16, 16).getContext(version === 2 ? 'webgl2' : 'webgl');
      return [gl, furnishWebGL(gl, version)];
    },
    close(gl) {
      expect(gl.isContextLost()).toBe(false);
      gl.getExtension('WEBGL_lose_context').loseContext();
    },
    mayThrow: (error) => error instanceof TypeError && CONVERSION.test(error.message),
  });
  expect(share, 'the share of commands that got past validation').toBeGreaterThan(0.7);
});

describe.each(['core', 'compatibility'])('in the %s profile', (profile) => {
  test('no argument makes a call throw', () => {
    const refusesAnything = (gl, name: string) => {
      try {
        gl[name]();
        return false;
      } catch (error) {
        return /leaves out|not supported|not in the core profile/.test(error.message);
      }
    };
    const probe = openContext({ profile });
    const share = fuzz({
      names: callsOf(probe).filter((name) => !refusesAnything(probe, name)),
      signatures: GL_SIGNATURES,
      open() {
        const gl = openContext({ profile, errors: 'record' });
        return [gl, furnish(gl)];
      },
      close(gl) {
        expect(gl.getGraphicsResetStatus()).toBe(gl.NO_ERROR);
        gl.destroy();
      },
      afterCommand(gl) {
        // An open primitive would reject nearly everything, and an open list would run nothing.
        for (const closer of ['end', 'endList', 'getError']) gl[closer]();
        // Random bytes as a command ask for billions of vertices, which is legal and takes hours.
        for (const target of [gl.DRAW_INDIRECT_BUFFER, gl.DISPATCH_INDIRECT_BUFFER])
          makeBuffer(gl, target, new Uint32Array(64).fill(1));
      },
    });
    // Chance seldom finds the sizes that the calls for compressed blocks want.
    expect(share, 'the share of commands that got past validation').toBeGreaterThan(0.65);
  });

  test('every call on a destroyed context is rejected', () => {
    const gl = openContext({ profile });
    gl.destroy();
    const works = callsOf(gl).filter((name) => {
      try {
        gl[name](1);
        return true;
      } catch (error) {
        return error.code !== gl.CONTEXT_LOST;
      }
    });
    expect(works.toSorted()).toEqual(['getDebugMessageLog', 'getError', 'getGraphicsResetStatus']);
  });
});

test.each([
  'Buffers',
  'VertexArrays',
  'Textures',
  'Samplers',
  'Renderbuffers',
  'Framebuffers',
  'Queries',
  'TransformFeedbacks',
  'ProgramPipelines',
])('delete%s rejects a list that holds anything but names, and deletes none', (kind) => {
  const gl = openContext();
  const names = gl[`gen${kind}`](1);
  expectGLError(gl, gl.INVALID_VALUE, () => gl[`delete${kind}`]([...names, names]), /each name/);
  expect(gl[`gen${kind}`](1)).not.toEqual(names);
});
