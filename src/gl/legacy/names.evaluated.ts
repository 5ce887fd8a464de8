import * as commands from './commands';
import { LEFT_OUT_COMMANDS } from './left-out';

/** Lets a core context refuse these calls by name without loading them. */
export const LEGACY_COMMAND_NAMES: readonly string[] = [
  ...Object.keys(commands),
  ...LEFT_OUT_COMMANDS.map(([name]) => name),
];
