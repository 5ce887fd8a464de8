// Vector tiles and glyphs from files. Each picture is of another town, so it loads tiles of its own.
import { Map, setWorkerUrl } from 'maplibre-gl';
import { addElement, madeFile, packageFile } from './parts/page.js';
import { TOWN_ZOOM, townCentre } from './parts/towns.js';

const layer = (name, type, paint, more) => ({ id: name, source: 'towns', 'source-layer': name, type, paint, ...more });

const style = () => ({
  version: 8,
  glyphs: madeFile('glyphs/{fontstack}/{range}.pbf'),
  transition: { duration: 0 },
  sources: { towns: { type: 'vector', tiles: [madeFile('tiles/{z}-{x}-{y}.pbf')], maxzoom: TOWN_ZOOM } },
  layers: [
    { id: 'land', type: 'background', paint: { 'background-color': '#f1ede2' } },
    layer('parks', 'fill', { 'fill-color': '#9fd08f', 'fill-opacity': 0.8 }),
    layer('houses', 'fill', { 'fill-color': ['interpolate', ['linear'], ['get', 'age'], 0, '#d9c3ad', 1, '#b08f86'] }),
    layer('roads', 'line', { 'line-color': ['match', ['get', 'rank'], 0, '#f2a33c', 'white'], 'line-width': 3 }),
    layer('stops', 'circle', { 'circle-color': '#2a6fdb', 'circle-radius': 4, 'circle-stroke-width': 1 }),
    layer(
      'places',
      'symbol',
      { 'text-color': '#223', 'text-halo-color': 'white', 'text-halo-width': 1.5 },
      { layout: { 'text-field': ['get', 'name'], 'text-font': ['Scene Sans'], 'text-size': 15 } },
    ),
  ],
});

let map;

export async function draw(turn) {
  const view = { center: townCentre(turn), zoom: TOWN_ZOOM };
  if (map) map.jumpTo(view);
  else {
    setWorkerUrl(packageFile('maplibre-gl/dist/maplibre-gl-worker.mjs'));
    const still = { interactive: false, attributionControl: false, fadeDuration: 0 };
    const canvasContextAttributes = { preserveDrawingBuffer: true };
    map = new Map({ container: addElement('div', 512), style: style(), canvasContextAttributes, ...still, ...view });
    map.on('error', ({ error }) => reportError(error));
  }
  await map.once('idle');
  return map.getCanvas().toDataURL();
}
