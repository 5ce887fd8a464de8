/** The fragment stage is generated first, so that only the scalars that it still reads once optimised get slots. */
import { LIMITS } from '../../limits';
import type { Builder } from '../ir/builder';
import type { Output, Shader, Value } from '../ir/ir';
import { rebuild } from '../ir/rebuild';
import { walk } from '../ir/walk';
import type { NumberClass, VaryingSlot } from '../program-code';
import { LinkError, type CombinedStage, type Global } from '../shader';
import { scalarsOf, variablesOf, type InterfaceVariable } from './interface';
import type { Scalar } from './linked-program';
import { outputsOf, scalarTypeOf, stageCode, type OutputValues, type PlacedProgram } from './stage-code';
import { effectStorage, testAlpha, type PlacedVariant } from './variant';
import { TWO_SIDED_INPUTS, type Outputs } from './varyings';

export interface Varying {
  readonly slot: VaryingSlot;
  readonly source: Scalar;
}

export interface FragmentCode {
  readonly shader: Shader;
  /** By slot. */
  readonly varyings: readonly Varying[];
  readonly colours: readonly (NumberClass | null)[];
}

class FragmentInputs {
  /** By provisional slot. */
  readonly varyings: Varying[] = [];

  constructor(
    private readonly outputs: Outputs,
    private readonly variant: PlacedVariant | null,
  ) {}

  valuesOf(b: Builder, global: Global): Value[] {
    return variablesOf(global).flatMap((input) => {
      const sides = TWO_SIDED_INPUTS.get(input.name);
      if (!sides) return this.read(b, input, this.outputs.feeding(input), 'smooth');
      const shading = this.variant?.flatColours ? 'flat' : 'smooth';
      const front = this.read(b, input, this.outputs.named(sides[0]), shading);
      if (!this.variant?.twoSided) return front;
      const back = this.read(b, input, this.outputs.named(sides[1]), shading);
      return front.map((value, i) => b.select(b.system('frontFacing'), value, back[i]));
    });
  }

  private read(
    b: Builder,
    input: InterfaceVariable,
    output: InterfaceVariable | undefined,
    unstated: 'smooth' | 'flat',
  ): Value[] {
    return scalarsOf(input).map(({ type }, i) => {
      if (!output || i >= output.type.components) return b.zero(scalarTypeOf(type));
      const interpolation = type.scalar === 'float' ? (input.qualifiers.interpolation ?? unstated) : 'flat';
      const sampling = interpolation === 'flat' ? 'centre' : input.qualifiers.sampling;
      const source = { global: output.global, index: output.first + i };
      return b.input(this.varyings.push({ slot: { interpolation, sampling }, source }) - 1, scalarTypeOf(type));
    });
  }
}

/** Drops the slots that nothing reads, and moves the flat ones to the end. */
function pack(shader: Shader, provisional: readonly Varying[]): Pick<FragmentCode, 'shader' | 'varyings'> {
  const read = new Set<number>();
  walk(shader.body, (node) => {
    if (node.kind === 'input' || node.kind === 'interpolate') read.add(node.slot);
  });
  if (read.size > 4 * LIMITS.varyingVectors) {
    const limit = 4 * LIMITS.varyingVectors;
    throw new LinkError(`the fragment shader reads ${read.size} input components; the limit is ${limit}`);
  }
  const isFlat = (slot: number): number => Number(provisional[slot].slot.interpolation === 'flat');
  const order = [...read].sort((a, b) => isFlat(a) - isFlat(b) || a - b);
  const varyings = order.map((slot) => provisional[slot]);
  if (order.every((slot, i) => slot === i)) return { shader, varyings };
  const packed = rebuild(shader, (node, b, map) => {
    if (node.kind === 'input') return b.input(order.indexOf(node.slot), node.type);
    if (node.kind !== 'interpolate') return undefined;
    return b.interpolate(
      order.indexOf(node.slot),
      node.at,
      node.operands.map((operand) => map(operand)),
    );
  });
  return { shader: packed, varyings };
}

class FragmentOutputs {
  readonly colours = Array.from<unknown, NumberClass | null>({ length: LIMITS.drawBuffers }, () => null);
  /** By 4 × draw buffer + component. */
  private readonly components = new Map<number, Value>();
  private readonly others: Output[] = [];

  private setColour(position: number, numberClass: NumberClass, value: Value): void {
    this.colours[position >> 2] = numberClass;
    this.components.set(position, value);
  }

  addDeclared(variable: InterfaceVariable, values: readonly Value[]): void {
    const scalars = scalarsOf(variable);
    values.forEach((value, i) => {
      const { type, position } = scalars[i];
      if (variable.colourIndex === 0) this.setColour(position, type.scalar as NumberClass, value);
      else this.others.push({ name: 'secondColour', index: position, value });
    });
  }

  addBuiltIns({ es, extensions }: CombinedStage, values: OutputValues): void {
    const [colour, data] = [values.named('gl_FragColor'), values.named('gl_FragData')];
    if (colour.length > 0 && data.length > 0) throw new LinkError('both gl_FragColor and gl_FragData are written');
    if (colour.length + data.length > 0 && this.components.size > 0) {
      throw new LinkError('gl_FragColor and gl_FragData cannot be written along with declared outputs');
    }
    const copies = !es || extensions.has('GL_EXT_draw_buffers') ? LIMITS.drawBuffers : 1;
    for (let i = 0; i < copies; i++) colour.forEach((value, c) => this.setColour(4 * i + c, 'float', value));
    data.forEach((value, position) => this.setColour(position, 'float', value));
    this.others.push(
      ...outputsOf('secondColour', values.named('gl_SecondaryFragColorEXT')),
      ...outputsOf('secondColour', values.named('gl_SecondaryFragDataEXT')),
      ...outputsOf('depth', values.named('gl_FragDepth')),
      ...outputsOf('sampleMask', values.named('gl_SampleMask').slice(0, 1)),
    );
  }

  finish(b: Builder, variant: PlacedVariant | null): Output[] {
    // OpenGL leaves the alpha of an `out vec3` undefined. Opaque is what people expect.
    this.colours.forEach((numberClass, i) => {
      if (numberClass === 'float' && !this.components.has(4 * i + 3)) this.components.set(4 * i + 3, b.float(1));
    });
    if (variant && this.colours[0] === 'float') testAlpha(b, variant, this.components.get(3)!);
    const added = variant?.effect?.finish?.(b, effectStorage(b, variant)) ?? [];
    this.others.push(...added.filter(({ name }) => !this.others.some((own) => own.name === name)));
    return [
      ...[...this.components].map(([index, value]): Output => ({ name: 'colour', index, value })),
      ...this.others,
    ];
  }
}

export function fragmentCode(program: PlacedProgram, sources: Outputs, variant: PlacedVariant | null): FragmentCode {
  const stage = program.linked.stages.fragment!;
  const inputs = new FragmentInputs(sources, variant);
  const outputs = new FragmentOutputs();
  const { shader } = stageCode(program, stage, {
    input(b, global) {
      const values = inputs.valuesOf(b, global);
      return variant?.effect?.input?.(b, global.name, values, effectStorage(b, variant)) ?? values;
    },
    outputs(b, values) {
      for (const variable of program.linked.colours) outputs.addDeclared(variable, values.of(variable.global));
      outputs.addBuiltIns(stage, values);
      return outputs.finish(b, variant);
    },
  });
  return { ...pack(shader, inputs.varyings), colours: outputs.colours };
}
