import * as GL from '../../constants.generated';
import type { Shader } from '../../glsl/ir/ir';
import { shaderTraits } from '../../glsl/ir/traits';
import type { ProgramCode } from '../../glsl/program-code';
import type { DeviceProgram } from '../resources';
import type { UniformValues } from '../state';
import type { Driver } from './driver';
import type { ProgramTraits } from './fixed-state';
import { deleteName, integerFrom } from './functions';
import { layoutOf, UNIFORMS, type Layout } from './glsl/layout';
import { printShader } from './glsl/print-shader';
import { library, type NativeFunction } from './library';
import { attributeUse, type AttributeUse } from './vertex-arrays';

const SHADER_TYPES = { vertex: GL.VERTEX_SHADER, fragment: GL.FRAGMENT_SHADER, compute: GL.COMPUTE_SHADER };
const EMPTY_VERTEX_SHADER: Shader = { stage: 'vertex', body: [], outputs: [] };
const LOG_BYTES = 1024;

/** One linked program of the driver's, with the uniforms that it holds. A location is -1 where nothing reads it. */
export class Variant {
  readonly valuesLocation: number;
  readonly windowsLocation: number;
  readonly factsLocation: number;
  readonly swizzlesLocation: number;
  values: UniformValues | null = null;
  version = 0;
  /** Of `values.words`. */
  address = 0;

  constructor(
    driver: Driver,
    readonly name: number,
  ) {
    this.valuesLocation = driver.gl.getUniformLocation(name, UNIFORMS.values);
    this.windowsLocation = driver.gl.getUniformLocation(name, UNIFORMS.windows);
    this.factsLocation = driver.gl.getUniformLocation(name, UNIFORMS.facts);
    this.swizzlesLocation = driver.gl.getUniformLocation(name, UNIFORMS.swizzles);
  }
}

function logOf(read: NativeFunction<void>, name: number): string {
  const text = new Uint8Array(LOG_BYTES);
  const length = integerFrom((into) => read(name, text.length, into, text));
  return new TextDecoder().decode(text.subarray(0, length));
}

const maskOf = (indices: Iterable<number>): number => [...indices].reduce((mask, index) => mask | (1 << index), 0);

/** The driver compiles it at its first use. */
export class NativeProgram implements DeviceProgram {
  readonly layout: Layout;
  readonly attributes: AttributeUse;
  readonly traits: ProgramTraits;
  readonly writesMemory: boolean;
  /** The values of `UNIFORMS.windows`. */
  readonly windows: Uint32Array;
  /** The values of `UNIFORMS.swizzles`. */
  readonly swizzles: Int32Array;
  /** Holds a default block that is too large for plain uniforms; else 0. */
  readonly uniformBuffer: number;
  private readonly fragmentLoops: boolean;
  private readonly variants: (Variant | null | undefined)[] = [undefined, undefined, undefined, undefined];
  /** What the uniform buffer, which all variants read, was last given. */
  private readonly buffered: Pick<Variant, 'values' | 'version' | 'address'> = { values: null, version: 0, address: 0 };

  constructor(
    private readonly driver: Driver,
    readonly code: ProgramCode,
    private readonly fuel: number,
  ) {
    const vertexOutputs = shaderTraits(code.vertex ?? EMPTY_VERTEX_SHADER).outputs;
    this.layout = layoutOf(code);
    this.attributes = attributeUse(code.attributes);
    this.traits = {
      colours: maskOf(code.colours.flatMap((numberClass, index) => (numberClass ? [index] : []))),
      clipDistances: maskOf(vertexOutputs.get('clipDistance') ?? []),
      writesPointSize: vertexOutputs.has('pointSize'),
      perSample: code.perSample,
    };
    this.writesMemory = [...code.buffers, ...code.images].some((slot) => slot.written);
    this.windows = new Uint32Array(2 * this.layout.storageCount);
    this.swizzles = new Int32Array(4 * code.samplers.length);
    this.fragmentLoops = code.fragment !== null && shaderTraits(code.fragment).loops;
    driver.enter();
    const inBuffer = this.layout.defaultBlockBinding !== null;
    this.uniformBuffer = inBuffer ? driver.internalBuffer(code.uniformBytes, GL.DYNAMIC_STORAGE_BIT) : 0;
    driver.objects.add(this);
  }

  /** Null when the driver refuses it, which loses the context. */
  variant(captures: boolean, alphaToCoverage: boolean): Variant | null {
    const index = (captures ? 1 : 0) + (alphaToCoverage && this.fragmentLoops ? 2 : 0);
    return (this.variants[index] ??= this.link(captures, alphaToCoverage));
  }

  /** `variant` is in use. */
  sendUniforms(variant: Variant, values: UniformValues): void {
    const holder = this.uniformBuffer === 0 ? variant : this.buffered;
    if (holder.values === values && holder.version === values.version) return;
    const { words } = values;
    if (holder.values !== values) holder.address = library().addressOf(words);
    holder.values = values;
    holder.version = values.version;
    const { gl } = this.driver;
    const bytes = this.code.uniformBytes;
    if (this.uniformBuffer !== 0) gl.namedBufferSubData(this.uniformBuffer, 0, bytes, words);
    else if (variant.valuesLocation !== -1) gl.uniform4iv(variant.valuesLocation, bytes / 16, holder.address);
  }

  private link(captures: boolean, alphaToCoverage: boolean): Variant | null {
    const { driver, code, layout, fuel } = this;
    const { gl, alarmBinding } = driver;
    const stages = code.compute ? [code.compute] : [code.vertex ?? EMPTY_VERTEX_SHADER, code.fragment];
    const name = gl.createProgram();
    const shaders = stages
      .filter((stage) => stage !== null)
      .map((stage) => {
        const shader = gl.createShader(SHADER_TYPES[stage.stage]);
        gl.shaderSource(
          shader,
          1,
          [printShader(code, stage, { layout, fuel, alarmBinding, captures, alphaToCoverage })],
          null,
        );
        gl.compileShader(shader);
        gl.attachShader(name, shader);
        // It lasts while it is attached.
        gl.deleteShader(shader);
        return shader;
      });
    gl.linkProgram(name);
    if (integerFrom((into) => gl.getProgramiv(name, GL.LINK_STATUS, into))) return new Variant(driver, name);
    const logs = [...shaders.map((shader) => logOf(gl.getShaderInfoLog, shader)), logOf(gl.getProgramInfoLog, name)];
    driver.lose(`the driver refused a program: ${logs.join('').trim()}`);
    gl.deleteProgram(name);
    return null;
  }

  destroy(): void {
    if (!this.driver.objects.delete(this)) return;
    const gl = this.driver.enter();
    for (const variant of this.variants) if (variant) gl.deleteProgram(variant.name);
    if (this.uniformBuffer === 0) return;
    deleteName(gl.deleteBuffers, this.uniformBuffer);
    this.driver.epoch++;
  }
}
