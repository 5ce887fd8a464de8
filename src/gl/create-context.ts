import { CONSTANTS } from '../constants.evaluated';
import * as GL from '../constants.generated';
import { abortable, type WaitOptions } from '../platform/abort';
import { display, type Input } from '../platform/display';
import { COMMAND_GROUPS } from './command-table/table.evaluated';
import type { CommandGroup } from './command-table/traits';
import * as commands from './commands';
import { Context } from './context';
import { checkNotLost, type Command, type Entry, Facade } from './dispatch';
import { describeValue, GLError, invalidOperation } from './errors';
import { SUFFIXED_COMMANDS, SuffixedConstants } from './get/suffixed-names.generated';
import type * as compatibility from './legacy/profile';
import { choiceOption, settingsFrom } from './options';
import { toPNG, toPNGAsync } from './pixels/png';
import { lossOf, recordError } from './record-error';
import { type Snapshot, takeSnapshot } from './snapshot/snapshot';
import { checkAwaited, screenOf, swapBuffers } from './swap';
import type { Extras, GLContext, RecordingGLContext } from './types/context';

export type { WaitOptions };
export type { Input } from '../platform/display';
export type { ViewClass } from './buffers/views';
export type { Output } from './c-forms/outputs';
export type { DebugCallback, DebugMessage } from './debug/state';
export type { ParameterValue } from './parameter-table';
export type { AttributeSnapshot, BufferSnapshot, Snapshot, Totals, VertexArraySnapshot } from './snapshot/snapshot';
export type { GLContext, RecordingGLContext } from './types/context';

export interface ContextOptions {
  /** The width of the default framebuffer in pixels; 1 unless given. */
  width?: number;
  /** The height of the default framebuffer in pixels; 1 unless given. */
  height?: number;
  /** The samples in each pixel of the default framebuffer: 0, the default, or 4 for smooth edges. */
  samples?: 0 | 4;
  /** Whether `enable(FRAMEBUFFER_SRGB)` makes the default framebuffer encode its colours as sRGB; true unless given. */
  srgb?: boolean;
  /** `'compatibility'` adds client arrays, begin and end, fixed function and display lists. The default is `'core'`. */
  profile?: 'core' | 'compatibility';
  /** `'throw'`, the default, throws a `GLError` from a rejected call. `'record'` leaves it to `getError`, as C does. */
  errors?: 'throw' | 'record';
  /** A context whose buffers, textures, programs and display lists this one shares. */
  share?: RecordingGLContext | null;
  /** `'software'`, the default, needs nothing. `'native'` is the system's driver, through EGL. ANYGL_DEVICE sets the default. */
  device?: 'software' | 'native';
  /** How many threads draw; the default is ANYGL_THREADS or the usable cores, and 1 starts no worker. */
  threads?: number;
  /** The loop iterations that one shader invocation may run before the context is lost. */
  fuel?: number;
  /** The milliseconds that one call or wait may take before the context is lost. ANYGL_TIMEOUT sets the default, which is none. */
  timeout?: number;
}

const OPTION_NAMES = [
  'width',
  'height',
  'samples',
  'srgb',
  'profile',
  'errors',
  'share',
  'device',
  'threads',
  'fuel',
  'timeout',
];

/** V8 folds an object's constants, and inlines its methods, only while it has under 1,020 properties. */
const PROPERTIES_PER_PROTOTYPE = 1000;

/** These calls have no result that could stand for a failure, so they throw in both error modes. */
function failure(gl: Context, call: string, thrown: unknown): GLError {
  const { code, rule } = recordError(gl, call, lossOf(gl) ?? thrown);
  return new GLError(code, call, rule);
}

function beginExtra(gl: Context, call: string, args: unknown[] = []): void {
  gl.observer?.(call, args, () => {});
  checkNotLost(gl);
  gl.legacy?.immediate.interrupt();
}

function runExtra<Result>(facade: Facade, call: string, action: (gl: Context) => Result, args?: unknown[]): Result {
  const gl = Facade.contextOf(facade)!;
  try {
    beginExtra(gl, call, args);
    const result = action(gl);
    checkNotLost(gl);
    return result;
  } catch (thrown) {
    throw failure(gl, call, thrown);
  }
}

function awaitExtra<Result>(
  facade: Facade,
  call: string,
  options: WaitOptions | undefined,
  action: (gl: Context, signal?: AbortSignal) => Promise<Result>,
): Promise<Result> {
  const gl = Facade.contextOf(facade)!;
  return abortable(options, async (signal) => {
    try {
      beginExtra(gl, call);
      const result = await action(gl, signal);
      // To destroy a context while its picture is being encoded loses nothing.
      if (!gl.destroyed) checkNotLost(gl);
      return result;
    } catch (thrown) {
      throw signal?.aborted ? thrown : failure(gl, call, thrown);
    }
  });
}

class Base extends Facade implements Extras {
  get drawingBufferWidth(): number {
    return Facade.contextOf(this)!.framebuffers.drawingBuffer.width;
  }

  get drawingBufferHeight(): number {
    return Facade.contextOf(this)!.framebuffers.drawingBuffer.height;
  }

  resize(width: number, height: number): void {
    runExtra(this, 'resize', (gl) => gl.framebuffers.resize(width, height), [width, height]);
  }

  toPNG(): Uint8Array {
    return runExtra(this, 'toPNG', toPNG);
  }

  toPNGAsync(options?: WaitOptions): Promise<Uint8Array> {
    return awaitExtra(this, 'toPNGAsync', options, toPNGAsync);
  }

