import * as GL from './constants.generated';

/** Every constant by name. Code that knows the name imports it from the generated file, and the bundler inlines it. */
export const CONSTANTS: Readonly<Record<string, number>> = Object.fromEntries(
  Object.entries(GL).filter((entry): entry is [string, never] => typeof entry[1] === 'number'),
);
