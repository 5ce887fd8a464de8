/** The image functions. */
import { storedShape } from '../../formats/shape';
import { LIMITS } from '../../limits';
import { irType } from '../emitter';
import type { ImageAccess } from '../ir/ir';
import { IMAGES, NEVER, since } from '../language';
import type { Opaque } from '../lower/resources';
import { allImageTypes, type ImageType, INT, numericType, type Type, VOID } from '../types';
import { ATOMIC_OPERATORS } from './invocations';
import { type Conditions, type Overload, UNCONDITIONAL } from './overloads';

function overload(
  name: string,
  image: ImageType,
  mode: ImageAccess['mode'],
  result: Type,
  data: Type[],
  conditions: Partial<Conditions>,
): Overload {
  const { shape } = image;
  // A cube map array's layers and faces share one coordinate.
  const position = [numericType('int', Math.min(shape.coordinates, 3)), ...(shape.multisampled ? [INT] : [])];
  const operands = mode === 'size' ? [] : [...position, ...data];
  const lacksHeight = storedShape(shape) !== shape;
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
    emit: ({ emitter: { builder }, places }, _, ...args) => {
      const given = args.slice(0, position.length).flat();
      const coordinates = lacksHeight && mode !== 'size' ? given.toSpliced(1, 0, builder.int(0)) : given;
      // GLSL's CompSwap takes the expected value first, and the IR's takes it last.
      const values = args.slice(position.length).toReversed().flat();
      const fields = { mode, image: (places[0] as Opaque).slot, coordinates, data: values };
      const type = result.kind === 'numeric' ? irType(result.scalar) : 'int';
      if (lacksHeight && mode === 'size') return builder.image(fields, type, result.components + 1).toSpliced(1, 1);
      return builder.image(fields, type, result.components);
    },
  };
}

function overloadFor(name: string, image: ImageType): Overload[] {
  const { numberClass } = image;
  const texel = numericType(numberClass, 4);
  if (name === 'imageLoad') return [overload(name, image, 'load', texel, [], { since: IMAGES, purity: 'reads' })];
  if (name === 'imageStore') return [overload(name, image, 'store', VOID, [texel], { since: IMAGES })];
  if (name === 'imageSize') {
    const size = numericType('int', image.shape.sizes);
    return [
      overload(name, image, 'size', size, [], { since: since(430, 310, 'ARB_shader_image_size'), purity: 'reads' }),
    ];
  }
  if (name === 'imageSamples') {
    const from = since(450, NEVER, 'ARB_shader_texture_image_samples');
    const query = overload(name, image, 'size', INT, [], { since: from, purity: 'reads' });
    // Every multisampled image has the same number of samples.
    return image.shape.multisampled ? [{ ...query, emit: ({ emitter }) => [emitter.builder.int(LIMITS.samples)] }] : [];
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
  if (!/^image(Load$|Store$|Size$|Samples$|Atomic)/.test(name)) return [];
  return allImageTypes().flatMap((image) => overloadFor(name, image));
}
