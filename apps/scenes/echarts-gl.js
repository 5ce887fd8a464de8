// Lit bars in a 3D grid.
import echarts from './parts/echarts-with-gl.cjs';
import { addElement, nextFrame } from './parts/page.js';

export async function draw() {
  const chart = echarts.init(addElement('div'));
  const axis = { name: ' ', axisLabel: { show: false } };
  const data = Array.from({ length: 25 }, (_, at) => [at % 5, Math.floor(at / 5), 3 + 2 * Math.sin(at * 1.3)]);
  chart.setOption({
    animation: false,
    backgroundColor: 'white',
    grid3D: { temporalSuperSampling: { enable: false }, viewControl: { distance: 260 } },
    xAxis3D: axis,
    yAxis3D: axis,
    zAxis3D: axis,
    visualMap: { show: false, min: 1, max: 5, inRange: { color: ['teal', 'gold', 'firebrick'] } },
    series: [{ type: 'bar3D', shading: 'lambert', data }],
  });
  await nextFrame();
  return chart.getDataURL();
}
