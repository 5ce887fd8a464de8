/** From a shader's text to its checked tree. */
import { checkShader } from './check/unit';
import { parse } from './parse/parser';
import { preprocess } from './preprocess/preprocessor';
import type { CompileOptions, CompileResult } from './shader';
import { SHADER_LIMITS } from './shader-limits';
import { CompileError, Source } from './source';

export function compileShader(text: string, options: CompileOptions): CompileResult {
  const limit = SHADER_LIMITS.sourceCharacters;
  if (text.length > limit) {
    return {
      shader: null,
      log: `ERROR: 0:1:1: the shader has ${text.length} characters, past the limit of ${limit}\n`,
    };
  }
  const source = new Source(text);
  try {
    const preprocessed = preprocess(source, options);
    const shader = checkShader(parse(preprocessed), preprocessed.language, source);
    return { shader, log: source.log };
  } catch (error) {
    if (!(error instanceof CompileError)) throw error;
    source.report('ERROR', error.at, error.message);
    return { shader: null, log: source.log };
  }
}
