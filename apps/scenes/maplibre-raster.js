// Raster and elevation tiles, whose bitmaps pass between threads, under a heat map and towers, in a tilted view.
import { Map, setWorkerUrl } from 'maplibre-gl';
import { addElement, madeFile, packageFile, seeds } from './parts/page.js';

const feature = (type, coordinates, properties) => ({ type: 'Feature', geometry: { type, coordinates }, properties });
const source = (features, more) => ({ type: 'geojson', data: { type: 'FeatureCollection', features }, ...more });

export async function draw() {
  setWorkerUrl(packageFile('maplibre-gl/dist/maplibre-gl-worker.mjs'));
  const hexagon = (x, y) => [0, 1, 2, 3, 4, 5, 0].map((i) => [x + Math.cos(i * 1.047), y + Math.sin(i * 1.047)]);
  const towers = seeds(7).map(({ x, y, index }) => feature('Polygon', [hexagon(6 * x, 6 * y)], { index }));
  const sources = {
    ground: { type: 'raster', tiles: [madeFile('cloth.jpg?tile={z}-{x}-{y}')], tileSize: 512 },
    hills: {
      type: 'raster-dem',
      tiles: [madeFile('hills.png?tile={z}-{x}-{y}')],
      tileSize: 256,
      encoding: 'terrarium',
    },
    crowd: source(seeds(60).map(({ x, y }) => feature('Point', [4 * x - 6, 4 * y + 9]))),
    towers: source(towers),
  };
  const tall = { 'fill-extrusion-color': '#eee', 'fill-extrusion-height': ['*', ['+', ['get', 'index'], 1], 60_000] };
  const layers = [
    { id: 'ground', source: 'ground', type: 'raster', paint: { 'raster-fade-duration': 0 } },
    { id: 'hills', source: 'hills', type: 'hillshade' },
    { id: 'crowd', source: 'crowd', type: 'heatmap', paint: { 'heatmap-radius': 14, 'heatmap-weight': 0.4 } },
    { id: 'towers', source: 'towers', type: 'fill-extrusion', paint: tall },
  ];
  const map = new Map({
    container: addElement('div'),
    style: { version: 8, sources, layers },
    zoom: 2.6,
    pitch: 40,
    bearing: 15,
    canvasContextAttributes: { preserveDrawingBuffer: true },
  });
  map.on('error', ({ error }) => reportError(error));
  await map.once('idle');
  return map.getCanvas().toDataURL();
}
