/** What a run did, as plain data. The page shows it, and `--out report.json` gives it as it is. */
import type { AttributeSnapshot, BufferSnapshot } from '../../gl/snapshot/snapshot';

export interface Place {
  readonly file: string;
  readonly line: number;
}

/** JSON has no numbers for these three. */
export type Value = number | 'NaN' | 'Infinity' | '-Infinity';

export type FindingKind =
  | 'element-buffer'
  | 'stale-pointer'
  | 'overrun'
  | 'overlap'
  | 'data-type'
  | 'missing-attribute'
  | 'static-rewritten'
  | 'avoidable-wait'
  | 'race'
  | 'unflushed'
  | 'leak'
  | 'no-pixel'
  | 'black'
  | 'texture'
  | 'uniform'
  | 'depth'
  | 'inside-out'
  | 'viewport';

export interface Finding {
  readonly kind: FindingKind;
  readonly text: string;
  readonly fix: string;
  /** The line to change. */
  readonly place: Place | null;
  /** The number of the first draw that showed it. */
  readonly draw: number | null;
  count: number;
}

export interface Failure {
  readonly kind: 'exception' | 'shader' | 'link' | 'rejected' | 'lost';
  readonly text: string;
  readonly place: Place | null;
  /** The rejected draw, or for an exception the last draw before it. */
  readonly draw: number | null;
  /** The source of the shader that failed, and the line at fault. */
  readonly shader: { readonly source: string; readonly line: number | null } | null;
  endedRun: boolean;
  count: number;
}

export interface LoggedEvent {
  readonly kind: 'error' | 'wait' | 'message';
  readonly text: string;
  readonly place: Place | null;
  readonly afterDraw: number;
  count: number;
}

export interface DrawnAttribute extends Omit<AttributeSnapshot, 'binding' | 'buffer'> {
  /** The shader's name for it; null if the shader does not read it. */
  readonly input: string | null;
  /** Of one value. */
  readonly bytes: number;
  /** Where the draw stops reading it, or null if that is not known. */
  readonly readEnd: number | null;
  /** Its place in the draw's `buffers`, or -1. */
  readonly source: number;
  /** For each of the draw's `vertices`; null lies outside the buffer. Of a disabled attribute, its constant. */
  readonly values: (Value[] | null)[];
}

export interface DrawnBuffer {
  readonly description: string;
  readonly size: number;
  /** Where `bytes` begins. */
  readonly start: number;
  readonly bytes: number[];
  /** What `bytes` holds, by attribute and then by vertex. */
  readonly values: Record<number, Record<number, Value[] | null>>;
}

export interface UniformRecord {
  readonly name: string;
  /** Such as `mat4` or `vec3[8]`. */
  readonly type: string;
  /** Numbers in one column; a matrix's are listed column by column. */
  readonly rows: number;
  readonly columns: number;
  /** Of a long array, the first elements. */
  readonly values: Value[];
}

export interface BlockRecord {
  readonly name: string;
  readonly kind: 'uniform' | 'storage';
  readonly binding: number;
  readonly buffer: string | null;
  readonly offset: number;
  readonly bytesNeeded: number;
  readonly bytesBound: number;
  readonly members: (UniformRecord & { readonly offset: number })[];
}

export type Settings = Readonly<Record<string, string>>;

export interface SamplerRecord {
  readonly name: string;
  readonly type: string;
  readonly unit: number;
  /** Null if none is bound. */
  readonly texture: string | null;
  /** Why it is incomplete, or null. */
  readonly fault: string | null;
  /** Its size, format, filters and wrapping. */
  readonly settings: Settings;
  /** Every byte of it is 0. */
  readonly isBlank: boolean;
  /** Places in the report's `patches`: small copies of its first faces or layers. */
  readonly previews: number[];
  /** Its number as a `surface`, if a recorded step has drawn into it. */
  readonly surface: number | null;
}

export interface ProgramInputs {
  /** A place in the report's `programs`, or -1 for none or for generated code. */
  readonly program: number;
  readonly uniforms: UniformRecord[];
  readonly blocks: BlockRecord[];
  /** Images too. */
  readonly samplers: SamplerRecord[];
}

export interface AttachmentRecord {
  /** Such as `colour 0` or `depth`. */
  readonly slot: string;
  readonly description: string;
  /** Tells this image from all others in the run. */
  readonly surface: number;
  /** A place in the report's `patches`: the picture after the step. It is -1 if there was no room for it. */
  readonly patch: number;
}

