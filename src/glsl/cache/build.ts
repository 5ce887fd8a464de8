/**
 * Compiles and links, once for all of a thread's contexts. Both are pure functions of one argument, and a key is that
 * whole argument as text, so no setting can be missed. Their results never change: a context keeps its own values apart.
 */
import { SHADER_CACHE_BYTES } from '../../limits';
import { compileShader } from '../compile';
import { generateCode, type GeneratedCode } from '../link/generate';
import { linkUnits } from '../link/link';
import type { LinkedProgram, LinkRequest } from '../link/linked-program';
import type { CompiledShader, CompileOptions, CompileResult } from '../shader';
import { Memo } from './memo';

/** What `keyOf` can tell apart. A field of any other type in a request is a type error there. */
type Keyable<Value> = Value extends string | number | boolean | undefined | CompiledShader
  ? Value
  : Value extends ReadonlyMap<string, infer Item>
    ? ReadonlyMap<string, Keyable<Item>>
    : Value extends ReadonlySet<string>
      ? Value
      : Value extends Function | symbol | bigint
        ? never
        : { readonly [Field in keyof Value]: Keyable<Value[Field]> };

const memo = new Memo(SHADER_CACHE_BYTES);
/** A unit stands in a key as the number of its own key. */
const unitIds = new WeakMap<object, number>();

function keyOf<Request>(request: Request & Keyable<Request>): string {
  return JSON.stringify(request, (_, value) =>
    value instanceof Map || value instanceof Set ? [...value] : (unitIds.get(value) ?? value),
  );
}

export function buildShader(text: string, options: CompileOptions): CompileResult {
  const prefix = keyOf(options);
  const key = prefix + text;
  // The text is taken from the key, since the caller's may be a slice that keeps a far longer string alive.
  const { result, id } = memo.recall(key, () => compileShader(key.slice(prefix.length), options));
  if (result.shader) unitIds.set(result.shader, id);
  return result;
}

export interface BuiltProgram {
  readonly linked: LinkedProgram;
  readonly generated: GeneratedCode;
}

/** The units come from `buildShader`. Throws a `LinkError` whose message belongs in the program's log. */
export function buildProgram(request: LinkRequest): BuiltProgram {
  return memo.recall(keyOf(request), () => {
    const linked = linkUnits(request);
    return { linked, generated: generateCode({ vertex: linked, fragment: linked, compute: linked }) };
  }).result;
}
