/** The WebAssembly encoder. */
import type { KernelFunction, KernelModule, Signature } from '../ir';
import type { DefinedFunction } from '../module-builder';
import { Bytes } from './bytes';
import { TYPE_CODES } from './opcodes';
import { FunctionWriter, type Numbering } from './statements';

/** 4 GB, all that 32-bit addresses reach. */
export const MAXIMUM_PAGES = 65536;

const Section = { names: 0, types: 1, imports: 2, functions: 3, exports: 7, code: 10 } as const;

/**
 * The module imports a shared memory as `env.memory`, a table as `env.table` if it calls one, and `env.host` if it is
 * given that function's signature.
 */
export function encodeWebAssembly(
  { functions }: KernelModule,
  exports: Readonly<Record<string, DefinedFunction>>,
  host: Signature | null = null,
): Uint8Array<ArrayBuffer> {
  const types = [...(host ? [host] : []), ...functions.map(({ signature }) => signature)];
  const firstDefined = host ? 1 : 0;
  const numbering: Numbering = {
    ofType: (signature) => types.push(signature) - 1,
    ofFunction: (callee) => (callee.kind === 'function' ? firstDefined + callee.index : 0),
  };
  // The sections before the code need to know what it calls, so it is written first.
  const [bytes, tail] = [new Bytes(), new Bytes()];
  const section = (id: number, write: () => void, into = bytes): void => {
    into.byte(id);
    into.sized(write);
  };
  const writeCode = (each: KernelFunction): void => tail.sized(() => new FunctionWriter(tail, numbering, each).write());
  section(Section.code, () => tail.list(functions, writeCode), tail);

  const imports = Object.entries({
    memory: [0x02, 0x03, 1, 0x80, 0x80, MAXIMUM_PAGES >> 14],
    ...(types.length > firstDefined + functions.length && { table: [0x01, 0x70, 0x00, 0] }),
    ...(host && { host: [0x00, 0] }),
  });
  bytes.raw([0x00, 0x61, 0x73, 0x6d, 1, 0, 0, 0]);
  section(Section.types, () =>
    bytes.list(types, ({ parameters, results }) => {
      bytes.byte(0x60);
      for (const list of [parameters, results]) bytes.list(list, (type) => bytes.byte(TYPE_CODES[type]));
    }),
  );
  section(Section.imports, () =>
    bytes.list(imports, ([name, description]) => {
      bytes.text('env');
      bytes.text(name);
      bytes.raw(description);
    }),
  );
  section(Section.functions, () => bytes.list(functions, (_, index) => bytes.unsigned(firstDefined + index)));
  section(Section.exports, () =>
    bytes.list(Object.entries(exports), ([name, defined]) => {
      bytes.text(name);
      bytes.byte(0x00);
      bytes.unsigned(numbering.ofFunction(defined));
    }),
  );
  // Names make profiles readable.
  const writeName = ({ name }: KernelFunction, index: number): void => {
    tail.unsigned(firstDefined + index);
    tail.text(name);
  };
  const writeNames = (): void => {
    tail.text('name');
    section(1, () => tail.list(functions, writeName), tail);
  };
  section(Section.names, writeNames, tail);
  return bytes.finish(tail);
}
