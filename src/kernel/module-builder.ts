import { FunctionBuilder, type Locals } from './function-builder';
import type { Callee, I32, KernelFunction, KernelModule, PointerType, Signature, Target, ValueType } from './ir';

export type DefinedFunction<Called extends Signature = Signature> = Callee<Called> & { readonly kind: 'function' };

export function signature<
  const Parameters extends readonly ValueType[],
  const Results extends readonly ValueType[] = readonly [],
>(parameters: Parameters, results = [] as unknown as Results): Signature<Parameters, Results> {
  return { parameters, results };
}

type FieldOf<Layout> = Layout extends unknown ? keyof Layout : never;

/** The type of a parameter that points to a record with one of these layouts. */
export const pointerTo = <Layouts extends object[]>(..._layouts: Layouts): PointerType<FieldOf<Layouts[number]>> =>
  'i32';

export function tableEntry<Called extends Signature>(slot: I32, called: Called): Callee<Called> {
  return { kind: 'table', slot, signature: called };
}

/** Gathers the functions of one kernel. */
export class ModuleBuilder implements KernelModule {
  readonly functions: KernelFunction[] = [];
  private readonly byName = new Map<string, DefinedFunction>();

  constructor(readonly target: Target) {}

  /** Defines a function unless one has this name already, so the name must say all that the body depends on. */
  function<Called extends Signature>(
    name: string,
    called: Called,
    body: (f: FunctionBuilder, ...parameters: Locals<Called['parameters']>) => void,
  ): DefinedFunction<Called> {
    const known = this.byName.get(name);
    if (known) return known as DefinedFunction<Called>;
    const f = new FunctionBuilder(name, called, this.target);
    const defined = { kind: 'function', index: this.functions.push(f.function) - 1, signature: called } as const;
    this.byName.set(name, defined);
    body(f, ...(f.function.locals.slice() as Locals<Called['parameters']>));
    return defined;
  }
}
