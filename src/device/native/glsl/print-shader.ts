/** Prints one stage's IR as GLSL 4.50. No text of the user's reaches the driver's compiler. */
import type { Body, If, LocalArray, Node, Region, Shader, Value, Variable } from '../../../glsl/ir/ir';
import { shaderTraits } from '../../../glsl/ir/traits';
import { walk } from '../../../glsl/ir/walk';
import type { ProgramCode } from '../../../glsl/program-code';
import { InterfacePrinter } from './interface';
import type { Layout } from './layout';
import { MemoryPrinter } from './memory';
import { printOperation } from './operators';
import { printImage, printResult, printTexture } from './textures';
import { COMPONENTS, literal, print } from './values';

export interface PrintOptions {
  readonly layout: Layout;
  readonly fuel: number;
  /** The storage binding at which to report that the fuel ran out. */
  readonly alarmBinding: number;
  /** Whether transform feedback is captured. */
  readonly captures: boolean;
  /** Whether the shader's alpha decides coverage, which rules out testing depth before it runs. */
  readonly alphaToCoverage: boolean;
}

interface OpenRegion {
  readonly id: number;
  /** The regions further out that an exit within this one goes to. */
  readonly escapes: Set<number>;
}

function synchronises(shader: Shader): boolean {
  let found = false;
  walk(shader.body, ({ kind }) => (found ||= kind === 'barrier' || kind === 'memoryBarrier' || kind === 'atomic'));
  return found;
}

class ShaderPrinter {
  private readonly declarations = new Set<string>();
  private readonly locals = new Set<string>();
  private readonly lines: string[] = [];
  private readonly regions: OpenRegion[] = [];
  private readonly arrays = new Set<LocalArray>();
  private readonly memory: MemoryPrinter;
  private readonly interface: InterfacePrinter;

  constructor(
    private readonly code: ProgramCode,
    private readonly shader: Shader,
    private readonly options: PrintOptions,
  ) {
    this.memory = new MemoryPrinter(code, options.layout, this.declarations, synchronises(shader));
    this.interface = new InterfacePrinter(code, shader, this.declarations);
  }

  print(): string {
    this.body(this.shader.body);
    const ending = [this.alarm(), ...this.interface.outputs(this.options.captures)];
    const main = ['void main() {', ...this.locals, ...this.lines, ...ending, '}'];
    return ['#version 450 core', ...this.header(), ...this.declarations, ...main, ''].join('\n');
  }

  private header(): string[] {
    const { stage } = this.shader;
    const helper = `#define HELPER ${stage === 'fragment' ? 'gl_HelperInvocation' : 'false'}`;
    if (stage === 'vertex') return ['#extension GL_ARB_shader_draw_parameters : require', helper];
    if (stage === 'fragment') return this.testsEarly() ? [helper, 'layout(early_fragment_tests) in;'] : [helper];
    const sizes = this.code.workGroupSize.map((size, axis) => `local_size_${COMPONENTS[axis]} = ${size}`);
    return [helper, `layout(${sizes.join(', ')}) in;`];
  }

  /** The alarm is a side effect, for which a driver would give up early tests that change nothing else. */
  private testsEarly(): boolean {
    const { loops, sideEffects, discards, outputs } = shaderTraits(this.shader);
    const changesCoverage =
      discards || outputs.has('depth') || outputs.has('sampleMask') || this.options.alphaToCoverage;
    return this.code.earlyFragmentTests || (loops && !sideEffects && !changesCoverage);
  }

  private alarm(): string {
    if (!shaderTraits(this.shader).loops) return '';
    const { fuel, alarmBinding } = this.options;
    this.declarations.add(`layout(std430, binding = ${alarmBinding}) writeonly buffer Alarm { int spentFuel; };`);
    this.locals.add(`int fuel = ${fuel};`);
    return `if (fuel < 0) spentFuel = ${fuel};`;
  }

