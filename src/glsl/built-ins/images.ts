/** The image functions. */
import { irType } from '../emitter';
import type { ImageAccess } from '../ir/ir';
import { IMAGES, NEVER, since } from '../language';
import type { Opaque } from '../lower/resources';
import { imageType, type ImageType, numericType, TEXTURE_SHAPES, type Type, VOID } from '../types';
import { ATOMIC_OPERATORS } from './invocations';
import { type Conditions, type Overload, UNCONDITIONAL } from './overloads';
import { SHAPES } from './textures';

function overload(
  name: string,
  image: ImageType,
  mode: ImageAccess['mode'],
  result: Type,
  data: Type[],
  conditions: Partial<Conditions>,
): Overload {
  const operands = mode === 'size' ? [] : [numericType('int', SHAPES[image.shape].coordinates), ...data];
  return {
    ...UNCONDITIONAL,
    purity: 'writes',
    ...conditions,
    name,
    result,
    parameters: [
      { type: image, direction: 'place', role: mode === 'size' ? undefined : 'image' },
      ...operands.map((type) => ({ type, direction: 'in' }) as const),
    ],
    // GLSL's CompSwap takes the expected value first, and the IR's takes it last.
    emit: ({ emitter, places }, _, coordinates = [], ...values) => {
      const fields = { mode, image: (places[0] as Opaque).slot, coordinates, data: values.toReversed().flat() };
      return emitter.builder.image(
        fields,
        result.kind === 'numeric' ? irType(result.scalar) : 'int',
        result.components,
      );
    },
  };
}

function overloadFor(name: string, image: ImageType): Overload[] {
  const { numberClass } = image;
  const texel = numericType(numberClass, 4);
  if (name === 'imageLoad') return [overload(name, image, 'load', texel, [], { since: IMAGES, purity: 'reads' })];
  if (name === 'imageStore') return [overload(name, image, 'store', VOID, [texel], { since: IMAGES })];
  if (name === 'imageSize') {
    const size = numericType('int', SHAPES[image.shape].size);
    return [
      overload(name, image, 'size', size, [], { since: since(430, 310, 'ARB_shader_image_size'), purity: 'reads' }),
    ];
  }
  const ending = name.slice('imageAtomic'.length);
  if (!Object.hasOwn(ATOMIC_OPERATORS, ending) || (numberClass === 'float' && ending !== 'Exchange')) return [];
  const word = numericType(numberClass);
  const from =
    numberClass === 'float'
      ? since(450, NEVER, 'ARB_ES3_1_compatibility', 'OES_shader_image_atomic')
      : since(420, NEVER, 'ARB_shader_image_load_store', 'OES_shader_image_atomic');
  const operator = ATOMIC_OPERATORS[ending][numberClass === 'int' ? 0 : 1];
  return [overload(name, image, operator, word, ending === 'CompSwap' ? [word, word] : [word], { since: from })];
}

/** Empty if the name is not that of an image function. */
export function imageOverloads(name: string): Overload[] {
  if (!/^image(Load$|Store$|Size$|Atomic)/.test(name)) return [];
  return TEXTURE_SHAPES.filter((shape) => shape !== '2d-multisample').flatMap((shape) =>
    (['float', 'int', 'uint'] as const).flatMap((numberClass) => overloadFor(name, imageType(shape, numberClass))),
  );
}
