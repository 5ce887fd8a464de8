/** A stage's inputs and outputs. */
import type { Input, Interpolate, OutputName, Shader, System, SystemInput, Value } from '../../../glsl/ir/ir';
import type { NumberClass, ProgramCode } from '../../../glsl/program-code';
import { LIMITS } from '../../../limits';
import { UNIFORMS } from './layout';
import { COMPONENTS, print, printAs, reinterpret, vector, vectorType } from './values';

/** Those that end in a dot are vectors. */
const SYSTEM: Record<SystemInput, string> = {
  vertexId: 'gl_VertexID',
  instanceId: 'gl_InstanceID',
  drawId: `gl_DrawIDARB + ${UNIFORMS.facts}.x`,
  baseVertex: 'gl_BaseVertexARB',
  baseInstance: 'gl_BaseInstanceARB',
  depthRange: 'vec2(gl_DepthRange.near, gl_DepthRange.far).',
  fragCoord: 'gl_FragCoord.',
  targetSize: `vec2(${UNIFORMS.facts}.yz).`,
  frontFacing: 'gl_FrontFacing',
  pointCoord: 'gl_PointCoord.',
  primitiveId: 'gl_PrimitiveID',
  helperInvocation: 'gl_HelperInvocation',
  sampleId: 'gl_SampleID',
  samplePosition: 'gl_SamplePosition.',
  sampleMask: 'gl_SampleMaskIn[0]',
  sampleCount: 'gl_NumSamples',
  localInvocationId: 'ivec3(gl_LocalInvocationID).',
  workGroupId: 'ivec3(gl_WorkGroupID).',
  workGroupCount: 'ivec3(gl_NumWorkGroups).',
};

const INTERPOLATORS = {
  centroid: 'interpolateAtCentroid',
  sample: 'interpolateAtSample',
  offset: 'interpolateAtOffset',
};
const ZERO: Value = { kind: 'constant', id: -1, type: 'int', bits: 0 };

/** Each varying slot is a scalar of its own: Mesa 22 crashes on `interpolateAt…` of part of a vector. */
interface Varying {
  readonly location: number;
  readonly component: number;
  readonly qualifiers: string;
  readonly numberClass: NumberClass;
}

/** The components of one location must be interpolated alike. */
function placeVaryings({ varyings }: ProgramCode): Varying[] {
  const latest = new Map<string, Varying>();
  let locations = 0;
  return varyings.map(({ interpolation, sampling }) => {
    const flat = interpolation === 'flat';
    const qualifiers = flat || sampling === 'centre' ? interpolation : `${interpolation} ${sampling}`;
    const previous = latest.get(qualifiers);
    const varying: Varying =
      previous && previous.component < 3
        ? { ...previous, component: previous.component + 1 }
        : { location: locations++, component: 0, qualifiers, numberClass: flat ? 'int' : 'float' };
    latest.set(qualifiers, varying);
    return varying;
  });
}

export class InterfacePrinter {
  private readonly varyings: Varying[];

  constructor(
    private readonly code: ProgramCode,
    private readonly shader: Shader,
    private readonly declarations: Set<string>,
  ) {
    this.varyings = placeVaryings(code);
  }

  system({ name, component }: System): string {
    const text = SYSTEM[name];
    if (text.includes(UNIFORMS.facts)) this.declarations.add(`uniform ivec3 ${UNIFORMS.facts};`);
    return text.endsWith('.') ? text + COMPONENTS[component] : text;
  }

  input(node: Input | Interpolate): string {
    if (this.shader.stage === 'vertex') {
      const location = node.slot >> 2;
      const numberClass = this.code.attributes[location]!;
      this.declarations.add(`layout(location = ${location}) in ${vectorType(numberClass, 4)} attribute${location};`);
      return reinterpret(`attribute${location}.${COMPONENTS[node.slot & 3]}`, numberClass, node.type);
    }
    const varying = this.varyings[node.slot];
    let text = this.declareVarying(node.slot, 'in');
    if (node.kind === 'interpolate' && varying.numberClass === 'float') {
      const where = node.at === 'centroid' ? '' : `, ${vector(node.at === 'sample' ? 'int' : 'float', node.operands)}`;
      text = `${INTERPOLATORS[node.at]}(${text}${where})`;
    }
    return reinterpret(text, varying.numberClass, node.type);
  }

  /** The statements that end `main`. */
  outputs(captures: boolean): string[] {
    if (this.shader.stage === 'fragment') return this.fragmentOutputs();
    return this.shader.stage === 'vertex'
      ? [...this.vertexOutputs(captures), ...(captures ? this.feedbackOutputs() : [])]
      : [];
  }

