/** What a run did, as plain data. The page shows it, and `--out report.json` gives it as it is. */
import type { AttributeSnapshot, BufferSnapshot } from '../gl/snapshot/snapshot';

export interface Place {
  readonly file: string;
  readonly line: number;
}

export type FindingKind =
  | 'element-buffer'
  | 'stale-pointer'
  | 'overrun'
  | 'missing-attribute'
  | 'static-rewritten'
  | 'avoidable-wait'
  | 'race'
  | 'unflushed'
  | 'leak'
  | 'no-pixel';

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
  /** Its place in the draw's `buffers`, or -1. */
  readonly source: number;
  /** For each of the draw's `vertices`; null lies outside the buffer. Of a disabled attribute, its constant. */
  readonly values: (number[] | null)[];
}

export interface DrawnBuffer {
  readonly description: string;
  readonly size: number;
  /** Where `bytes` begins. */
  readonly start: number;
  readonly bytes: number[];
}

export interface DrawRecord {
  /** From 1, across all contexts. */
  readonly number: number;
  readonly call: string;
  readonly place: Place | null;
  readonly summary: string;
  /** The debug groups that were open, outermost first. */
  readonly groups: string[];
  readonly vertexArray: string;
  readonly attributes: DrawnAttribute[];
  readonly buffers: DrawnBuffer[];
  readonly elementBuffer: DrawnBuffer | null;
  /** The numbers of the first few vertices drawn. */
  readonly vertices: number[];
  /** A place in the report's `programs`, or -1 for generated code. */
  readonly program: number;
  /** A place in the report's `pictures`, or -1 if the target has no colours to show. */
  readonly picture: number;
}

export interface ProgramRecord {
  readonly description: string;
  readonly shaders: { readonly stage: string; readonly source: string }[];
}

export interface Report {
  readonly script: string;
  readonly contexts: number;
  readonly drawCount: number;
  readonly findings: Finding[];
  readonly events: LoggedEvent[];
  readonly draws: DrawRecord[];
  readonly programs: ProgramRecord[];
  /** PNG files, in base 64. */
  readonly pictures: string[];
  /** Bytes of buffer storage, against calls made. */
  readonly memory: { readonly call: number; readonly bytes: number }[];
  /** As each share group ended. Contexts count from 1. */
  readonly buffers: (BufferSnapshot & { readonly context: number })[];
  /** Each says what the report has no room for. */
  readonly leftOut: string[];
}
