import type { Fate, FindingKind } from '../data/report';

/** More objects than this with one usual problem are a large scene, and no mistake. */
export const FEW = 4;

/** Where a draw that made no pixel was lost. */
export type Stage =
  | Exclude<Fate, 'none' | 'kept'>
  | 'count'
  | 'no-program'
  | 'rasteriser'
  | 'not-a-number'
  | 'collapsed'
  | 'behind'
  | 'outside'
  | 'viewport'
  | 'tiny'
  | 'covered'
  | 'transparent';

export interface Problem {
  readonly kind: FindingKind;
  /** Problems with one cause are listed together. */
  readonly cause: string;
  /** Follows "Draw 7". */
  readonly text: string;
  readonly fix: string;
  /** It is as likely to be meant as not. */
  readonly isNote?: boolean;
  /** It befalls some objects of any large scene. */
  readonly isUsual?: boolean;
}