  private declareVarying(slot: number, direction: 'in' | 'out'): string {
    const { location, component, qualifiers, numberClass } = this.varyings[slot];
    const placement = `layout(location = ${location}, component = ${component})`;
    this.declarations.add(`${placement} ${qualifiers} ${direction} ${numberClass} varying${slot};`);
    return `varying${slot}`;
  }

  /** By index, with holes. */
  private written(name: OutputName): (Value | undefined)[] {
    const values: Value[] = [];
    for (const output of this.shader.outputs) if (output.name === name) values[output.index] = output.value;
    return values;
  }

  private gather(name: OutputName, indices: number[], numberClass: NumberClass): string {
    const values = this.written(name);
    return vector(
      numberClass,
      indices.map((index) => values[index] ?? ZERO),
    );
  }

  private scalar(name: OutputName, variable: string): string[] {
    const [value] = this.written(name);
    return value ? [`${variable} = ${print(value)};`] : [];
  }

  private distances(name: OutputName, variable: string): string[] {
    const values = Array.from(this.written(name), (value) => value ?? ZERO);
    if (values.length > 0) this.declarations.add(`out float ${variable}[${values.length}];`);
    return values.map((value, index) => `${variable}[${index}] = ${printAs(value, 'float')};`);
  }

  private position(captures: boolean): string[] {
    // A shader that only feeds buffers has none, and Mesa would clip and project the zeros.
    if (captures && this.written('position').every((value) => value!.kind === 'constant' && value!.bits === 0))
      return [];
    // Programs that compute a position alike must agree on it to the bit, as they do on the software device.
    this.declarations.add('invariant gl_Position;');
    return [`gl_Position = ${this.gather('position', [0, 1, 2, 3], 'float')};`];
  }

  private vertexOutputs(captures: boolean): string[] {
    const values = this.written('varying');
    const [size] = this.written('pointSize');
    return [
      ...this.position(captures),
      // A driver's own limit may be higher than the one that is reported.
      ...(size ? [`gl_PointSize = min(${printAs(size, 'float')}, ${LIMITS.pointSize}.0);`] : []),
      ...this.distances('clipDistance', 'gl_ClipDistance'),
      ...this.distances('cullDistance', 'gl_CullDistance'),
      ...this.varyings.map(
        ({ numberClass }, slot) =>
          `${this.declareVarying(slot, 'out')} = ${printAs(values[slot] ?? ZERO, numberClass)};`,
      ),
    ];
  }

  private feedbackOutputs(): string[] {
    const { captures, strides } = this.code.feedback!;
    for (const [buffer, stride] of strides.entries()) {
      if (stride > 0) this.declarations.add(`layout(xfb_buffer = ${buffer}, xfb_stride = ${stride}) out;`);
    }
    const runs: { buffer: number; offset: number; indices: number[] }[] = [];
    for (const [index, { buffer, offset }] of captures.entries()) {
      const last = runs.at(-1);
      const follows = last?.buffer === buffer && last.offset + 4 * last.indices.length === offset;
      if (follows && last.indices.length < 4) last.indices.push(index);
      else runs.push({ buffer, offset, indices: [index] });
    }
    const firstFree = Math.max(0, ...this.varyings.map(({ location }) => location + 1));
    return runs.map(({ buffer, offset, indices }, run) => {
      const placement = `location = ${firstFree + run}, xfb_buffer = ${buffer}, xfb_offset = ${offset}`;
      this.declarations.add(`layout(${placement}) flat out ${vectorType('int', indices.length)} captured${run};`);
      return `captured${run} = ${this.gather('feedback', indices, 'int')};`;
    });
  }

  private fragmentOutputs(): string[] {
    const colour = (name: OutputName, numberClass: NumberClass, buffer: number, source: number): string => {
      const variable = name + buffer;
      this.declarations.add(
        `layout(location = ${buffer}, index = ${source}) out ${vectorType(numberClass, 4)} ${variable};`,
      );
      return `${variable} = ${this.gather(
        name,
        [0, 1, 2, 3].map((component) => 4 * buffer + component),
        numberClass,
      )};`;
    };
    return [
      ...this.code.colours.flatMap((numberClass, buffer) =>
        numberClass ? [colour('colour', numberClass, buffer, 0)] : [],
      ),
      ...(this.written('secondColour').length > 0 ? [colour('secondColour', 'float', 0, 1)] : []),
      ...this.scalar('depth', 'gl_FragDepth'),
      ...this.scalar('sampleMask', 'gl_SampleMask[0]'),
    ];
  }
}
