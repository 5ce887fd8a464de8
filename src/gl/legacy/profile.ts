/** Puts the compatibility profile together from its own commands and the core's. */
import * as GL from '../../constants.generated';
import * as core from '../commands';
import type { Context } from '../context';
import type { Command, LegacyRules } from '../dispatch';
import { invalidOperation } from '../errors';
import { HINT_TARGETS, OLDER_HINTS } from '../state/capabilities';
import * as constants from '../vertex-arrays/constants';
import { loadAlgebra } from './algebra';
import { disable, enable, isEnabled } from './capabilities';
import * as own from './commands';
import * as draws from './draws';
import { LEFT_OUT_COMMANDS } from './left-out';
import { getParameter } from './parameters';
import { recorderOf } from './recording';
import { legacyOf, LegacyState, Part } from './state';
import * as vertexCommands from './vertex-commands';
import { setAttributeWords } from './vertices';

const ALSO_IN_PRIMITIVE = /^(material|callList|getError)/;

/** The core command checks and converts the value, which then goes where the conventional attributes' values do. */
function genericAttribute(command: Command): Command {
  return (gl, ...args) => {
    command(gl, ...args);
    const index: number = args[0];
    setAttributeWords(gl, index, gl.vertexArrays.constantInts, 4 * index);
  };
}

function getVertexAttrib(gl: Context, index: number, pname: number): unknown {
  const { constantInts } = gl.vertexArrays;
  if (pname === GL.CURRENT_VERTEX_ATTRIB)
    constantInts.set(legacyOf(gl).immediate.words.subarray(0, constantInts.length));
  return core.getVertexAttrib(gl, index, pname);
}

/** For draws whose range is in a buffer, so that no one knows which client memory to copy. */
function fromBuffersAlone(command: Command): Command {
  return (gl, ...args) => {
    if (legacyOf(gl).compiler !== null) invalidOperation('a display list cannot hold an indirect draw');
    const { attributes, bindings } = gl.vertexArrays.bound;
    if (attributes.some(({ enabled, binding }) => enabled && bindings[binding].client !== null)) {
      invalidOperation('this draw needs its vertices in buffers, and an enabled array is in client memory');
    }
    legacyOf(gl).source.use(null, null);
    command(gl, ...args);
  };
}

/** `gl_Point` shows the core's point state. */
function pointCommand(command: Command): Command {
  return (gl, ...args) => {
    command(gl, ...args);
    legacyOf(gl).touch(Part.OTHER);
  };
}

function adapted(name: string, command: Command): Command {
  if (name in constants) return genericAttribute(command);
  if (/^(multiD|d)raw\w+Indirect|^drawTransformFeedback/.test(name)) return fromBuffersAlone(command);
  return name.startsWith('point') ? pointCommand(command) : command;
}

export function compatibilityCommands(): [string, Command, LegacyRules][] {
  const commands: Record<string, Command> = {
    ...core,
    ...own,
    ...draws,
    enable,
    disable,
    isEnabled,
    getParameter,
    getVertexAttrib,
  };
  const working = Object.entries(commands).map(([name, given]): [string, Command, LegacyRules] => {
    const command = adapted(name, given);
    const allowedInPrimitive = name in vertexCommands || name in constants || ALSO_IN_PRIMITIVE.test(name);
    return [name, command, { allowedInPrimitive, compile: recorderOf(name, command, allowedInPrimitive) }];
  });
  // These fail at once, wherever they stand.
  const anywhere: LegacyRules = { allowedInPrimitive: true, compile: null };
  return working.concat(LEFT_OUT_COMMANDS.map(([name, refuse]) => [name, refuse, anywhere]));
}

export function addCompatibility(gl: Context): void {
  loadAlgebra();
  gl.legacy = new LegacyState(gl);
  gl.api.allowAlso(HINT_TARGETS, OLDER_HINTS);
}
