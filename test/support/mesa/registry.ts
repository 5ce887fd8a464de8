// OpenGL's C signatures and constants, read from Khronos's gl.xml.
import { existsSync, mkdirSync, readFileSync, renameSync, statSync, writeFileSync } from 'node:fs';
import { createRequire } from 'node:module';
import { dirname, join } from 'node:path';

export interface Parameter {
  name: string;
  /** Such as `GLuint`, without `const` and stars. */
  type: string;
  stars: number;
  constant: boolean;
  /** Elements for each unit of the count: 16 for `len="count*16"`. */
  width: number;
}

export interface Signature {
  result: Parameter;
  parameters: Parameter[];
}

export interface Registry {
  /** By name without `gl`. */
  commands: Record<string, Signature>;
  /** By name without `GL_`. */
  constants: Record<string, number>;
  /** What `glEnable` takes. */
  capabilities: number[];
}

const SOURCE = process.env.ANYGL_GL_XML ?? '/usr/share/khronos-api/gl.xml';
const require = createRequire(import.meta.url);
/** Raise the number when the shape of `Registry` changes. */
const CACHE = join(require.resolve('koffi'), '../../.cache/anygl/gl-registry-1.json');

function parameterOf(node): Parameter {
  const text: string = node['#text'] ?? '';
  return {
    name: node.name,
    type: node.ptype ?? 'void',
    stars: text.split('*').length - 1,
    constant: text.includes('const'),
    width: Number(/^count\*(\d+)$/.exec(node.len ?? '')?.[1] ?? 1),
  };
}

function parse(): Registry {
  const { XMLParser } = require('fast-xml-parser');
  const { registry } = new XMLParser({
    ignoreAttributes: false,
    attributeNamePrefix: '',
    isArray: (name, _path, _leaf, isAttribute) => !isAttribute && /^(param|require|enum|command)$/.test(name),
  }).parse(readFileSync(SOURCE, 'utf8'));
  const required = registry.feature.filter(({ api }) => api === 'gl').flatMap((feature) => feature.require);
  const names = new Set(required.flatMap(({ command = [] }) => command.map(({ name }) => name)));
  const enums = registry.enums.flatMap((group) => group.enum ?? []).filter(({ api = 'gl' }) => api === 'gl');
  return {
    commands: Object.fromEntries(
      registry.commands.command
        .filter(({ proto }) => names.has(proto.name))
        .map(({ proto, param = [] }) => [
          proto.name.slice(2),
          { result: parameterOf(proto), parameters: param.map(parameterOf) },
        ]),
    ),
    constants: Object.fromEntries(enums.map(({ name, value }) => [name.slice(3), Number(value)])),
    capabilities: enums.filter(({ group = '' }) => /\bEnableCap\b/.test(group)).map(({ value }) => Number(value)),
  };
}

function load(): Registry {
  if (!existsSync(SOURCE)) {
    throw new Error(`The Mesa binding needs ${SOURCE}: install Debian's khronos-api, or set ANYGL_GL_XML`);
  }
  const key = statSync(SOURCE).size;
  const cached = existsSync(CACHE) ? JSON.parse(readFileSync(CACHE, 'utf8')) : null;
  if (cached?.key === key) return cached;
  const registry = parse();
  mkdirSync(dirname(CACHE), { recursive: true });
  // Test files run in parallel, so the cache appears in one step.
  writeFileSync(`${CACHE}.${process.pid}`, JSON.stringify({ key, ...registry }));
  renameSync(`${CACHE}.${process.pid}`, CACHE);
  return registry;
}

export const { commands, constants, capabilities } = load();
