// A bitmap, columns summed from points, arcs and a label, in a canvas that deck.gl makes and sizes itself.
import { HexagonLayer } from '@deck.gl/aggregation-layers';
import { Deck } from '@deck.gl/core';
import { ArcLayer, BitmapLayer, TextLayer } from '@deck.gl/layers';
import { addElement, loadFont, madeFile, seeds } from './parts/page.js';

export async function draw() {
  const place = ({ x, y, radius }) => [x * radius * 0.2, y * radius * 0.2];
  const layers = [
    new BitmapLayer({ image: madeFile('cloth.jpg'), bounds: [-0.3, -0.3, 0.3, 0.3] }),
    new HexagonLayer({ data: seeds(500), getPosition: place, radius: 4000, extruded: true, elevationScale: 12 }),
    new ArcLayer({
      data: seeds(4),
      getSourcePosition: [-0.25, -0.25],
      getTargetPosition: ({ index }) => [0.25, index / 8 - 0.25],
      getSourceColor: [0, 200, 255],
      getTargetColor: [255, 255, 255],
      getWidth: 3,
    }),
    new TextLayer({
      data: [{ text: 'Harbour', position: [0, 0] }],
      fontFamily: `"${await loadFont()}"`,
      getPixelOffset: [0, -105],
      getSize: 24,
      parameters: { depthCompare: 'always' },
    }),
  ];
  return new Promise((resolve, onError) => {
    const deck = new Deck({
      parent: addElement('div'),
      initialViewState: { longitude: 0, latitude: 0, zoom: 7.8, pitch: 45 },
      layers,
      onError,
      onAfterRender: () => layers.every((layer) => layer.isLoaded) && resolve(deck.getCanvas().toDataURL()),
    });
  });
}
