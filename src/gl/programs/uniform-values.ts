/** What every `uniform…` and `programUniform…` call does. These run between draws, so they allocate nothing. */
import { LIMITS } from '../../limits';
import { checkIndex, checkList, type GLboolean } from '../arguments';
import type { Context } from '../context';
import { Dirty } from '../dirty';
import { describeValue, invalidOperation, invalidValue } from '../errors';
import type { Linkage, UniformPlace } from './linkage';
import { linkageOf, lookUpProgram } from './objects';
import { BOOLS, columnsOf, FLOATS, IMAGES, INTS, kindOf, rowsOf, SAMPLERS, UINTS } from './uniform-shape';

export function currentLinkage(gl: Context): Linkage {
  const { current, pipeline } = gl.programs;
  const program = current ?? pipeline?.active;
  if (!program) invalidOperation(pipeline ? 'the pipeline has no active program' : 'no program is in use');
  return program.linkage ?? linkageOf(program);
}

export function namedLinkage(gl: Context, program: number): Linkage {
  return linkageOf(lookUpProgram(gl, program));
}

export function placeAt(linkage: Linkage, location: number): UniformPlace {
  const place = typeof location === 'number' ? linkage.places[location] : undefined;
  return place ?? invalidOperation(`${describeValue(location)} is not a uniform location of the program`);
}

function rejectShape({ uniform, shape }: UniformPlace): never {
  const [rows, columns, kind] = [rowsOf(shape), columnsOf(shape), kindOf(shape)];
  const vector = `${rows}${kind === FLOATS ? 'f' : kind === UINTS ? 'ui' : 'i'}`;
  const call = columns === 1 ? vector : `Matrix${columns === rows ? rows : `${columns}x${rows}`}fv`;
  invalidOperation(`the uniform '${uniform.name}' has type ${uniform.type.name}, which uniform${call} sets`);
}

/** Booleans pass, as they do in C. */
function checkValue(value: unknown): void {
  if (typeof value !== 'number' && typeof value !== 'boolean') {
    invalidValue(`a uniform's values must be numbers, and one is ${describeValue(value)}`);
  }
}

function setUnits(
  gl: Context,
  units: Int32Array,
  limit: number,
  start: number,
  values: ArrayLike<number>,
  count: number,
): void {
  for (let i = 0; i < count; i++) checkIndex(Math.trunc(values[i]), limit, 'the unit');
  for (let i = 0; i < count; i++) {
    if (units[start + i] === values[i]) continue;
    units[start + i] = values[i];
    gl.touchShared(Dirty.RESOURCES);
  }
}

/** For the uniforms whose type is not the one that the call names: booleans, samplers and images. */
function setConverted(
  gl: Context,
  linkage: Linkage,
  place: UniformPlace,
  shape: number,
  values: ArrayLike<number>,
  count: number,
): void {
  const kind = kindOf(place.shape);
  if (kind === BOOLS && shape - kindOf(shape) === rowsOf(place.shape)) {
    const { uniforms } = linkage;
    for (let i = 0; i < count; i++) {
      uniforms.words[place.start + i] =
        (kindOf(shape) === FLOATS ? Math.fround(values[i]) : values[i] | 0) === 0 ? 0 : 1;
    }
    uniforms.version++;
  } else if (kind === SAMPLERS && shape === INTS + 1) {
    setUnits(gl, linkage.samplerUnits, LIMITS.textureUnits, place.start, values, count);
  } else if (kind === IMAGES && shape === INTS + 1) {
    setUnits(gl, linkage.imageUnits, LIMITS.imageUnits, place.start, values, count);
  } else rejectShape(place);
}

const scalars = new Float64Array(4);

export function setValue(
  gl: Context,
  linkage: Linkage,
  location: number,
  shape: number,
  x: number,
  y: number,
  z: number,
  w: number,
): void {
  if (location === -1) return;
  const place = placeAt(linkage, location);
  checkValue(x);
  checkValue(y);
  checkValue(z);
  checkValue(w);
  const count = rowsOf(shape);
  if (place.shape !== shape) {
    scalars[0] = x;
    scalars[1] = y;
    scalars[2] = z;
    scalars[3] = w;
    return setConverted(gl, linkage, place, shape, scalars, count);
  }
  const { uniforms } = linkage;
  const { start } = place;
  const words = kindOf(shape) === FLOATS ? uniforms.floats : uniforms.words;
  words[start] = x;
  if (count > 1) words[start + 1] = y;
  if (count > 2) words[start + 2] = z;
  if (count > 3) words[start + 3] = w;
  uniforms.version++;
}

/** How many of the values have somewhere to go. Those past the end of an array are ignored. */
function countToSet(gl: Context, place: UniformPlace, shape: number, values: ArrayLike<number>): number {
  checkList(values, 'the value');
  const { length } = values;
  const size = rowsOf(shape) * columnsOf(shape);
  if (length !== size) {
    if (length % size !== 0 || (length === 0 && gl.api.es)) {
      invalidValue(`the value has ${length} numbers, and each element of the uniform needs ${size}`);
    }
    if (length > size && !place.uniform.isArray) {
      invalidOperation(`the value has ${length / size} elements, but the uniform '${place.uniform.name}' is no array`);
    }
  }
  const count = Math.min(length, place.elements * size);
  // A typed array's elements are all of one type.
  const checked = Array.isArray(values) ? count : Math.min(count, 1);
  for (let i = 0; i < checked; i++) checkValue(values[i]);
  return count;
}

export function setValues(
  gl: Context,
  linkage: Linkage,
  location: number,
  shape: number,
  values: ArrayLike<number>,
): void {
  if (location === -1) return;
  const place = placeAt(linkage, location);
  const count = countToSet(gl, place, shape, values);
  if (place.shape !== shape) return setConverted(gl, linkage, place, shape, values, count);
  const { uniforms } = linkage;
  const { floats, words } = uniforms;
  const { start } = place;
  if (kindOf(shape) === FLOATS) for (let i = 0; i < count; i++) floats[start + i] = values[i];
  else for (let i = 0; i < count; i++) words[start + i] = values[i];
  uniforms.version++;
}

export function setMatrices(
  gl: Context,
  linkage: Linkage,
  location: number,
  shape: number,
  transpose: GLboolean,
  values: ArrayLike<number>,
): void {
  if (!transpose) return setValues(gl, linkage, location, shape, values);
  if (gl.api.name === 'webgl1') invalidValue('transpose must be false in WebGL 1');
  if (location === -1) return;
  const place = placeAt(linkage, location);
  const count = countToSet(gl, place, shape, values);
  if (place.shape !== shape) rejectShape(place);
  const { uniforms } = linkage;
  const rows = rowsOf(shape);
  const columns = columnsOf(shape);
  for (let first = 0, from = 0; from < count; first = from) {
    for (let row = 0; row < rows; row++) {
      for (let column = 0; column < columns; column++) {
        uniforms.floats[place.start + first + column * rows + row] = values[from++];
      }
    }
  }
  uniforms.version++;
}

export function valuesAt(linkage: Linkage, { shape, start }: UniformPlace): number[] | boolean[] {
  const kind = kindOf(shape);
  if (kind === SAMPLERS) return [linkage.samplerUnits[start]];
  if (kind === IMAGES) return [linkage.imageUnits[start]];
  const { floats, words } = linkage.uniforms;
  const values = [...(kind === FLOATS ? floats : words).subarray(start, start + rowsOf(shape) * columnsOf(shape))];
  if (kind === BOOLS) return values.map((value) => value !== 0);
  return kind === UINTS ? values.map((value) => value >>> 0) : values;
}
