import { describe, expect, test } from 'vitest';
import { errorOf, expectGLError, openContext, target } from '../support/context';
import { painter } from '../support/drawing';

describe('fences', () => {
  const place = (gl) => gl.fenceSync(gl.SYNC_GPU_COMMANDS_COMPLETE, 0);

  test('a fence describes itself, signals, and can be deleted', () => {
    const gl = openContext();
    painter(gl).cover();
    const sync = place(gl);
    expect([gl.OBJECT_TYPE, gl.SYNC_CONDITION, gl.SYNC_FLAGS].map((pname) => gl.getSyncParameter(sync, pname))).toEqual(
      [gl.SYNC_FENCE, gl.SYNC_GPU_COMMANDS_COMPLETE, 0],
    );
    gl.waitSync(sync, 0, gl.TIMEOUT_IGNORED);
    expect([gl.ALREADY_SIGNALED, gl.CONDITION_SATISFIED]).toContain(
      gl.clientWaitSync(sync, gl.SYNC_FLUSH_COMMANDS_BIT, 60_000_000_000n),
    );
    expect(gl.getSyncParameter(sync, gl.SYNC_STATUS)).toBe(gl.SIGNALED);
    expect(gl.clientWaitSync(sync, 0, 0)).toBe(gl.ALREADY_SIGNALED);
    gl.deleteSync(sync);
    gl.deleteSync(0);
    expect(gl.isSync(sync)).toBe(false);
    expectGLError(gl, gl.INVALID_VALUE, () => gl.deleteSync(sync));
  });

  test('polling alone brings a fence to signal, with one thread too', () => {
    const gl = openContext({ width: 256, height: 256, threads: 1 });
    painter(gl).cover();
    const sync = place(gl);
    while (gl.clientWaitSync(sync, gl.SYNC_FLUSH_COMMANDS_BIT, 0) === gl.TIMEOUT_EXPIRED);
    expect(gl.getSyncParameter(sync, gl.SYNC_STATUS)).toBe(gl.SIGNALED);
  });

  test('bad arguments', () => {
    const gl = openContext({ errors: 'record' });
    const sync = place(gl);
    expectGLError(gl, gl.INVALID_ENUM, () => expect(gl.fenceSync(gl.SIGNALED, 0)).toBe(0));
    expectGLError(gl, gl.INVALID_VALUE, () => gl.fenceSync(gl.SYNC_GPU_COMMANDS_COMPLETE, 1));
    expectGLError(gl, gl.INVALID_VALUE, () => expect(gl.clientWaitSync(sync, 2, 0)).toBe(gl.WAIT_FAILED));
    expectGLError(gl, gl.INVALID_VALUE, () => gl.waitSync(sync, 0, 5));
    expectGLError(gl, gl.INVALID_ENUM, () => gl.getSyncParameter(sync, gl.BUFFER_SIZE));
    expectGLError(gl, gl.NO_ERROR, () => gl.memoryBarrier(gl.ALL_BARRIER_BITS));
    expectGLError(gl, gl.INVALID_VALUE, () => gl.memoryBarrierByRegion(gl.COMMAND_BARRIER_BIT));
  });
});

