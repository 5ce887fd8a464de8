/** Turns lines, clipped triangles and outlined triangles into plain triangles, in each region that they touch. */
import * as GL from '../../../constants.generated';
import type { Channel } from '../../../formats';
import { f32, f32x4, i32, signature, v128 } from '../../../kernel';
import type { F32, FunctionBuilder, I32, ModuleBuilder } from '../../../kernel';
import { DRAW, PRIMITIVE, STATE, SUBPIXELS, Tag, VERTEX } from '../layout/records';
import { CLIP_VERTICES, CLIPPING } from '../layout/scratch';
import { clipper } from '../geometry/clipper';
import { POINTER } from '../layout/pointers';
import type { KernelBuilder, Kernels } from '../runtime';
import { appendStroke, appendTriangle, type Expansion, type Stroke, takeExpansionMemory } from './line';
import { polygonOffset } from './setup';

/** draw, primitive, scratch */
export const EXPANSION_SIGNATURE = signature([POINTER.draw, 'i32', POINTER.scratch]);

export interface FaceKey {
  readonly mode: number;
  /** The depth channel, when lines or points in this mode are offset. */
  readonly offset: Channel | null;
}

export interface ExpansionKey {
  readonly multisample: boolean;
  /** Front, then back; null for lines. */
  readonly faces: readonly [FaceKey, FaceKey] | null;
}

interface Polygon extends Expansion {
  readonly count: I32;
}

const cornerAt = ({ scratch }: Expansion, index: I32 | number): I32 =>
  i32.load(i32.add(scratch, i32.shl(index, 2)), CLIPPING.polygon);
const lineStroke = (key: ExpansionKey): Stroke => (key.multisample ? 'multisampled-line' : 'aliased-line');

function fill(f: FunctionBuilder, polygon: Polygon): void {
  f.for(2, polygon.count, 1, (last) => {
    appendTriangle(
      f,
      polygon,
      [0, i32.sub(last, 1), last].map((index) => cornerAt(polygon, index)),
    );
  });
}

/** The polygon's normal in window space, summed over its fan so that no short edge spoils it. */
function normalOf(f: FunctionBuilder, polygon: Polygon): F32[] {
  const normal = [0, 1, 2].map(() => f.let(f32.const(0)));
  const pointAt = (index: I32): F32[] => {
    const vertex = f.let(cornerAt(polygon, index));
    const inPixels = (field: number): F32 => f.let(f32.mul(f32.convertI32S(i32.load(vertex, field)), 1 / SUBPIXELS));
    return [inPixels(VERTEX.x), inPixels(VERTEX.y), f.let(f32.load(vertex, VERTEX.z))];
  };
  const origin = pointAt(i32.const(0));
  f.for(2, polygon.count, 1, (last) => {
    const [a, b] = [i32.sub(last, 1), last].map((index) =>
      pointAt(index).map((value, axis) => f32.sub(value, origin[axis])),
    );
    for (const [axis, sum] of normal.entries()) {
      const [u, v] = [(axis + 1) % 3, (axis + 2) % 3];
      f.set(sum, f32.add(sum, f32.sub(f32.mul(a[u], b[v]), f32.mul(a[v], b[u]))));
    }
  });
  return normal;
}

function drawFace(
  f: FunctionBuilder,
  module: ModuleBuilder,
  key: ExpansionKey,
  face: FaceKey,
  polygon: Polygon,
  normal: F32[],
  tag: number,
): void {
  if (face.mode === GL.FILL) return fill(f, polygon);
  let depthOffset = f32.const(0);
  if (face.offset) {
    const slope = f32.div(f32.max(f32.abs(normal[0]), f32.abs(normal[1])), f32.max(f32.abs(normal[2]), 2 ** -20));
    const depth = v128.load32Splat(cornerAt(polygon, 0), VERTEX.z);
    depthOffset = f.let(f32x4.extractLane(polygonOffset(f, face.offset, polygon.state, f32x4.splat(slope), depth), 0));
  }
  f.for(0, polygon.count, 1, (index) => {
    const [a, b] = [index, i32.remU(i32.add(index, 1), polygon.count)].map((corner) => cornerAt(polygon, corner));
    const stroke = face.mode === GL.POINT ? 'point' : lineStroke(key);
    appendStroke(f, module, stroke, { ...polygon, tag: i32.const(tag) }, a, b, depthOffset);
  });
}

function outline(
  f: FunctionBuilder,
  module: ModuleBuilder,
  key: ExpansionKey,
  [front, back]: readonly FaceKey[],
  polygon: Polygon,
): void {
  const { state } = polygon;
  const normal = normalOf(f, polygon);
  const positive = f.let(f32.gt(normal[2], 0));
  f.if(i32.eqz(i32.select(positive, i32.load(state, STATE.keepPositive), i32.load(state, STATE.keepNegative))), () =>
    f.return(),
  );
  f.if(
    i32.eq(positive, i32.and(i32.load(state, STATE.frontPositive), 1)),
    () => drawFace(f, module, key, front, polygon, normal, Tag.FRONT),
    () => drawFace(f, module, key, back, polygon, normal, Tag.BACK),
  );
}

export function expansionKernel(kernels: Kernels, key: ExpansionKey): KernelBuilder {
  return (module) =>
    module.function('expand', EXPANSION_SIGNATURE, (f, draw, primitive, scratch) => {
      const state = f.let(i32.load(draw, DRAW.state));
      const count = f.let(i32.const(key.faces ? 3 : 2));
      f.do(v128.store(scratch, CLIPPING.polygon, v128.load(primitive, PRIMITIVE.corners)));
      const provoking = f.let(i32.load(i32.add(primitive, i32.load(state, STATE.provokingOffset)), PRIMITIVE.corners));
      f.if(i32.and(i32.load(primitive, PRIMITIVE.tag), Tag.CLIP), () => {
        const free = takeExpansionMemory(f, scratch, i32.mul(i32.load(state, STATE.vertexBytes), CLIP_VERTICES));
        const unclipped = i32.load(primitive, PRIMITIVE.corners);
        f.set(count, f.call(clipper(kernels), state, unclipped, count, free, scratch)[0]);
        f.if(i32.eqz(count), () => f.return());
        // The clipper has given every corner the flat varyings.
        f.set(provoking, i32.load(scratch, CLIPPING.polygon));
      });

      const polygon = { state, scratch, provoking, count, id: i32.load(primitive, PRIMITIVE.id), tag: i32.const(0) };
      if (!key.faces) {
        const line = { ...polygon, tag: i32.const(Tag.FRONT) };
        appendStroke(f, module, lineStroke(key), line, cornerAt(line, 0), cornerAt(line, 1), f32.const(0));
      } else if (key.faces.every(({ mode }) => mode === GL.FILL)) fill(f, polygon);
      else outline(f, module, key, key.faces, polygon);
    });
}
