/** What the entry point needs to know of a command, apart from its function. */
export interface Traits {
  /** What a rejected call returns when errors are recorded. */
  readonly failure?: false | null | number | readonly [];
  /** A frequent call that waits for no draw, so it does not ask the device whether it still works. */
  readonly quiet?: true;
  /** It works in a lost context, so that mappings end and loops that poll do too; and perhaps after `destroy` as well. */
  readonly outlasts?: 'loss' | 'destruction';
  /** It always fails and names the feature that anygl lacks, whatever its arguments. */
  readonly leftOut?: true;
  /** It may stand between `begin` and `end`. */
  readonly inPrimitive?: true;
  /** A display list stores the call, with copies of its arguments, or with its pixels too. Other commands run at once. */
  readonly listed?: 'arguments' | 'pixels';
  /** What the compatibility profile must do around the core's command. */
  readonly adapter?: 'genericAttribute' | 'fromBuffersAlone' | 'pointState';
}

/** Commands that the entry point treats alike. */
export interface CommandGroup extends Traits {
  readonly names: string[];
  /** A call with more is in C's form, or is a mistake. It is -1 for a name that has only C's form. */
  readonly mostArguments: number;
  /** For such a name, the command that does the work. */
  readonly runs?: string;
}
