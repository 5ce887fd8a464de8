/** The `#version` directive. */
import { Language, versionName } from '../language';
import type { CompileOptions } from '../shader';
import { fail } from '../source';
import type { Token } from './scanner';

const DESKTOP_VERSIONS = [110, 120, 130, 140, 150, 330, 400, 410, 420, 430, 440, 450, 460];

const ES_VERSIONS: Record<CompileOptions['api'], number[]> = {
  core: [100, 300, 310],
  compatibility: [100, 300, 310],
  webgl1: [100],
  webgl2: [100, 300],
};

export function defaultLanguage(options: CompileOptions): Language {
  const webgl = options.api === 'webgl1' || options.api === 'webgl2';
  return new Language(options, webgl ? 100 : 110, webgl, !webgl);
}

/** `line` is what follows `#version`, with its line end. */
export function declaredLanguage(options: CompileOptions, line: readonly Token[]): Language {
  const [number] = line;
  if (!/^[1-9]\d*$/.test(number.text)) fail(number.at, `expected a version number, found ${number.describe()}`);
  if (line.length > 3) fail(line[2].at, `expected the end of the line, found ${line[2].describe()}`);
  const version = Number(number.text);
  const profile = line.length === 3 ? line[1].text : null;
  const es = profile === 'es' || version === 100;

  const esVersions = ES_VERSIONS[options.api];
  const desktopVersions = options.api === 'core' || options.api === 'compatibility' ? DESKTOP_VERSIONS : [];
  if (!(es ? esVersions : desktopVersions).includes(version)) {
    const accepted = [...desktopVersions, ...esVersions.map((each) => (each === 100 ? each : `${each} es`))];
    fail(
      number.at,
      `${versionName(version, es)} is not supported; this context accepts #version ${accepted.join(', ')}`,
    );
  }

  if (profile !== null) {
    const { at } = line[1];
    if (version < 150) fail(at, `#version ${version} takes no profile`);
    if (!es && profile !== 'core' && profile !== 'compatibility') fail(at, `${line[1].describe()} is not a profile`);
    if (profile === 'compatibility' && options.api !== 'compatibility') {
      fail(at, "a compatibility shader needs a context made with profile: 'compatibility'");
    }
  }
  const keepsLegacy = version < 140 || (version === 140 && options.api === 'compatibility');
  return new Language(options, version, es, !es && (keepsLegacy || profile === 'compatibility'));
}
