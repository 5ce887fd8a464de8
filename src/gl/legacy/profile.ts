/** Puts the compatibility profile together from its own commands and the core's. */
import * as GL from '../../constants.generated';
import type { CommandGroup } from '../command-table/traits';
import * as core from '../commands';
import type { Context } from '../context';
import type { Command, Entry } from '../dispatch';
import { checkMode } from '../draw/prepare';
import { invalidOperation } from '../errors';
import { HINT_TARGETS, OLDER_HINTS } from '../state/capabilities';
import { disable, enable as enableCapability, isEnabled } from './capabilities';
import * as own from './commands';
import { LEFT_OUT_COMMANDS } from './left-out';
import type * as onDemand from './on-demand/legacy-features';
import { getParameter } from './parameters';
import { recorderOf } from './recording';
import { legacyOf, LegacyState, Part } from './state';
import { setAttributeWords } from './vertices';

let loaded: typeof onDemand | undefined;

function loadOnDemand(gl: Context): typeof onDemand {
  loaded ??= require('./on-demand/legacy-features') as typeof onDemand;
  legacyOf(gl).shared.steering = loaded.STEERING;
  return loaded;
}

function onFirstUse(name: string): Command {
  return (gl, ...args) => (loadOnDemand(gl).commands as Record<string, Command>)[name](gl, ...args);
}

/** Sprites have no command of their own that would load them. */
function enable(gl: Context, cap: number): void {
  if (cap === GL.POINT_SPRITE) loadOnDemand(gl);
  enableCapability(gl, cap);
}

/** Selection mode leaves the framebuffer alone. */
function clear(gl: Context, mask: number): void {
  core.clear(gl, legacyOf(gl).selection === null ? mask : 0);
}

/** The capture is tied to the code that the next draw would run. */
function beginTransformFeedback(gl: Context, primitiveMode: number): void {
  legacyOf(gl).source.setEffect(null);
  core.beginTransformFeedback(gl, primitiveMode);
}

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
    checkMode(gl, args[0]);
    legacyOf(gl).shared.steering?.prepare(gl, args[0], false);
    legacyOf(gl).source.use(null, null);
    command(gl, ...args);
  };
}

/** `gl_Point` shows the core's point state. */
function pointState(command: Command): Command {
  return (gl, ...args) => {
    command(gl, ...args);
    legacyOf(gl).touch(Part.OTHER);
  };
}

const ADAPTERS = { genericAttribute, fromBuffersAlone, pointState };

let commands: Record<string, Command> | undefined;

export function compatibilityEntry(name: string, traits: CommandGroup): Entry {
  commands ??= {
    ...core,
    ...own,
    ...Object.fromEntries(LEFT_OUT_COMMANDS),
    beginTransformFeedback,
    clear,
    enable,
    disable,
    isEnabled,
    getParameter,
    getVertexAttrib,
  };
  const given = commands[traits.runs ?? name] ?? onFirstUse(name);
  const command = traits.adapter ? ADAPTERS[traits.adapter](given) : given;
  return { name, command, traits, compile: recorderOf(name, command, traits) };
}

export function addCompatibility(gl: Context): void {
  gl.legacy = new LegacyState(gl);
  gl.api.allowAlso(HINT_TARGETS, OLDER_HINTS);
}