  finishAsync(options?: WaitOptions): Promise<void> {
    return awaitExtra(this, 'finishAsync', options, (gl, signal) => gl.device.finishAsync(signal));
  }

  swapBuffers(): Promise<Input[]> {
    checkAwaited(this);
    return awaitExtra(this, 'swapBuffers', undefined, (gl) => swapBuffers(this, gl));
  }

  inspect(): Snapshot {
    return takeSnapshot(Facade.contextOf(this)!);
  }

  destroy(): void {
    display()?.close(this);
    Facade.contextOf(this)!.destroy();
  }

  [Symbol.dispose](): void {
    this.destroy();
  }
}

/** It runs once, before V8 has compiled it, so it keeps clear of iterators and of an array for each property. */
function withProperties(
  parent: typeof Base,
  names: readonly string[],
  values: readonly unknown[],
  first = 0,
): typeof Base {
  if (first >= names.length) return parent;
  // Filled while it is a hash table and no one's prototype, which is several times as quick.
  const holder: Record<string, unknown> = Object.create(null);
  const end = Math.min(first + PROPERTIES_PER_PROTOTYPE, names.length);
  for (let at = first; at < end; at++) holder[names[at]] = values[at];
  class GLContext extends parent {}
  Object.setPrototypeOf(GLContext.prototype, Object.setPrototypeOf(holder, parent.prototype));
  return withProperties(GLContext, names, values, end);
}

let withConstants: typeof Base | undefined;
const classes: Partial<Record<'core' | 'compatibility', typeof Base>> = {};

const loadCompatibility = (): typeof compatibility => require('./legacy/profile');

function needsCompatibility(): never {
  invalidOperation("this call is not in the core profile: it needs createContext({ profile: 'compatibility' })");
}

function coreEntry(name: string, traits: CommandGroup): Entry {
  const command = (commands as Record<string, Command>)[traits.runs ?? name];
  if (command !== undefined) return { name, command, traits, compile: null };
  return {
    name,
    command: needsCompatibility,
    traits: { failure: traits.failure, leftOut: true, mostArguments: 0 },
    compile: null,
  };
}

function makeClass(profile: 'core' | 'compatibility'): typeof Base {
  const entryOf = profile === 'core' ? coreEntry : loadCompatibility().compatibilityEntry;
  const names: string[] = [];
  const methods: unknown[] = [];
  for (const group of COMMAND_GROUPS) {
    names.push(...group.names);
    methods.push(...group.names.map((name) => Facade.methodFor(entryOf(name, group))));
  }
  for (const [alias, name] of Object.entries(SUFFIXED_COMMANDS)) {
    methods.push(methods[names.indexOf(name)]);
    names.push(alias);
  }
  const suffixed = new SuffixedConstants();
  withConstants ??= withProperties(
    Base,
    [...Object.keys(CONSTANTS), ...Object.keys(suffixed), 'TIMEOUT_IGNORED'],
    [...Object.values(CONSTANTS), ...Object.values(suffixed), GL.TIMEOUT_IGNORED],
  );
  return withProperties(withConstants, names, methods);
}

/** A share group keeps its contexts alive, so one that is dropped while others live on is found by its facade. */
const droppedSharers = new FinalizationRegistry<Context>((gl) => gl.destroy());

function checkOptionNames(options: ContextOptions): void {
  if (typeof options !== 'object' || options === null) {
    throw new TypeError(
      `createContext takes options such as { width: 512, height: 512 }, not ${describeValue(options)}`,
    );
  }
  const unknown = Object.keys(options).find((name) => !OPTION_NAMES.includes(name));
  if (unknown !== undefined) {
    throw new TypeError(
      `${describeValue(unknown)} is not an option of createContext: those are ${OPTION_NAMES.join(', ')}`,
    );
  }
}

function contextToShare({ share, device, timeout }: ContextOptions): Context | null {
  if (share === undefined || share === null) return null;
  const other = Facade.contextOf(share);
  if (other === undefined) throw new TypeError(`The option share must be a context, and is ${describeValue(share)}`);
  if (other.lostReason !== null) throw new Error(`The context to share with does not work: ${other.lostReason}`);
  if (device !== undefined && device !== other.options.device) {
    throw new TypeError(`The context to share with is on the ${other.options.device} device, so this one must be too`);
  }
  if (timeout !== undefined && timeout !== other.options.timeout) {
    throw new TypeError(
      `A timeout loses all the contexts that share, so give it to the first, whose is ${other.options.timeout}`,
    );
  }
  return other;
}

/** Makes an OpenGL 4.6 context whose default framebuffer has 8-bit RGBA colour, depth and stencil. */
export function createContext(options?: ContextOptions & { errors?: 'throw' }): GLContext;
/** With `errors: 'record'`, a rejected call returns what stands for failure. */
export function createContext(options: ContextOptions): RecordingGLContext;
export function createContext(options: ContextOptions = {}): RecordingGLContext {
  checkOptionNames(options);
  const profile = choiceOption('profile', options.profile, ['core', 'compatibility']);
  const errors = choiceOption('errors', options.errors, ['throw', 'record']);
  const share = contextToShare(options);
  const inherited = share && { device: share.options.device, timeout: share.options.timeout };
  const gl = new Context(profile, settingsFrom({ ...options, ...inherited }), share);
  gl.throwsErrors = errors === 'throw';
  if (profile === 'compatibility') loadCompatibility().addCompatibility(gl);
  const facade = new (classes[profile] ??= makeClass(profile))(gl);
  if (share !== null) droppedSharers.register(facade, gl);
  display()?.open(screenOf(facade, gl));
  return facade as unknown as RecordingGLContext;
}
