import * as commands from './commands';

/** Lets a core context refuse these calls by name without loading them. */
export const LEGACY_COMMAND_NAMES: readonly string[] = Object.keys(commands);