  private body(body: Body): void {
    for (const node of body) this.lines.push(this.statement(node));
  }

  private branch({ condition, whenTrue, whenFalse }: If): string {
    this.lines.push(`if (${print(condition)}) {`);
    this.body(whenTrue);
    if (whenFalse.length > 0) this.lines.push('} else {');
    this.body(whenFalse);
    return '}';
  }

  /** `break` leaves one region, so an exit that goes further sets a flag and breaks from each in turn. */
  private region({ kind, id, body }: Region): string {
    const start = this.lines.push('') - 1;
    const open: OpenRegion = { id, escapes: new Set() };
    this.regions.push(open);
    this.body(body);
    this.regions.pop();
    this.lines[start] = `bool leave${id} = false; ${kind === 'loop' ? 'while (true) {' : 'do {'}`;
    // Without fuel, each loop ends at its next back edge, and the shader goes on to raise the alarm.
    this.lines.push(kind === 'loop' ? 'if (--fuel < 0) break; }' : '} while (false);');
    if (open.escapes.size === 0) return '';
    const outer = this.regions.at(-1)!;
    for (const target of open.escapes) if (target !== outer.id) outer.escapes.add(target);
    return `if (${[...open.escapes].map((target) => `leave${target}`).join(' || ')}) break;`;
  }

  private exit(target: number): string {
    const innermost = this.regions.at(-1)!;
    if (innermost.id === target) return 'break;';
    innermost.escapes.add(target);
    return `leave${target} = true; break;`;
  }

  /** A node that holds bodies adds its own lines, and gives only the last. */
  private statement(node: Node): string {
    const define = (expression: string): string => `${(node as Value).type} ${print(node as Value)} = ${expression};`;
    switch (node.kind) {
      case 'operation': {
        const qualifier = this.code.preciseStages.includes(this.shader.stage) ? 'precise ' : '';
        return qualifier + define(printOperation(node, this.declarations));
      }
      case 'input':
      case 'interpolate':
        return define(this.interface.input(node));
      case 'system':
        return define(this.interface.system(node));
      case 'load':
        return define(this.variable(node.variable));
      case 'store':
        return `${this.variable(node.variable)} = ${print(node.value)};`;
      case 'loadElement':
        return define(this.element(node.array, node.index));
      case 'storeElement':
        return `${this.element(node.array, node.index)} = ${print(node.value)};`;
      case 'loadMemory':
        return this.memory.load(node);
      case 'storeMemory':
        return this.memory.store(node);
      case 'memorySize':
        return this.memory.size(node);
      case 'atomic':
        return this.memory.atomic(node);
      case 'texture':
        return printTexture(this.code, this.options.layout, node, this.declarations);
      case 'image':
        return printImage(this.code, this.options.layout, node, this.declarations);
      case 'result':
        return define(printResult(this.code, this.options.layout, node));
      case 'if':
        return this.branch(node);
      case 'block':
      case 'loop':
        return this.region(node);
      case 'exit':
        return this.exit(node.region);
      case 'discard':
        return `${this.alarm()} discard;`;
      case 'barrier':
      case 'memoryBarrier':
        return `${node.kind}();`;
    }
  }

  private variable({ id, type }: Variable): string {
    this.locals.add(`${type} variable${id} = ${literal(type, 0)};`);
    return `variable${id}`;
  }

  private element(array: LocalArray, index: Value): string {
    const { id, type, length, constant } = array;
    if (!this.arrays.has(array)) {
      this.arrays.add(array);
      const elements = Array.from(constant ?? new Int32Array(length), (bits) => literal(type, bits));
      this.locals.add(`${constant ? 'const ' : ''}${type} array${id}[${length}] = { ${elements.join(', ')} };`);
    }
    return `array${id}[min(uint(${print(index)}), ${length - 1}u)]`;
  }
}

export function printShader(code: ProgramCode, shader: Shader, options: PrintOptions): string {
  return new ShaderPrinter(code, shader, options).print();
}
