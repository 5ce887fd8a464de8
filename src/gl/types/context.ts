/** The type of the object that users hold. */
import type * as GL from '../../constants.generated';
import type { WaitOptions } from '../../platform/abort';
import type { Input } from '../../platform/display';
import type { ViewClass } from '../buffers/views';
import type { CGetters, WithCForms } from '../c-forms/types';
import type * as commands from '../commands';
import type { Methods } from '../dispatch';
import type { SUFFIXED_COMMANDS, SuffixedConstants } from '../get/suffixed-names.generated';
import type * as legacyCommands from '../legacy/commands';
import type * as onDemandCommands from '../legacy/on-demand/commands';
import type { Snapshot } from '../snapshot/snapshot';
import type { WithResults } from './results';

/** The calls that OpenGL does not have. */
export interface Extras {
  /** The width of the default framebuffer in pixels. */
  readonly drawingBufferWidth: number;
  /** The height of the default framebuffer in pixels. */
  readonly drawingBufferHeight: number;
  /** Gives the default framebuffer another size, and so new, cleared buffers. The viewport and the scissor box stay. */
  resize(width: number, height: number): void;
  /** The default framebuffer as a PNG file. */
  toPNG(): Uint8Array;
  /** The default framebuffer as a PNG file, leaving the event loop free meanwhile. */
  toPNGAsync(options?: WaitOptions): Promise<Uint8Array>;
  /** Resolves when all earlier commands have ended, leaving the event loop free meanwhile. */
  finishAsync(options?: WaitOptions): Promise<void>;
  /**
   * Ends a frame, and resolves with the user's input when the next may begin. `anygl view` and `anygl record` show the
   * frame. Under plain `node` it resolves with no input, once the frame is drawn.
   */
  swapBuffers(): Promise<Input[]>;
  /** Every buffer and vertex array as plain data, with totals. It changes nothing. */
  inspect(): Snapshot;
  /** Frees the context at once. Later calls are rejected with CONTEXT_LOST. */
  destroy(): void;
  /** Frees the context at the end of a `using` block. */
  [Symbol.dispose](): void;
}

/** Each has the type of its value, so that a getter's result can follow it. */
type Constants = typeof GL;

type Mapper<Failure, Args extends unknown[]> = <View extends ArrayBufferView = Uint8Array>(
  ...args: [...Args, View?: ViewClass<View>]
) => View | Failure;

/** `Methods` would lose the type parameter of these. */
interface Mappers<Failure> {
  /** Maps the whole bound buffer. The view, a Uint8Array unless `View` is given, is emptied at unmap. */
  readonly mapBuffer: Mapper<Failure, [target: number, access: number]>;
  /** Maps a whole buffer. The view, a Uint8Array unless `View` is given, is emptied at unmap. */
  readonly mapNamedBuffer: Mapper<Failure, [buffer: number, access: number]>;
  /** Maps part of the bound buffer as a `View`. A persistent mapping is the storage itself; any other is a copy. */
  readonly mapBufferRange: Mapper<Failure, [target: number, offset: number, length: number, access: number]>;
  /** Maps part of a buffer as a `View`. A persistent mapping is the storage itself; any other is a copy. */
  readonly mapNamedBufferRange: Mapper<Failure, [buffer: number, offset: number, length: number, access: number]>;
}

type Commands = Omit<Methods<typeof commands>, keyof Mappers<never>> &
  Methods<typeof legacyCommands> &
  Methods<typeof onDemandCommands>;

type Calls<Failure> = WithCForms<WithResults<Commands>> & CGetters<Commands> & Mappers<Failure>;

type Suffixed = typeof SUFFIXED_COMMANDS;
type SuffixedCalls<Failure> = {
  readonly [Name in keyof Suffixed]: Calls<Failure>[Suffixed[Name] & keyof Calls<Failure>];
};

interface Common extends Constants, SuffixedConstants, Extras {}

/** An OpenGL 4.6 context. It is always usable: there is no `makeCurrent`. */
export interface GLContext extends Common, Calls<never>, SuffixedCalls<never> {}

/** A context made with `errors: 'record'`, where a map that is rejected gives null. Any `GLContext` is one too. */
export interface RecordingGLContext extends Common, Calls<null>, SuffixedCalls<null> {}
