// WebGL points over SVG bars, in a chart that takes its size from its container.
import Plotly from 'plotly.js-dist-min';
import { addElement, seeds, SIDE } from './parts/page.js';

export async function draw() {
  const points = seeds(300);
  const [x, y, color] = ['x', 'y', 'radius'].map((name) => points.map((point) => point[name]));
  const data = [
    { type: 'bar', x: [-0.5, 0, 0.5], y: [1.1, -1.1, 0.6], marker: { color: '#ccd' } },
    { type: 'scattergl', mode: 'markers', x, y, marker: { color, size: 6, colorscale: 'Portland' } },
  ];
  const axis = { range: [-1.2, 1.2], dtick: 1 };
  const layout = { showlegend: false, margin: { l: 40, r: 8, t: 8, b: 40 }, xaxis: axis, yaxis: { ...axis } };
  const chart = await Plotly.newPlot(addElement('div'), data, layout);
  return Plotly.toImage(chart, { format: 'png', width: SIDE, height: SIDE });
}