export interface TargetRecord {
  readonly description: string;
  readonly isScreen: boolean;
  readonly width: number;
  readonly height: number;
  readonly samples: number;
  readonly attachments: AttachmentRecord[];
}

/** In pixels, from the bottom left. */
export interface Area {
  readonly x: number;
  readonly y: number;
  readonly width: number;
  readonly height: number;
}

/** What became of a draw at one pixel, in the order of the pipeline. */
export const FATES = [
  'none',
  'clipped',
  'culled',
  'scissored',
  'discarded',
  'stencil',
  'depth',
  'masked',
  'kept',
] as const;
export type Fate = (typeof FATES)[number];

export interface Coverage {
  /** How many pixels met each fate. */
  readonly counts: Partial<Record<Fate, number>>;
  /** A place in the report's `patches`, whose red is each pixel's place in `FATES`; or -1. */
  readonly patch: number;
}

interface Step {
  /** Orders draws and operations together. */
  readonly step: number;
  /** Both count from 1. */
  readonly context: number;
  frame: number;
  readonly call: string;
  readonly place: Place | null;
  readonly summary: string;
  /** The debug groups that were open, outermost first. */
  readonly groups: string[];
  /** Null for a dispatch, and for an incomplete framebuffer. */
  readonly target: TargetRecord | null;
}

export interface DrawRecord extends Step, ProgramInputs {
  /** From 1, across all contexts. */
  readonly number: number;
  /** What the library or the script calls it; empty if nothing does. */
  readonly name: string;
  /** The lines that led to `place`, innermost first. */
  readonly callers: Place[];
  /** False if it was rejected, or had no vertices or no program. */
  readonly wasMade: boolean;
  /** The error, if the draw was rejected. */
  readonly rejection: string | null;
  /** What came of it, in words. */
  readonly outcome: string;
  /** Null if it could not be measured. */
  readonly coverage: Coverage | null;
  readonly vertexArray: string;
  readonly attributes: DrawnAttribute[];
  readonly buffers: DrawnBuffer[];
  readonly elementBuffer: DrawnBuffer | null;
  /** The numbers of the first few vertices drawn, and `gl_Position` for each. */
  readonly vertices: number[];
  readonly positions: Value[][];
  /** The fixed state, by stage. */
  readonly state: Readonly<Record<string, Settings>>;
}

export interface OperationRecord extends Step {
  readonly kind: 'clear' | 'blit' | 'dispatch';
  /** What a clear or a blit covers. */
  readonly area: Area | null;
  /** The surfaces that it sets there. */
  readonly written: number[];
  /** Of a blit: the surface that it reads, and the corners there and in the target. */
  readonly copy: { readonly surface: number; readonly from: readonly number[]; readonly to: readonly number[] } | null;
  readonly inputs: ProgramInputs | null;
}

export interface ProgramRecord {
  readonly description: string;
  readonly shaders: { readonly stage: string; readonly source: string }[];
}

/** How a patch holds a pixel: four channels of one type, or one depth or stencil value in four bytes. */
export type Encoding = 'bytes' | 'halves' | 'floats' | 'ints' | 'uints' | 'depth' | 'stencil';

/** A rectangle of pixels. A picture is a patch laid over all those before it. */
export interface Patch extends Area {
  /** The place of the patch before it, or -1. */
  readonly over: number;
  readonly encoding: Encoding;
  /** A place in the report's `pictures`. */
  readonly picture: number;
}

export interface Report {
  readonly script: string;
  readonly contexts: number;
  readonly drawCount: number;
  readonly frameCount: number;
  readonly failures: Failure[];
  readonly findings: Finding[];
  /** What may well be meant, such as the hidden objects of a large scene. */
  readonly notes: Finding[];
  readonly events: LoggedEvent[];
  readonly draws: DrawRecord[];
  readonly operations: OperationRecord[];
  /** The step that has the last whole picture, or null. */
  readonly finalStep: number | null;
  readonly programs: ProgramRecord[];
  readonly patches: Patch[];
  /** PNG files, in base 64, top row first. A pixel of more than four bytes takes several of theirs. */
  readonly pictures: string[];
  /** Bytes of buffer storage, against calls made. */
  readonly memory: { readonly call: number; readonly bytes: number }[];
  /** As each share group ended. Contexts count from 1, and `waits` counts those among the `events`. */
  readonly buffers: (BufferSnapshot & { readonly context: number })[];
  /** For each file of a place: its name as it is shown, and the lines round the places, by number. */
  readonly sources: Record<string, { readonly name: string; readonly lines: Record<number, string> }>;
  /** Each says what the report has no room for. */
  readonly leftOut: string[];
}