describe('debug output', () => {
  function listen(gl) {
    const heard: string[] = [];
    gl.enable(gl.DEBUG_OUTPUT);
    gl.debugMessageCallback((_source, _type, _id, _severity, message) => heard.push(message));
    const say = (text: string, id = 1, severity = gl.DEBUG_SEVERITY_HIGH) =>
      gl.debugMessageInsert(gl.DEBUG_SOURCE_APPLICATION, gl.DEBUG_TYPE_MARKER, id, severity, text);
    return { heard, say };
  }

  test('low severity starts off, and controls choose by severity and by id', () => {
    const gl = openContext();
    const { heard, say } = listen(gl);
    say('low, off', 1, gl.DEBUG_SEVERITY_LOW);
    gl.debugMessageControl(gl.DONT_CARE, gl.DONT_CARE, gl.DEBUG_SEVERITY_LOW, [], true);
    say('low, on', 1, gl.DEBUG_SEVERITY_LOW);
    gl.debugMessageControl(gl.DEBUG_SOURCE_APPLICATION, gl.DEBUG_TYPE_MARKER, gl.DONT_CARE, [1], false);
    say('one, off');
    say('two', 2);
    gl.debugMessageControl(gl.DONT_CARE, gl.DONT_CARE, gl.DONT_CARE, [], true);
    say('one, on');
    gl.disable(gl.DEBUG_OUTPUT);
    say('disabled');
    expect(heard).toEqual(['low, on', 'two', 'one, on']);
    expectGLError(gl, gl.INVALID_OPERATION, () =>
      gl.debugMessageControl(gl.DONT_CARE, gl.DONT_CARE, gl.DONT_CARE, [1], true),
    );
  });

  test('a group announces itself, and its controls end with it', () => {
    const gl = openContext();
    const { heard, say } = listen(gl);
    gl.pushDebugGroup(gl.DEBUG_SOURCE_APPLICATION, 5, 'shadows');
    expect(gl.getParameter(gl.DEBUG_GROUP_STACK_DEPTH)).toBe(2);
    gl.debugMessageControl(gl.DONT_CARE, gl.DEBUG_TYPE_MARKER, gl.DONT_CARE, [], false);
    say('inside');
    gl.popDebugGroup();
    say('outside');
    expect(heard).toEqual(['shadows', 'shadows', 'outside']);
    expectGLError(gl, gl.STACK_UNDERFLOW, () => gl.popDebugGroup());
    const push = () => gl.pushDebugGroup(gl.DEBUG_SOURCE_APPLICATION, 0, 'deep');
    for (let depth = 1; depth < gl.getParameter(gl.MAX_DEBUG_GROUP_STACK_DEPTH); depth++) push();
    expectGLError(gl, gl.STACK_OVERFLOW, push);
  });

  test('without a callback, messages and errors go to a log of bounded size', () => {
    const gl = openContext();
    const { say } = listen(gl);
    gl.debugMessageCallback(null);
    say('first', 7);
    errorOf(gl, () => gl.bindBuffer(gl.TEXTURE_2D, 0));
    for (let i = 0; i < 200; i++) say('more');
    expect(gl.getParameter(gl.DEBUG_LOGGED_MESSAGES)).toBe(gl.getParameter(gl.MAX_DEBUG_LOGGED_MESSAGES));
    expect(gl.getParameter(gl.DEBUG_NEXT_LOGGED_MESSAGE_LENGTH)).toBe(6);
    expect(gl.getDebugMessageLog(2)).toMatchObject([
      { source: gl.DEBUG_SOURCE_APPLICATION, type: gl.DEBUG_TYPE_MARKER, id: 7, message: 'first' },
      { source: gl.DEBUG_SOURCE_API, type: gl.DEBUG_TYPE_ERROR, severity: gl.DEBUG_SEVERITY_HIGH },
    ]);
  });

  test('every kind of object takes a label', () => {
    const gl = openContext({ profile: 'compatibility' });
    const objects = {
      BUFFER: gl.createBuffers(1)[0],
      VERTEX_ARRAY: gl.createVertexArrays(1)[0],
      SHADER: gl.createShader(gl.VERTEX_SHADER),
      PROGRAM: gl.createProgram(),
      PROGRAM_PIPELINE: gl.createProgramPipelines(1)[0],
      TEXTURE: gl.createTextures(gl.TEXTURE_2D, 1)[0],
      SAMPLER: gl.createSamplers(1)[0],
      RENDERBUFFER: gl.createRenderbuffers(1)[0],
      FRAMEBUFFER: gl.createFramebuffers(1)[0],
      QUERY: gl.createQueries(gl.SAMPLES_PASSED, 1)[0],
      TRANSFORM_FEEDBACK: gl.createTransformFeedbacks(1)[0],
      DISPLAY_LIST: gl.genLists(1),
    };
    for (const [kind, name] of Object.entries(objects)) {
      expect(gl.getObjectLabel(gl[kind], name), kind).toBe('');
      gl.objectLabel(gl[kind], name, `my ${kind}`);
      expect(gl.getObjectLabel(gl[kind], name)).toBe(`my ${kind}`);
      expectGLError(gl, gl.INVALID_VALUE, () => gl.objectLabel(gl[kind], 4242, 'none'));
    }
    expectGLError(gl, gl.INVALID_VALUE, () => gl.objectLabel(gl.SHADER, objects.PROGRAM, 'wrong kind'));
    expectGLError(gl, gl.INVALID_ENUM, () => gl.objectLabel(gl.ARRAY_BUFFER, objects.BUFFER, 'a target'));
    const long = 'x'.repeat(gl.getParameter(gl.MAX_LABEL_LENGTH));
    expectGLError(gl, gl.INVALID_VALUE, () => gl.objectLabel(gl.BUFFER, objects.BUFFER, long));
    // Mesa keeps the label that it has just refused.
    if (target !== 'mesa') expect(gl.getObjectLabel(gl.BUFFER, objects.BUFFER)).toBe('my BUFFER');
    const sync = gl.fenceSync(gl.SYNC_GPU_COMMANDS_COMPLETE, 0);
    gl.objectPtrLabel(sync, 'frame 1');
    expect(gl.getObjectPtrLabel(sync)).toBe('frame 1');
  });
});
