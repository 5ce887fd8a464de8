import { type Code, flatten, sized, text, unsigned, vector } from './encoding';
import { type Callee, FunctionBuilder, type Local, localAt } from './function-builder';
import { type I32, TYPE_CODES, type ValueType } from './values';

/** 4 GB, all that 32-bit addresses reach. */
export const MAXIMUM_PAGES = 65536;

type Locals<Types extends readonly ValueType[]> = { -readonly [Index in keyof Types]: Local<Types[Index]> };

export interface DefinedFunction extends Callee {
  readonly index: number;
}

interface Definition {
  readonly name: string;
  readonly type: number;
  readonly builder: FunctionBuilder;
}

const section = (id: number, items: readonly Code[]): Code => [id, sized(vector(items))];

/** Builds a module that imports a shared memory as `env.memory`, and a function table as `env.table` if it calls one. */
export class ModuleBuilder {
  private readonly types = new Map<string, { index: number; code: Code }>();
  private readonly definitions: Definition[] = [];
  private readonly byName = new Map<string, DefinedFunction>();
  private readonly exports: Code[] = [];
  private usesTable = false;

  /** Defines a function unless one has this name already, so the name must say all that the body depends on. */
  function<const Parameters extends readonly ValueType[]>(
    name: string,
    parameters: Parameters,
    results: readonly ValueType[],
    body: (f: FunctionBuilder, ...parameters: Locals<Parameters>) => void,
  ): DefinedFunction {
    const known = this.byName.get(name);
    if (known) return known;
    const builder = new FunctionBuilder(parameters.length);
    const index = this.definitions.push({ name, type: this.typeIndex(parameters, results), builder }) - 1;
    const defined = { index, results, code: [0x10, unsigned(index)] };
    this.byName.set(name, defined);
    body(builder, ...(parameters.map((type, position) => localAt(position, type)) as Locals<Parameters>));
    return defined;
  }

  tableEntry(index: I32, parameters: readonly ValueType[], results: readonly ValueType[]): Callee {
    this.usesTable = true;
    return { results, code: [index.code, 0x11, unsigned(this.typeIndex(parameters, results)), 0] };
  }

  export(name: string, defined: DefinedFunction): void {
    this.exports.push([text(name), 0x00, unsigned(defined.index)]);
  }

  encode(): Uint8Array<ArrayBuffer> {
    const imports: Code[] = [[text('env'), text('memory'), 0x02, 0x03, 1, unsigned(MAXIMUM_PAGES)]];
    if (this.usesTable) imports.push([text('env'), text('table'), 0x01, 0x70, 0x00, 0]);
    const types = Array.from(this.types.values(), (type) => type.code);
    const declarations = this.definitions.map(({ type }) => unsigned(type));
    const bodies = this.definitions.map(({ builder }) => builder.encode());
    // Names make profiles readable.
    const names = this.definitions.map(({ name }, index) => [unsigned(index), text(name)]);
    return Uint8Array.from(
      flatten([
        [0x00, 0x61, 0x73, 0x6d, 1, 0, 0, 0],
        section(1, types),
        section(2, imports),
        section(3, declarations),
        section(7, this.exports),
        section(10, bodies),
        [0, sized([text('name'), section(1, names)])],
      ]),
    );
  }

  private typeIndex(parameters: readonly ValueType[], results: readonly ValueType[]): number {
    const key = `${parameters.join()}>${results.join()}`;
    const list = (types: readonly ValueType[]): Code => vector(types.map((type) => TYPE_CODES[type]));
    const type = this.types.get(key) ?? { index: this.types.size, code: [0x60, list(parameters), list(results)] };
    this.types.set(key, type);
    return type.index;
  }
}
