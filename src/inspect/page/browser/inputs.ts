/** A program's uniforms, blocks and textures, as one step had them. */
import type { BlockRecord, ProgramInputs, SamplerRecord, UniformRecord } from '../../data/report';
import { bytesText, valueText } from '../../data/words';
import { type Content, detail, h, part, settingList } from './dom';
import { paint, type Pictures } from './pictures';

/** A matrix is laid out as it is written in mathematics, and an array has an element to a row. */
function valueGrid({ rows, columns, values, type }: UniformRecord): Content {
  const size = rows * columns;
  if (values.length < size) return h('b', 'alert', 'outside the buffer');
  const grids = Array.from({ length: Math.floor(values.length / size) }, (_, element) => {
    const own = values.slice(element * size, (element + 1) * size);
    if (columns === 1) return h('div', own.includes('NaN') ? 'alert' : '', own.map(valueText).join(', '));
    const cells = own.map((_, at) => own[(at % columns) * rows + Math.floor(at / columns)]);
    const grid = h(
      'div',
      'matrix',
      cells.map((value) => h('span', value === 'NaN' ? 'alert' : '', valueText(value))),
    );
    grid.style.setProperty('--columns', String(columns));
    return grid;
  });
  const length = /\[(\d*)\]$/.exec(type)?.[1];
  const isCut = length !== undefined && grids.length !== Number(length);
  if (grids.length <= 4 && !isCut) return grids;
  return h('details', '', h('summary', '', `${isCut ? 'the first ' : ''}${grids.length} elements`), grids);
}

function uniformList(uniforms: (UniformRecord & { offset?: number })[]): Content {
  const entries = uniforms.map((uniform) => {
    const { name, type, offset, values } = uniform;
    const isZero = values.length > 1 && values.every((value) => value === 0);
    const facts = `${type}${offset === undefined ? '' : `, offset ${offset}`}${isZero ? ', all zeros' : ''}`;
    return h('div', 'uniform', h('dt', '', name, ' ', detail(facts)), h('dd', '', valueGrid(uniform)));
  });
  return entries.length > 0 && h('dl', 'uniform-list', entries);
}

function block({ name, kind, binding, buffer, offset, bytesNeeded, bytesBound, members }: BlockRecord): Content {
  const source = buffer ? `${buffer} from byte ${offset}, ${bytesText(bytesBound)}` : 'no buffer';
  return [
    h('h4', '', name, ' ', detail(`${kind} block at binding ${binding}: ${source}`)),
    bytesBound < bytesNeeded && h('p', 'alert', `It needs ${bytesText(bytesNeeded)}.`),
    uniformList(members),
  ];
}

function sampler(
  { name, type, unit, texture, fault, settings, isBlank, previews }: SamplerRecord,
  pictures: Pictures,
): HTMLElement {
  const canvases = previews.map((patch) => {
    const canvas = h('canvas', { role: 'img', ariaLabel: `The texture of ${name}` });
    void pictures.patch(patch).then((pixels) => (canvas.title = paint(canvas, pixels, true)));
    return canvas;
  });
  const status = fault
    ? h('b', 'alert', texture ? `incomplete: ${fault}` : fault)
    : ['complete', isBlank && h('b', 'alert', ', but every texel is 0')];
  const list = settingList({ texture: texture ?? 'none', status, ...settings });
  return h(
    'div',
    'sampler',
    h('h4', '', name, ' ', detail(`${type}, unit ${unit}`)),
    h('div', 'beside', canvases.length > 0 && h('div', 'previews', canvases), list),
  );
}

export function inputParts({ uniforms, blocks, samplers }: ProgramInputs, pictures: Pictures): Content {
  return [
    part(
      'Textures',
      samplers.length > 0 &&
        h(
          'div',
          'cards',
          samplers.map((each) => sampler(each, pictures)),
        ),
    ),
    part('Uniforms', uniformList(uniforms)),
    part('Blocks', blocks.map(block)),
  ];
}
