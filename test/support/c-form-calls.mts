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
