/** Prints a shader for people and snapshot tests. Things are numbered in the order in which they appear. */
import { floatOf } from './fold';
import type { Body, Memory, Node, Shader, Value } from './ir';
import { operandsOf } from './walk';

export function dump(shader: Shader): string {
  const lines: string[] = [];
  const numbers = new Map<string, Map<unknown, number>>();
  const name = (prefix: string, thing: unknown): string => {
    const ofPrefix = numbers.get(prefix) ?? new Map<unknown, number>();
    numbers.set(prefix, ofPrefix.set(thing, ofPrefix.get(thing) ?? ofPrefix.size));
    return `${prefix}${ofPrefix.get(thing)}`;
  };

  const show = (value: Value): string => {
    if (value.kind !== 'constant') return name('%', value);
    if (value.type === 'float') return `${Number(floatOf(value.bits).toPrecision(7))}f`;
    return String(value.type === 'bool' ? value.bits === 1 : value.bits);
  };
  const place = (memory: Memory): string => (typeof memory === 'string' ? memory : `slot${memory.first}`);

  const details = (node: Node): (string | number)[] => {
    if ('variable' in node) return [node.kind, name('v', node.variable)];
    if ('array' in node) return [node.kind, name('a', node.array)];
    if ('displacement' in node) return [node.kind, `${place(node.memory)}+${node.displacement}`];
    switch (node.kind) {
      case 'operation':
        return [node.operator];
      case 'input':
        return [node.kind, node.slot];
      case 'interpolate':
        return [node.kind, node.at, node.slot];
      case 'system':
        return [node.name, node.component];
      case 'memorySize':
        return [node.kind, place(node.memory)];
      case 'atomic':
        return [node.kind, node.operator, place(node.memory)];
      case 'texture':
      case 'image':
        return [name('%', node), '=', node.kind, node.mode, place('image' in node ? node.image : node.sampler)];
      case 'result':
        return [node.kind, name('%', node.source), node.component];
      case 'block':
      case 'loop':
        return [node.kind, name('L', node.id)];
      case 'exit':
        return [node.kind, name('L', node.region)];
      default:
        return [node.kind];
    }
  };

  const print = (body: Body, indent: string): void => {
    for (const node of body) {
      const target = 'type' in node ? [show(node), '='] : [];
      lines.push(indent + [...target, ...details(node), ...operandsOf(node).map(show)].join(' '));
      if ('body' in node) print(node.body, `${indent}  `);
      if (node.kind !== 'if') continue;
      print(node.whenTrue, `${indent}  `);
      if (node.whenFalse.length > 0) lines.push(`${indent}else`);
      print(node.whenFalse, `${indent}  `);
    }
  };
  print(shader.body, '');
  for (const output of shader.outputs) lines.push(`${output.name} ${output.index} = ${show(output.value)}`);
  return lines.join('\n');
}
