// Never run: c-form-types.test.ts checks its types.
import { createContext, type GLContext } from 'anygl';

const gl = createContext({ profile: 'compatibility' });
const names: number[] = gl.genBuffers(2);
gl.genBuffers(2, new Uint32Array(2));
gl.bufferData(gl.ARRAY_BUFFER, 16, null, gl.STATIC_DRAW);
gl.uniformMatrix3x4fv(0, 1, false, new Float32Array(12));
gl.getInteger64v(gl.MAX_SAMPLES, new BigInt64Array(1));
gl.getLightfv(gl.LIGHT0, gl.AMBIENT, names);
gl.getSynciv(1, gl.SYNC_STATUS, 1, null, names);
gl.createShaderProgramv(gl.VERTEX_SHADER, 1, ['']) satisfies number;
gl.getShaderInfoLog(1) satisfies string;
[gl.ARRAY_BUFFER, 16, gl.STATIC_DRAW] satisfies Parameters<GLContext['bufferData']>;

// @ts-expect-error: it needs an output.
gl.getIntegerv(gl.VIEWPORT);
// @ts-expect-error: the arguments before the output keep their types.
gl.getShaderiv(1, 'COMPILE_STATUS', names);
// @ts-expect-error: neither form has four.
gl.uniform4fv(0, 1, 1, names);

// C's booleans.
gl.vertexAttribPointer(0, 3, gl.FLOAT, gl.FALSE, 0, 0);
gl.uniformMatrix4fv(0, 1, gl.TRUE, new Float32Array(16));
gl.debugMessageControl(gl.DONT_CARE, gl.DONT_CARE, gl.DONT_CARE, 0, null, gl.TRUE);
// @ts-expect-error: a status is a boolean, which is never equal to a number.
if (gl.getProgramParameter(1, gl.LINK_STATUS) === gl.TRUE) gl.flush();

// A variable that starts as a constant can hold others, and then a getter may give anything.
let [pname, target] = [gl.VIEWPORT, gl.ARRAY_BUFFER_ARB];
[pname, target] = [gl.BLEND, gl.ELEMENT_ARRAY_BUFFER];
let mode = gl.TRIANGLES;
mode = gl.LINES;
gl.begin(mode);
// @ts-expect-error: it need not be BLEND.
gl.getParameter(pname) satisfies boolean;
gl.bindBufferARB(target, gl.genBuffersARB(1)[0]);
gl.getBufferParameterivARB(target, gl.BUFFER_SIZE_ARB, names);

gl.mapBuffer(target, gl.READ_ONLY) satisfies Uint8Array;
const recording = createContext({ errors: 'record', share: gl });
// @ts-expect-error: it may be null.
recording.mapBufferRange(target, 0, 4, gl.MAP_READ_BIT, Float32Array) satisfies Float32Array;
gl satisfies typeof recording;
