/** The parts of the compatibility profile that anygl does not have. Each call fails, and names its part. */
import type { Context } from '../context';
import { invalidOperation } from '../errors';

function leftOut(part: string): (gl: Context, ...args: unknown[]) => never {
  return () => invalidOperation(`anygl leaves out ${part}`);
}

/** Always fails: anygl leaves this out. */
const pixelRectangles = leftOut('raster positions, bitmaps and drawing or copying pixels: draw a textured quad');
/** Always fails: anygl leaves this out. */
const evaluators = leftOut('evaluators');
/** Always fails: anygl leaves this out. */
const selection = leftOut('selection and feedback modes: use a query or transform feedback');
/** Always fails: anygl leaves this out. */
const accumulation = leftOut('the accumulation buffer: blend into a float framebuffer');
/** Always fails: anygl leaves this out. */
const stipple = leftOut('stipple and edge flags');
/** Always fails: anygl leaves this out. */
const colourIndex = leftOut('colour index mode');
/** Always fails: anygl leaves this out. */
const clientShortcuts = leftOut('this shortcut: set each pointer and client state itself');

export {
  pixelRectangles as rasterPos2f,
  pixelRectangles as rasterPos2i,
  pixelRectangles as rasterPos3f,
  pixelRectangles as rasterPos3fv,
  pixelRectangles as windowPos2f,
  pixelRectangles as windowPos2i,
  pixelRectangles as bitmap,
  pixelRectangles as drawPixels,
  pixelRectangles as copyPixels,
  pixelRectangles as pixelZoom,
  pixelRectangles as pixelTransferf,
  pixelRectangles as pixelTransferi,
  pixelRectangles as pixelMapfv,
  evaluators as map1f,
  evaluators as map1d,
  evaluators as map2f,
  evaluators as map2d,
  evaluators as mapGrid1f,
  evaluators as mapGrid2f,
  evaluators as evalCoord1f,
  evaluators as evalCoord2f,
  evaluators as evalMesh1,
  evaluators as evalMesh2,
  selection as renderMode,
  selection as selectBuffer,
  selection as feedbackBuffer,
  selection as initNames,
  selection as loadName,
  selection as pushName,
  selection as popName,
  selection as passThrough,
  accumulation as accum,
  accumulation as clearAccum,
  stipple as lineStipple,
  stipple as polygonStipple,
  stipple as edgeFlag,
  stipple as edgeFlagPointer,
  colourIndex as indexf,
  colourIndex as indexi,
  colourIndex as indexMask,
  colourIndex as indexPointer,
  colourIndex as clearIndex,
  clientShortcuts as interleavedArrays,
  clientShortcuts as pushClientAttrib,
  clientShortcuts as popClientAttrib,
};
