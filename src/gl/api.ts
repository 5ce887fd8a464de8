import { enumName, invalidEnum } from './errors';

export type ApiName = 'core' | 'compatibility' | 'webgl1' | 'webgl2';

let groupCount = 0;

/** The enums that one kind of argument accepts in core OpenGL. Declared beside the rules that use it. */
export class EnumGroup {
  readonly index = groupCount++;
  readonly values: ReadonlySet<number>;

  /** `noun` completes "… is not a". */
  constructor(
    readonly noun: string,
    values: Iterable<number>,
  ) {
    this.values = new Set(values);
  }
}

/** What is legal in one context. WebGL and the compatibility profile replace groups; extensions widen them. */
export class Api {
  /** OpenGL ES's rules apply where they differ from desktop OpenGL's. */
  readonly es: boolean;
  private readonly replaced: (ReadonlySet<number> | undefined)[] = Array.from({ length: groupCount });
  /** WebGL extensions that have been enabled, by name. */
  readonly extensions = new Set<string>();

  constructor(readonly name: ApiName) {
    this.es = name === 'webgl1' || name === 'webgl2';
  }

  allowOnly(group: EnumGroup, values: Iterable<number>): void {
    this.replaced[group.index] = new Set(values);
  }

  allowAlso(group: EnumGroup, values: Iterable<number>): void {
    this.allowOnly(group, [...(this.replaced[group.index] ?? group.values), ...values]);
  }

  allows(group: EnumGroup, value: number): boolean {
    return (this.replaced[group.index] ?? group.values).has(value);
  }

  check(group: EnumGroup, value: number): void {
    if (!this.allows(group, value)) invalidEnum(`${enumName(value)} is not a ${group.noun}`);
  }
}
