import type { Linkage } from '../../gl/programs/linkage';
import { describeObject } from '../../gl/names';
import { type ProgramObject, ShaderObject } from '../../gl/programs/objects';
import type { Call, Check, Scope } from '../run/observed';
import type { Place, ProgramRecord } from '../data/report';
import type { SourceReader } from '../run/sources';

/** Sources as they were at the link: a program may drop its shaders afterwards. */
export const linkedPrograms = new WeakMap<Linkage, ProgramRecord & { readonly name: string }>();

const definedIn = (source: string, macro: string): string | undefined =>
  new RegExp(`^[ \\t]*#define[ \\t]+${macro}[ \\t]+(\\S.*)`, 'm').exec(source)?.[1].trim();

/** What libraries call a shader. three.js gives a material's type and its name; others give the name alone. */
function nameIn(source: string): string {
  const [type, name] = ['SHADER_TYPE', 'SHADER_NAME'].map((macro) => definedIn(source, macro));
  return type && name ? `${type} ${JSON.stringify(name)}` : (type ?? name ?? '');
}

/** A log quotes the line after its first error. `#line` may have changed the number, so the text decides. */
function faultyLine(source: string, log: string): { line: number | null; text: string } {
  const [, number, quoted = ''] = /ERROR: \d+:(\d+).*\n(.*)/.exec(log) ?? [];
  const lines = source.split(/\r\n?|\n/);
  const text = quoted.trim();
  const line = lines[Number(number) - 1]?.includes(text)
    ? Number(number)
    : lines.findIndex((each) => each.includes(text)) + 1;
  return { line: number && line > 0 ? line : null, text };
}

/** The script's own line of GLSL, if just one has this text. */
function placeOfText({ site }: Call, text: string, read: SourceReader): Place | null {
  const places = [...new Set(site.scriptLines.map(({ file }) => file))].flatMap((file) =>
    read(file).lines.flatMap((line, at) => (line.includes(text) ? [{ file, line: at + 1 }] : [])),
  );
  return places.length === 1 ? places[0] : site.place;
}

/** Keeps the sources of programs, and lists the shaders and links that fail. */
export function shaders({ gl, journal, read }: Scope): Check {
  /** The last log of each object that has been listed. */
  const seenLogs = new WeakMap<object, string>();

  function isNewFailure(object: ShaderObject | ProgramObject): boolean {
    const hasFailed = object instanceof ShaderObject ? !object.compiled : !object.linkStatus;
    if (!hasFailed || object.infoLog === '' || seenLogs.get(object) === object.infoLog) return false;
    return Boolean(seenLogs.set(object, object.infoLog));
  }

  function failToCompile(call: Call, description: string, source: string, log: string): void {
    const { line, text } = faultyLine(source, log);
    const name = nameIn(source);
    journal.fail({
      kind: 'shader',
      text: `The ${description}${name && ` of ${name}`} did not compile: ${/ERROR: [\d:]+ (.*)/.exec(log)?.[1] ?? log}`,
      place: placeOfText(call, text, read),
      shader: { source, line },
    });
  }

  function afterLink(call: Call, program: ProgramObject, sources: ProgramRecord['shaders']): void {
    const name = sources.map(({ source }) => nameIn(source)).find(Boolean) ?? '';
    const describe = (): string => describeObject('program', program) + (name && `: ${name}`);
    if (program.linkage && !linkedPrograms.has(program.linkage)) {
      // A label may be given later.
      linkedPrograms.set(program.linkage, {
        get description() {
          return describe();
        },
        get name() {
          return program.label || name;
        },
        shaders: sources,
      });
    }
    // A shader that did not compile has been listed, and is the cause.
    if (!isNewFailure(program) || program.shaders.some((shader) => !shader.compiled && seenLogs.has(shader))) return;
    const log = program.infoLog.replace(/^error: /, '').trimEnd();
    if (call.does === 'compile-and-link' && log.includes('ERROR: '))
      failToCompile(call, 'shader', sources[0].source, log);
    else journal.fail({ kind: 'link', text: `${describe()} did not link: ${log}`, place: call.site.place });
  }

  return {
    afterCall(call) {
      const { does, args, result } = call;
      if (does === 'compile-and-link' && call.rejection === null) {
        const program = gl.shared.programs.get(result as number) as ProgramObject;
        const [stage = 'only'] = Object.keys(program.linked?.stages ?? {});
        afterLink(call, program, [{ stage, source: [args[1]].flat().join('') }]);
      }
      if (does !== 'compile' && does !== 'link') return;
      // WebGL's arguments are objects, whose names only it knows.
      for (const object of gl.shared.programs.values()) {
        if (object instanceof ShaderObject) {
          if (isNewFailure(object)) failToCompile(call, `${object.stage} shader`, object.source, object.infoLog);
        } else if (does === 'link' && (!object.linkStatus || !linkedPrograms.has(object.linkage!))) {
          afterLink(
            call,
            object,
            object.shaders.map(({ stage, source }) => ({ stage, source })),
          );
        }
      }
    },
  };
}
