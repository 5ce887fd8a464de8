import { imageOverloads } from './images';
import { INTEGERS } from './integers';
import { INVOCATIONS } from './invocations';
import { MATHS } from './maths';
import { expandFamilies, type Overload } from './overloads';
import { textureOverloads } from './textures';
import { VECTORS } from './vectors';

const known = new Map<string, readonly Overload[]>();

/** In all versions and stages; empty if no built-in function has this name. */
export function builtInOverloads(name: string): readonly Overload[] {
  let overloads = known.get(name);
  if (overloads) return overloads;
  const table = [MATHS, VECTORS, INTEGERS, INVOCATIONS].find((each) => Object.hasOwn(each, name));
  overloads = table
    ? expandFamilies(name, table[name]())
    : name.startsWith('image')
      ? imageOverloads(name)
      : textureOverloads(name);
  if (overloads.length > 0) known.set(name, overloads);
  return overloads;
}
