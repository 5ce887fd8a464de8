import type { Output } from '../../../glsl/ir/ir';
import { type FunctionBuilder, type I32, type Local, type V128, v128 } from '../../../wasm';
import { RASTER } from '../draw/scratch';
import type { ShaderResult } from '../shader';

export type Shaded = Pick<ShaderResult, 'output' | 'live'>;

/** Carries a fragment shader's results, through the scratch, from the loop that shades to the loop that writes. */
export class StagedResults {
  private readonly cursor: Local<'i32'>;

  constructor(
    private readonly f: FunctionBuilder,
    private readonly outputs: readonly Output[],
    private readonly scratch: I32,
  ) {
    this.cursor = f.local('i32');
  }

  rewind(): void {
    this.f.set(this.cursor, this.scratch);
  }

  put({ output, live }: Shaded): void {
    const vectors = [live, ...this.outputs.map(({ name, index }) => output(name, index)!)];
    this.f.do(...vectors.map((vector, place) => v128.store(this.cursor, RASTER.staged + 16 * place, vector)));
    this.f.increase(this.cursor, 16 * vectors.length);
  }

  take(): Shaded {
    const { f, cursor, outputs } = this;
    const load = (place: number): V128 => f.let(v128.load(cursor, RASTER.staged + 16 * place));
    const live = load(0);
    const vectors = outputs.map((_, place) => load(place + 1));
    f.increase(cursor, 16 * (outputs.length + 1));
    return {
      live,
      output: (name, index) => vectors[outputs.findIndex((each) => each.name === name && each.index === index)],
    };
  }
}
