// Vector tiles of made-up towns, and the glyphs of their labels.
import TinySDF from '@mapbox/tiny-sdf';
import { GeoJSONVT } from '@maplibre/geojson-vt';
import { fromGeojsonVt } from '@maplibre/vt-pbf';
import { createCanvas, GlobalFonts } from '@napi-rs/canvas';
import { PbfWriter } from 'pbf';
import { TILE_DEGREES, TOWN_COUNT, TOWN_ZOOM, townCentre } from '../scenes/parts/towns.js';

/** Along a side of a town, which is two tiles wide. */
const BLOCKS = 24;
const NAMES = ['Mill', 'Quay', 'Abbey', 'Forge', 'Market', 'Orchard'];

const range = (length: number): number[] => Array.from({ length }, (_, index) => index);

/** Each layer's features. Streets are a grid that waves. */
function featuresOf(town: number): Record<string, object[]> {
  const place = (u: number, v: number): number[] =>
    [u + 0.5 * Math.sin(v / 3 + town), v + 0.5 * Math.sin(u / 4 - town)].map(
      (blocks, axis) => townCentre(town)[axis] + ((2 * blocks) / BLOCKS - 1) * TILE_DEGREES,
    );
  const feature = (type: string, coordinates: unknown, properties = {}) => ({
    type: 'Feature',
    geometry: { type, coordinates },
    properties,
  });
  const square = (u: number, v: number, side: number, properties?: object) =>
    feature('Polygon', [[0, 1, 3, 2, 0].map((at) => place(u + (at & 1) * side, v + (at >> 1) * side))], properties);
  const blocks = range(BLOCKS ** 2).map((at) => ({ at, u: at % BLOCKS, v: Math.floor(at / BLOCKS) }));
  const every = (step: number) => blocks.filter(({ at }) => (at + town) % step === 0);
  const parks = new Set(every(11));
  const steps = range(4 * BLOCKS + 1).map((step) => step / 4);
  return {
    parks: [...parks].map(({ u, v }) => square(u, v, 1)),
    houses: blocks
      .filter((block) => !parks.has(block))
      .flatMap(({ at, u, v }) =>
        range(4).map((i) =>
          square(u + 0.13 + 0.4 * (i & 1), v + 0.13 + 0.4 * (i >> 1), 0.32, { age: ((at + i) % 7) / 6 }),
        ),
      ),
    roads: range(BLOCKS).flatMap((line) =>
      [steps.map((step) => place(line, step)), steps.map((step) => place(step, line))].map((points) =>
        feature('LineString', points, { rank: line % 5 }),
      ),
    ),
    stops: every(13).map(({ u, v }) => feature('Point', place(u, v))),
    places: every(7).map(({ at, u, v }) =>
      feature('Point', place(u + 0.5, v + 0.5), { name: `${NAMES[at % NAMES.length]} ${at}` }),
    ),
  };
}

/** By file name. */
export function* tiles(): Generator<[string, Uint8Array]> {
  const middle = 2 ** (TOWN_ZOOM - 1);
  for (const town of range(TOWN_COUNT)) {
    const layers = Object.entries(featuresOf(town)).map(([name, features]) => ({
      name,
      index: new GeoJSONVT({ type: 'FeatureCollection', features }, { maxZoom: TOWN_ZOOM }),
    }));
    for (const corner of range(4)) {
      const [x, y] = [middle + 2 * town + (corner & 1), middle - (corner >> 1)];
      const tile = Object.fromEntries(layers.map(({ name, index }) => [name, index.getTile(TOWN_ZOOM, x, y)]));
      yield [`${TOWN_ZOOM}-${x}-${y}.pbf`, fromGeojsonVt(tile, { version: 2 })];
    }
  }
}

/** The printable ASCII characters as distance fields, in the protocol buffer that map styles use. */
export function glyphs(fontFile: string, family: string): Uint8Array {
  GlobalFonts.registerFromPath(fontFile, family);
  class Fields extends TinySDF {
    _createCanvas(side: number) {
      return createCanvas(side, side);
    }
  }
  const fields = new Fields({ fontFamily: `"${family}"` });
  const file = new PbfWriter();
  const writeGlyph = (code: number): void => {
    const glyph = fields.draw(String.fromCharCode(code));
    file.writeVarintField(1, code);
    file.writeBytesField(2, glyph.data);
    file.writeVarintField(3, glyph.glyphWidth);
    file.writeVarintField(4, glyph.glyphHeight);
    file.writeSVarintField(5, glyph.glyphLeft);
    // The format measures from a line above the letters, not from the baseline.
    file.writeSVarintField(6, glyph.glyphTop - 27);
    file.writeVarintField(7, Math.round(glyph.glyphAdvance));
  };
  const writeStack = (): void => {
    file.writeStringField(1, family);
    file.writeStringField(2, '0-255');
    for (let code = 32; code < 127; code++) file.writeMessage(3, writeGlyph, code);
  };
  file.writeMessage(1, writeStack);
  return file.finish();
}
