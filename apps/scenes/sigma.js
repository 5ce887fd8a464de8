import Graph from 'graphology';
import { Sigma } from 'sigma';
import { addElement, flatten, nextFrame, seeds } from './parts/page.js';

export async function draw() {
  const graph = new Graph();
  for (const { index, x, y, radius } of seeds(40)) {
    graph.addNode(index, { x, y, size: 0.1 - 0.05 * radius, color: `rgb(${6 * index}, 90, ${240 - 5 * index})` });
    if (index >= 8) graph.addEdge(index - 8, index, { size: 0.02, color: '#889' });
  }
  const container = addElement('div');
  const sigma = new Sigma(graph, container);
  await nextFrame();
  sigma.refresh();
  return flatten(container);
}
