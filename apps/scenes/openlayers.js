// WebGL tiles with a colour expression, WebGL vectors built in a worker, and a layer on a 2D canvas.
import Feature from 'ol/Feature.js';
import { LineString, Point, Polygon } from 'ol/geom.js';
import VectorLayer from 'ol/layer/Vector.js';
import WebGLTileLayer from 'ol/layer/WebGLTile.js';
import WebGLVectorLayer from 'ol/layer/WebGLVector.js';
import Map from 'ol/Map.js';
import ImageTileSource from 'ol/source/ImageTile.js';
import VectorSource from 'ol/source/Vector.js';
import View from 'ol/View.js';
import { addElement, flatten, madeFile, seeds } from './parts/page.js';

const sourceOf = (shapes) => new VectorSource({ features: shapes.map((shape) => new Feature(shape)) });

export async function draw() {
  const places = seeds(24).map(({ x, y }) => [8e6 * x, 8e6 * y]);
  const tiles = new ImageTileSource({ url: madeFile('hills.png?tile={z}-{x}-{y}'), transition: 0 });
  const color = ['interpolate', ['linear'], ['band', 1], 0.3, '#2b5f8a', 0.5, '#cfe3b0', 0.7, '#8a5a2b'];
  const layers = [
    new WebGLTileLayer({ source: tiles, style: { color } }),
    new WebGLVectorLayer({
      source: sourceOf([
        new Polygon([[16, 21, 18, 23, 16].map((i) => places[i])]),
        ...places.map((at) => new Point(at)),
      ]),
      style: { 'fill-color': [255, 255, 255, 0.5], 'circle-radius': 6, 'circle-fill-color': 'crimson' },
    }),
    new VectorLayer({
      source: sourceOf([new LineString(places.slice(0, 6))]),
      style: { 'stroke-color': 'black', 'stroke-width': 3, 'stroke-line-dash': [8, 6] },
    }),
  ];
  const target = addElement('div');
  const map = new Map({ target, layers, view: new View({ center: [0, 0], zoom: 1 }) });
  return new Promise((resolve) => map.once('rendercomplete', () => resolve(flatten(target))));
}
