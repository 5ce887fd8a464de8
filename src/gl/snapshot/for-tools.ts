/** What a tool that stands between a context and its device needs of the layers below. */
import type { Device } from '../../device/device';
import type { Output, Shader, Value } from '../../glsl/ir/ir';
import { optimise } from '../../glsl/ir/optimise';
import { rebuild } from '../../glsl/ir/rebuild';
import { shaderTraits } from '../../glsl/ir/traits';
import type { ProgramCode } from '../../glsl/program-code';
import type { Context } from '../context';
import { openDevice } from '../open-device';

export type { Device } from '../../device/device';
export type { DeviceBuffer, DeviceProgram, DeviceTexture } from '../../device/resources';
export type {
  Blit,
  Clear,
  DrawCall,
  DrawState,
  Rectangle,
  RenderTarget,
  SamplerState,
  StencilFace,
  Surface,
  VertexAttribute,
} from '../../device/state';
export type { VariableResource } from '../../glsl/link/reflection';
export type { ProgramCode } from '../../glsl/program-code';

/** It shares the context's buffers and textures, but the context's queries do not count its draws. */
export const openSideDevice = (gl: Context): Device => openDevice(gl.options, gl.device);

const constant = (value: number): Value => ({
  kind: 'constant',
  id: -1 - value,
  type: 'float',
  bits: new Int32Array(Float32Array.of(value).buffer)[0],
});

const FOUR = [0, 1, 2, 3];
const WHITE = FOUR.map((index): Output => ({ name: 'colour', index, value: constant(1) }));

const withOutputs = (shader: Shader, outputs: Output[]): Shader => optimise(rebuild({ ...shader, outputs }));

export const writesPosition = ({ vertex }: ProgramCode): boolean =>
  vertex!.outputs.some(({ name, value }) => name === 'position' && (value.kind !== 'constant' || value.bits !== 0));

/**
 * Code that paints white wherever the program's primitives lie, and that captures `gl_Position`. Null if the vertex
 * shader writes memory, since it must then run only once.
 */
export function shapeCode(code: ProgramCode): ProgramCode | null {
  const vertex = code.vertex!;
  if (shaderTraits(vertex).sideEffects) return null;
  const placing = vertex.outputs.filter(({ name }) => name !== 'varying' && name !== 'feedback');
  const captured = FOUR.map((index): Output => {
    const written = placing.find((output) => output.name === 'position' && output.index === index);
    return { name: 'feedback', index, value: written?.value ?? constant(0) };
  });
  return {
    ...code,
    vertex: withOutputs(vertex, [...placing, ...captured]),
    fragment: withOutputs({ stage: 'fragment', body: [], outputs: [] }, WHITE),
    varyings: [],
    colours: ['float'],
    feedback: { strides: [16], captures: FOUR.map((index) => ({ buffer: 0, offset: 4 * index })) },
    buffers: code.buffers.map((slot) => ({ ...slot, written: false })),
    images: code.images.map((slot) => ({ ...slot, written: false })),
    earlyFragmentTests: false,
    perSample: false,
  };
}

/**
 * Code that paints white, and that discards and sets depth as the program does. Null if the fragment shader does
 * neither, or if it writes memory.
 */
export function survivorCode(code: ProgramCode): ProgramCode | null {
  const { fragment } = code;
  if (!fragment) return null;
  const { sideEffects, discards } = shaderTraits(fragment);
  const deciding = fragment.outputs.filter(({ name }) => name === 'depth' || name === 'sampleMask');
  if (sideEffects || (!discards && deciding.length === 0)) return null;
  return { ...code, fragment: withOutputs(fragment, [...deciding, ...WHITE]), colours: ['float'] };
}
