// A surface under a title. Each picture has other data.
import Plotly from 'plotly.js-dist-min';

const range = (length) => Array.from({ length }, (_, index) => index);

export function draw(turn) {
  const height = (x, y) => Math.cos(Math.hypot(x - 24, y - 30) / 4 + turn) * Math.exp(-x / 50);
  const z = range(60).map((y) => range(60).map((x) => height(x, y)));
  // Labels in the scene would be text that lies anywhere in the picture.
  const axis = { showticklabels: false, title: { text: '' }, showbackground: true, backgroundcolor: '#e5ecf6' };
  const layout = {
    title: { text: 'Ripples in a tank', y: 0.95 },
    margin: { l: 0, r: 0, t: 56, b: 0 },
    scene: { xaxis: axis, yaxis: axis, zaxis: axis },
  };
  const data = [{ type: 'surface', z, colorscale: 'Viridis', showscale: false }];
  return Plotly.toImage({ data, layout }, { format: 'png', width: 512, height: 512 });
}
