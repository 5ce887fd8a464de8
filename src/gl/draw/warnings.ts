import * as GL from '../../constants.generated';
import type { Context } from '../context';
import { warnAfterDraw } from '../debug/messages';
import { reportShortBlock } from '../programs/for-draw';

function warnOfInput(gl: Context, text: string): void {
  warnAfterDraw(gl, GL.DEBUG_TYPE_UNDEFINED_BEHAVIOR, GL.VERTEX_SHADER, GL.DEBUG_SEVERITY_HIGH, text);
}

/** Two mistakes that leave a picture empty, and that only WebGL rejects. */
export function warnOfVertexStage(gl: Context): void {
  const { executable, state } = gl.draws;
  if (!executable?.code.vertex) return warnOfInput(gl, 'Nothing is drawn: no program with a vertex shader is in use');
  const inputs = executable.code.attributes;
  for (let index = 0; index < inputs.length; index++) {
    const [wanted, given] = [inputs[index], state.vertexInput.attributes[index]?.format.numberClass];
    if (!wanted || !given || (wanted === 'float') === (given === 'float')) continue;
    const call = wanted === 'float' ? 'vertexAttribPointer' : 'vertexAttribIPointer';
    warnOfInput(gl, `The shader reads attribute ${index} as ${wanted}, but its array is ${given}: use ${call}`);
  }
}

/** Once a draw or dispatch has done its work. */
export function reportWarnings(gl: Context): void {
  reportShortBlock(gl);
  const { warnings } = gl.draws;
  while (warnings.length > 0) gl.debug.report(...warnings.shift()!);
}
