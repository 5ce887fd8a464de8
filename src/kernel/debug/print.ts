/** The IR and the machine instructions as text. */
import { type KernelFunction, LOCAL, type Local, type Node, type Region, type Statement } from '../ir';
import { type Instruction, isConstant, JOIN } from '../x86/machine';

function nodeText(node: Node): string {
  const { operation, operands, immediate, list } = node;
  if (operation === LOCAL) return `$${immediate}`;
  if (operation.name.endsWith('.const')) return node.type === 'v128' ? `[${list.join(' ')}]` : String(immediate);
  const extras = [...(immediate === 0 ? [] : [`#${immediate}`]), ...(list.length > 0 ? [`[${list.join(' ')}]`] : [])];
  return `${operation.name}(${[...operands.map(nodeText), ...extras].join(', ')})`;
}

const declaration = (local: Local): string =>
  `${nodeText(local)}: ${local.type}${local.blocks > 1 ? `×${local.blocks}` : ''}`;

export function printFunction({ name, signature, locals, body }: KernelFunction): string {
  const lines = [`function ${name}(${locals.slice(0, signature.parameters.length).map(declaration).join(', ')})`];
  const labels = new Map<Region, string>();
  const print = (statement: Statement, indent: string): void => {
    const line = (text: string, inner: readonly Statement[] = []): void => {
      lines.push(indent + text);
      for (const each of inner) print(each, `${indent}  `);
    };
    switch (statement.kind) {
      case 'block':
      case 'loop':
        labels.set(statement, `L${labels.size}`);
        return line(`${statement.kind} ${labels.get(statement)}`, statement.body);
      case 'if':
        line(`if ${nodeText(statement.condition)}`, statement.whenTrue);
        return statement.whenFalse.length > 0 ? line('else', statement.whenFalse) : undefined;
      case 'branch':
        return line(
          `branch ${labels.get(statement.target)}${statement.condition ? ` if ${nodeText(statement.condition)}` : ''}`,
        );
      case 'set':
        return line(`${declaration(statement.local)} = ${nodeText(statement.value)}`);
      case 'do':
        return line(nodeText(statement.node));
      case 'call': {
        const { callee, operands, results } = statement;
        const called =
          callee.kind === 'table'
            ? `table[${nodeText(callee.slot)}]`
            : callee.kind === 'host'
              ? 'host'
              : `function ${callee.index}`;
        return line(
          `${results.map((result) => `${declaration(result)} = `).join('')}call ${called}(${operands.map(nodeText).join(', ')})`,
        );
      }
      case 'return':
        return line(`return ${statement.values.map(nodeText).join(', ')}`.trim());
      default:
        return line(statement.kind);
    }
  };
  for (const statement of body) print(statement, '  ');
  return lines.join('\n');
}

export function printInstructions(name: string, instructions: readonly Instruction[]): string {
  const valueText = (value: Instruction): string =>
    isConstant(value) ? (value.words ? `[${value.words.join(' ')}]` : String(value.immediate)) : `%${value.id}`;
  const list = (values: readonly Instruction[]): string => values.map(valueText).join(', ');
  const lines = instructions.map((instruction) => {
    const { form, join, operands, passed, immediate, offset, condition } = instruction;
    if (form === JOIN) return `from %${join!.jumps.map(({ id }) => id).join(', %')} (${list(join!.phis)}):`;
    const parts = [
      form.name,
      condition && `${condition.name} /${condition.code}`,
      list(operands),
      offset && `+${offset}`,
    ];
    return `  %${instruction.id} = ${[...parts, immediate && `#${immediate}`, passed.length && `(${list(passed)})`].filter(Boolean).join(' ')}`;
  });
  return [`machine code of ${name}`, ...lines].join('\n');
}
