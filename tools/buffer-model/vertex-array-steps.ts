import * as GL from '../../src/constants.generated';
import type { Step } from './buffer-steps';
import { ATTRIBUTE_PARAMETERS, ATTRIBUTE_TYPES, type Choices, INTEGER_TYPES } from './choices';
import { type Model, NONE } from './model';

const index = (choices: Choices) => choices.mostly(choices.pick([0, 1, 2, 3, 15]), 1000);
const stride = (choices: Choices) => choices.mostly(choices.pick([0, 4, 12, 13, 2048]), -4, 4096);
const offset = (choices: Choices) => choices.mostly(choices.pick([0, 4, 7, 1000]), -4);
const buffer = ({ choices, buffers }: Model) => (choices.chance(0.15) ? NONE : buffers.pick());

/** With no buffer, the compatibility profile would take a number for an address, which has no meaning here. */
function pointer({ pair: { mesa, profile }, choices }: Model): number {
  const isAddress =
    profile !== 'core' && !mesa.getParameter(GL.ARRAY_BUFFER_BINDING) && !mesa.getParameter(GL.VERTEX_ARRAY_BINDING);
  return isAddress ? 0 : choices.pick([0, 4, 7]);
}

function format(choices: Choices, integer: boolean): unknown[] {
  const size = choices.mostly(choices.pick([1, 2, 3, 3, 4, 4, 4, integer ? 1 : GL.BGRA]), 0, 5, GL.BGRA);
  if (integer) return [size, choices.mostly(choices.pick(INTEGER_TYPES), GL.FLOAT, GL.INT_2_10_10_10_REV)];
  return [size, choices.enumFrom(ATTRIBUTE_TYPES), choices.chance(0.6)];
}

/** Makes the bound form of a call, or the named one. */
function either({ pair, choices, arrays }: Model, bound: string, named: string, ...args: unknown[]): void {
  if (choices.chance(0.5)) pair.call(bound, ...args);
  else pair.call(named, arrays.pick(), ...args);
}

function bindVertexBuffers({ pair, choices, arrays }: Model, plural: string, first: number, ...args: unknown[]): void {
  const [call, ...array] = choices.chance(0.5) ? ['bindVertexBuffer'] : ['vertexArrayVertexBuffer', arrays.pick()];
  // Mesa keeps a deleted buffer in place of a new one of the same name.
  if (pair.anygl.inspect().buffers.some(({ deleted }) => deleted))
    pair.call(`${call}s`, ...array, first, plural ? 2 : 1);
  pair.call(call + plural, ...array, first, ...args);
}

function change(model: Model): void {
  const { pair, choices, arrays } = model;
  const integer = choices.chance(0.3);
  const I = integer ? 'I' : '';
  const at = index(choices);
  const relativeOffset = choices.mostly(choices.pick([0, 3, 2047]), 100_000);
  const names = choices.chance(0.15) ? 2 : [buffer(model), buffer(model)];
  const twice = (make: typeof offset) => [make(choices), make(choices)];
  choices.pick([
    () => {
      if (pair.call(`vertexAttrib${I}Pointer`, at, ...format(choices, integer), stride(choices), pointer(model)))
        return;
      // Mesa applies a call that it has rejected for its stride or its pointer.
      pair.call('vertexAttribPointer', at, 4, GL.FLOAT, false, 0, 0);
    },
    () =>
      either(
        model,
        `vertexAttrib${I}Format`,
        `vertexArrayAttrib${I}Format`,
        at,
        ...format(choices, integer),
        relativeOffset,
      ),
    () => either(model, 'enableVertexAttribArray', 'enableVertexArrayAttrib', at),
    () => either(model, 'disableVertexAttribArray', 'disableVertexArrayAttrib', at),
    () => either(model, 'vertexAttribBinding', 'vertexArrayAttribBinding', at, index(choices)),
    () => either(model, 'vertexBindingDivisor', 'vertexArrayBindingDivisor', at, choices.below(3)),
    () => bindVertexBuffers(model, '', at, buffer(model), offset(choices), stride(choices)),
    () =>
      bindVertexBuffers(model, 's', choices.index(3), names, ...(names === 2 ? [] : [twice(offset), twice(stride)])),
    () => pair.call('vertexAttribDivisor', at, choices.below(3)),
    () => pair.call('vertexArrayElementBuffer', arrays.pick(), buffer(model)),
    () => pair.call('vertexAttrib3f', choices.mostly(1 + choices.below(3), 1000), choices.below(9), 0.5, -2),
  ])();
}

function ask({ pair, choices, arrays }: Model): void {
  const at = index(choices);
  const bindingParameters = [GL.VERTEX_BINDING_OFFSET, GL.VERTEX_BINDING_STRIDE, GL.VERTEX_BINDING_DIVISOR];
  const attributeParameters = [...ATTRIBUTE_PARAMETERS, GL.VERTEX_ATTRIB_BINDING, GL.CURRENT_VERTEX_ATTRIB];
  choices.pick([
    () => pair.ask('getVertexAttrib', at, choices.enumFrom(attributeParameters)),
    () => pair.ask('getVertexArrayIndexedParameter', arrays.pick(), at, choices.enumFrom(ATTRIBUTE_PARAMETERS)),
    () => pair.ask('getIndexedParameter', choices.pick(bindingParameters), at),
    () => pair.ask('getVertexAttribOffset', at, GL.VERTEX_ATTRIB_ARRAY_POINTER),
    () => pair.ask('isVertexArray', arrays.pick()),
    () => pair.askName('getVertexAttrib', at, GL.VERTEX_ATTRIB_ARRAY_BUFFER_BINDING),
    () => pair.askName('getIndexedParameter', GL.VERTEX_BINDING_BUFFER, at),
    () => pair.askName('getVertexArrayParameter', arrays.pick(), GL.ELEMENT_ARRAY_BUFFER_BINDING),
    () => pair.askName('getParameter', GL.VERTEX_ARRAY_BINDING),
  ])();
}

export const VERTEX_ARRAY_STEPS: Step[] = [
  [0.7, ({ arrays }) => arrays.make()],
  [0.2, ({ arrays }) => arrays.remove()],
  [4, ({ pair, arrays }) => pair.call('bindVertexArray', arrays.pick())],
  [2, (model) => model.pair.call('bindBuffer', GL.ARRAY_BUFFER, buffer(model))],
  [18, change],
  [18, ask],
];
