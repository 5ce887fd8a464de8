// Finds the tests of an installed piglit, and reads them.
import { existsSync, readdirSync, readFileSync } from 'node:fs';
import path from 'node:path';

export const STAGE_OF_SUFFIX = {
  vert: 'vertex',
  frag: 'fragment',
  comp: 'compute',
  geom: 'geometry',
  tesc: 'tessellation control',
  tese: 'tessellation evaluation',
};

export interface Requirements {
  /** As in `#version`. */
  version: number;
  es: boolean;
  compatibility: boolean;
  extensions: string[];
  absentExtensions: string[];
  limits: { name: string; least: number }[];
}

export interface TestFile {
  shaders: { stage: string; source: string }[];
  requirements: Requirements;
  /** A shader test's sections by title, without comments and blank lines. Null for a compile test. */
  sections: Map<string, string[]> | null;
  /** A compile test's settings. */
  config: Record<string, string>;
}

/** Debian's folder, unless `PIGLIT_DIR` names another. */
export function findPiglit(): string {
  const debian = existsSync('/usr/lib') ? readdirSync('/usr/lib').map((name) => `/usr/lib/${name}/piglit`) : [];
  const candidates = process.env.PIGLIT_DIR ? [process.env.PIGLIT_DIR] : debian;
  const root = candidates.find((folder) => existsSync(path.join(folder, 'generated_tests')));
  if (!root) throw new Error("piglit was not found. Install Debian's piglit package, or set PIGLIT_DIR.");
  return root;
}

/** Paths from the root. A shader file with no `[config]` turns out to be no test when it is read. */
export function listTests(root: string): string[] {
  return ['tests', 'generated_tests']
    .flatMap((top) => readdirSync(path.join(root, top), { recursive: true }).map((file) => `${top}/${file}`))
    .filter((file) => file.endsWith('.shader_test') || path.extname(file).slice(1) in STAGE_OF_SUFFIX)
    .sort();
}

/** Written and generated tests of one specification count together. */
export function folderOf(test: string): string {
  const [, group, specification] = test.split('/');
  return (group === 'spec' ? specification : group).toLowerCase();
}

const versionNumber = (text: string) => Math.round(parseFloat(text) * 100);

function noRequirements(): Requirements {
  return { version: 110, es: false, compatibility: false, extensions: [], absentExtensions: [], limits: [] };
}

function addExtension(requirements: Requirements, word: string): void {
  const name = word.replace(/^!?(GL_)?/, 'GL_');
  if (name === 'GL_ARB_compatibility' && word[0] !== '!') requirements.compatibility = true;
  else requirements[word[0] === '!' ? 'absentExtensions' : 'extensions'].push(name);
}

function parseRequirements(lines: string[]): Requirements {
  const requirements = noRequirements();
  let contextVersion = 0;
  for (const line of lines) {
    const version = /^(GLSL|GL)\s+(ES|COMPAT|CORE)?\s*>=\s*([\d.]+)/.exec(line);
    const limit = /^(?:INT\s+)?GL_(\w+)\s*>=\s*(\d+)/.exec(line);
    if (version) {
      requirements.es ||= version[2] === 'ES';
      requirements.compatibility ||= version[2] === 'COMPAT';
      if (version[1] === 'GLSL') requirements.version = versionNumber(version[3]);
      else contextVersion = versionNumber(version[3]);
    } else if (limit) requirements.limits.push({ name: limit[1], least: Number(limit[2]) });
    else if (/^!?(GL|ARB)_\w+/.test(line)) addExtension(requirements, line.split(/\s/)[0]);
  }
  if (requirements.es && requirements.version === 110)
    requirements.version = contextVersion >= 300 ? contextVersion : 100;
  requirements.compatibility ||= !requirements.es && requirements.version < 140;
  return requirements;
}

const PASSTHROUGH = `
#if __VERSION__ >= 130
in vec4 piglit_vertex;
#else
attribute vec4 piglit_vertex;
#endif
void main() { gl_Position = piglit_vertex; }
`;

export function versionLine({ version, es }: Requirements): string {
  return `#version ${version}${es && version >= 300 ? ' es' : ''}\n`;
}

function parseShaderTest(text: string): TestFile {
  const parts = text.split(/^\[([a-z][a-z ]*)\].*\n?/m);
  const sections = new Map<string, string[]>();
  const sources: TestFile['shaders'] = [];
  for (let i = 1; i < parts.length; i += 2) {
    const [title, body] = [parts[i], parts[i + 1]];
    if (title === 'vertex shader passthrough') sources.push({ stage: 'vertex', source: PASSTHROUGH });
    else if (title.endsWith(' shader')) sources.push({ stage: title.slice(0, -' shader'.length), source: body });
    else
      sections.set(
        title,
        body
          .split('\n')
          .map((line) => line.replace(/#.*/, '').trim())
          .filter((line) => line !== ''),
      );
  }
  const requirements = parseRequirements(sections.get('require') ?? []);
  for (const { source } of sources) {
    for (const [, name] of source.matchAll(/^#extension (GL_\w+)\s*:\s*require/gm)) addExtension(requirements, name);
  }
  const shaders = sources.map(({ stage, source }) => ({
    stage,
    source: source.includes('#version ') ? source : versionLine(requirements) + source,
  }));
  return { shaders, requirements, sections, config: {} };
}

function parseCompileTest(source: string, stage: string): TestFile | null {
  const block = /\[config\]([^]*?)\[end config\]/.exec(source);
  if (!block) return null;
  const config = Object.fromEntries(
    [...block[1].matchAll(/(\w+)[ \t]*:[ \t]*(.*)/g)].map(([, key, value]) => [key, value.trim()]),
  );
  const requirements = noRequirements();
  const version = (requirements.version = versionNumber(config.glsl_version));
  requirements.es = [100, 300, 310, 320].includes(version);
  requirements.compatibility = !requirements.es && (version < 140 || config.glsl_version.includes('compat'));
  for (const word of config.require_extensions?.match(/\S+/g) ?? []) addExtension(requirements, word);
  // These run in a desktop context, where the default version is not that of OpenGL ES.
  const isImplicitlyEs = requirements.es && !/^\s*#\s*version/m.test(source);
  return {
    shaders: [{ stage, source: isImplicitlyEs ? `#version 100\n${source}` : source }],
    requirements,
    sections: null,
    config,
  };
}

export function readTest(root: string, test: string): TestFile | null {
  const text = readFileSync(path.join(root, test), 'utf8');
  return test.endsWith('.shader_test')
    ? parseShaderTest(text)
    : parseCompileTest(text, STAGE_OF_SUFFIX[path.extname(test).slice(1)]);
}
