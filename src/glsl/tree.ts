export interface UnitCode {
  readonly functions: readonly unknown[];
}
