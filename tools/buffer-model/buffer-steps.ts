// Each step is one random call. Bytes that it leaves undefined are then defined, so that all bytes can be compared.
import * as GL from '../../src/constants.generated';
import { BUFFER_PARAMETERS, CLEARS, constant, INDEXED_NAMES, TARGET_NAMES, USAGES } from './choices';
import { type Model, NONE, type Subject } from './model';
import { Handle, SIDE } from './pair';

export type Step = [weight: number, run: (model: Model) => unknown];

const ZEROS = [GL.RED, GL.UNSIGNED_BYTE, null];

function define({ pair }: Model, { form, argument }: Subject, offset: number, size: number): void {
  if (size > 0) pair.call(form('clearBufferSubData'), argument, GL.R8, offset, size, ...ZEROS);
}

function allocate(model: Model, call: string, last: number): void {
  const { pair, choices } = model;
  const { form, argument } = model.subject();
  const size = choices.mostly(choices.size(), 0, -1);
  const dataOrSize = size > 0 && choices.chance(0.6) ? choices.bytes(size) : size;
  if (!pair.call(form(call), argument, dataOrSize, last) || dataOrSize !== size || size === 0) return;
  // anygl promises zeros.
  pair.mesa[form('clearBufferData')](argument instanceof Handle ? argument.names[1] : argument, GL.R8, ...ZEROS);
}

function read({ pair }: Model, { form, argument }: Subject, offset: number, size: number): void {
  const outs = [new Uint8Array(size), new Uint8Array(size)];
  pair.call(form('getBufferSubData'), argument, offset, (side: number) => outs[side]);
  pair.compareBytes('the bytes read', outs);
}

function writeThrough(
  { pair, choices }: Model,
  subject: Subject,
  views: Uint8Array[],
  access: number,
  all: boolean,
): void {
  const start = all ? 0 : choices.below(views[0].length);
  const bytes = choices.bytes(all ? views[0].length : 1 + choices.below(views[0].length - start));
  for (const view of views) view.set(bytes, start);
  if (access & GL.MAP_FLUSH_EXPLICIT_BIT)
    pair.call(subject.form('flushMappedBufferRange'), subject.argument, start, bytes.length);
}

function map(model: Model): void {
  const { pair, choices } = model;
  const subject = model.subject();
  const { form, argument, parameter } = subject;
  const size = parameter(GL.BUFFER_SIZE);
  if (choices.chance(0.25)) {
    if (!pair.call(form('mapBuffer'), argument, choices.enumFrom([GL.READ_ONLY, GL.WRITE_ONLY, GL.READ_WRITE]))) return;
  } else {
    const wanted = choices.access(parameter(GL.BUFFER_STORAGE_FLAGS));
    if (wanted & GL.MAP_UNSYNCHRONIZED_BIT) pair.finish();
    if (!pair.call(form('mapBufferRange'), argument, ...choices.range(size), wanted)) return;
  }
  const views = pair.results;
  const [access, offset] = [parameter(GL.BUFFER_ACCESS_FLAGS), parameter(GL.BUFFER_MAP_OFFSET)];
  const invalidates = (access & (GL.MAP_INVALIDATE_BUFFER_BIT | GL.MAP_INVALIDATE_RANGE_BIT)) !== 0;
  if (access & GL.MAP_READ_BIT) pair.compareBytes('the mapping', views);
  if (access & GL.MAP_WRITE_BIT) writeThrough(model, subject, views, access, invalidates);
  if (access & GL.MAP_INVALIDATE_BUFFER_BIT) {
    define(model, subject, 0, offset);
    define(model, subject, offset + views[0].length, size - offset - views[0].length);
  }
  // A target does not say which buffer it is, so any older view may now be stale.
  for (const handle of model.buffers.handles) if (handle === argument || !subject.named) handle.views = null;
  if (argument instanceof Handle && access & GL.MAP_PERSISTENT_BIT) argument.views = views;
  else if (choices.chance(0.6)) pair.ask(form('unmapBuffer'), argument);
}

function usePersistentView(model: Model): void {
  const subject = model.subject(true);
  const { views } = subject.argument as Handle;
  const access = subject.parameter(GL.BUFFER_ACCESS_FLAGS);
  if (!views || !(access & GL.MAP_PERSISTENT_BIT)) return;
  model.pair.call('memoryBarrier', GL.CLIENT_MAPPED_BUFFER_BARRIER_BIT);
  model.pair.finish();
  if (access & GL.MAP_READ_BIT) model.pair.compareBytes('the persistent mapping', views);
  if (access & GL.MAP_WRITE_BIT) writeThrough(model, subject, views, access, false);
}

function copy(model: Model): void {
  const from = model.subject();
  const to = model.subject(from.named);
  const [readOffset, most] = model.choices.range(from.parameter(GL.BUFFER_SIZE));
  const [writeOffset, room] = model.choices.range(to.parameter(GL.BUFFER_SIZE));
  const size = model.choices.mostly(Math.min(most, room), -1, most + room + 1);
  model.pair.call(from.form('copyBufferSubData'), from.argument, to.argument, readOffset, writeOffset, size);
}

function clear(model: Model): void {
  const { pair, choices } = model;
  const { form, argument, parameter } = model.subject();
  const [legal, bytes, format, type, value] = choices.pick(CLEARS);
  const internalFormat = choices.mostly(legal, GL.RGB8, GL.RGBA);
  const faulty = [
    [GL.RED_INTEGER, GL.FLOAT],
    [GL.DEPTH_COMPONENT, GL.FLOAT],
    [GL.RED, GL.RED],
  ];
  const otherClass = [GL.RED_INTEGER, GL.RG_INTEGER, GL.RGB_INTEGER].includes(format) ? GL.RED : GL.RED_INTEGER;
  const layout = choices.mostly([format, type], [otherClass, GL.BYTE], ...faulty);
  const pixel = [...layout, choices.chance(0.2) ? null : value];
  if (choices.chance(0.3)) pair.call(form('clearBufferData'), argument, internalFormat, ...pixel);
  else
    pair.call(
      form('clearBufferSubData'),
      argument,
      internalFormat,
      ...choices.range(parameter(GL.BUFFER_SIZE), bytes),
      ...pixel,
    );
}

function invalidate(model: Model): void {
  const subject = model.subject(true);
  const size = subject.parameter(GL.BUFFER_SIZE);
  const range = model.choices.chance(0.5) ? null : model.choices.range(size);
  const accepted = model.pair.call(
    range ? 'invalidateBufferSubData' : 'invalidateBufferData',
    subject.argument,
    ...(range ?? []),
  );
  if (accepted) define(model, subject, ...(range ?? [0, size]));
}

function bindIndexed({ pair, choices, buffers }: Model): void {
  const target = choices.mostly(constant(choices.pick(INDEXED_NAMES)), GL.ARRAY_BUFFER);
  const buffer = () => (choices.chance(0.15) ? NONE : buffers.pick());
  const offset = () => choices.mostly(256 * choices.below(3), 2, -256);
  const size = () => choices.mostly(4 * (1 + choices.below(100)), 0, -4, 6);
  const first = choices.index(3);
  const names = choices.chance(0.15) ? 2 : [buffer(), buffer()];
  const [call, ...args] = choices.pick([
    ['bindBufferBase', buffer()],
    ['bindBufferRange', buffer(), offset(), size()],
    ['bindBuffersBase', names],
    ['bindBuffersRange', names, ...[offset, size].map((value) => (names === 2 ? null : [value(), value()]))],
  ]);
  if (pair.call(call, target, first, ...args) || !(args[0] instanceof Handle)) return;
  // Mesa makes the object before it checks the other arguments.
  pair.call('bindBuffer', GL.COPY_READ_BUFFER, args[0]);
}

/** Paints one pixel with four bytes of a buffer. Later steps change the buffer while this draw is still pending. */
function draw(model: Model): void {
  const { pair, choices } = model;
  const { argument, parameter } = model.subject(true);
  const locked = parameter(GL.BUFFER_MAPPED) && !(parameter(GL.BUFFER_ACCESS_FLAGS) & GL.MAP_PERSISTENT_BIT);
  if (locked || parameter(GL.BUFFER_SIZE) < 4) return;
  const previous = pair.askName('getParameter', GL.VERTEX_ARRAY_BINDING);
  pair.call('createVertexArrays', 1);
  const array = new Handle(pair.results.flat());
  const pixel = model.draws++ % SIDE ** 2;
  pair.call('bindVertexArray', array);
  pair.call('bindVertexBuffer', 0, argument, 4 * choices.below(Math.floor(parameter(GL.BUFFER_SIZE) / 4)), 4);
  pair.call('vertexAttribFormat', 0, 4, GL.UNSIGNED_BYTE, true, 0);
  pair.call('enableVertexAttribArray', 0);
  pair.call('uniform2f', 0, ...[pixel % SIDE, Math.floor(pixel / SIDE)].map((at) => (2 * at + 1) / SIDE - 1));
  pair.call('drawArrays', GL.POINTS, 0, 1);
  pair.call('bindVertexArray', previous);
  pair.call('deleteVertexArrays', [array]);
}

/** Compares the picture, and all of every buffer that can be read. */
export function compareEverything(model: Model): void {
  const { pair } = model;
  const pictures = [0, 1].map(() => new Uint8Array(SIDE * SIDE * 4));
  pair.call('bindBuffer', GL.PIXEL_PACK_BUFFER, NONE);
  pair.call('readPixels', 0, 0, SIDE, SIDE, GL.RGBA, GL.UNSIGNED_BYTE, (side: number) => pictures[side]);
  pair.compareBytes('the picture', pictures);
  for (const argument of model.buffers.handles) {
    const size = pair.ask('getNamedBufferParameter', argument, GL.BUFFER_SIZE) ?? 0;
    read(model, { argument, form: () => 'getNamedBufferSubData' } as Subject, 0, size);
  }
}

function withSubject(run: (model: Model, subject: Subject, size: number) => unknown): Step[1] {
  return (model) => {
    const subject = model.subject();
    run(model, subject, subject.parameter(GL.BUFFER_SIZE));
  };
}

export const BUFFER_STEPS: Step[] = [
  [2, ({ buffers }) => buffers.make()],
  [0.5, ({ buffers }) => buffers.remove()],
  [2, ({ pair, buffers }) => pair.ask('isBuffer', buffers.pick())],
  [10, (model) => model.pair.call('bindBuffer', model.target(), model.buffers.pick())],
  [6, bindIndexed],
  [7, (model) => allocate(model, 'bufferData', model.choices.enumFrom(USAGES))],
  [1.5, (model) => allocate(model, 'bufferStorage', model.choices.storageFlags())],
  [
    10,
    withSubject(({ pair, choices }, { form, argument }, size) => {
      const [offset, length] = choices.range(size);
      pair.call(form('bufferSubData'), argument, offset, choices.bytes(Math.max(0, length)));
    }),
  ],
  [5, withSubject((model, subject, size) => read(model, subject, ...model.choices.range(size)))],
  [5, copy],
  [5, clear],
  [2, invalidate],
  [8, map],
  [2, usePersistentView],
  [5, withSubject(({ pair }, { form, argument }) => pair.ask(form('unmapBuffer'), argument))],
  [
    2,
    withSubject(({ pair, choices }, { form, argument, parameter }) => {
      const [offset, length] = choices.range(parameter(GL.BUFFER_MAP_LENGTH));
      pair.call(form('flushMappedBufferRange'), argument, offset, length);
    }),
  ],
  [
    6,
    withSubject(({ pair, choices }, { form, argument }) =>
      pair.ask(form('getBufferParameter'), argument, choices.enumFrom(BUFFER_PARAMETERS)),
    ),
  ],
  [
    5,
    ({ pair, choices }) =>
      pair.askName('getParameter', constant(`${choices.pick([...TARGET_NAMES, ...INDEXED_NAMES])}_BINDING`)),
  ],
  [
    4,
    ({ pair, choices }) => {
      const [name, index] = [choices.pick(INDEXED_NAMES), choices.index(4)];
      pair.askName('getIndexedParameter', constant(`${name}_BINDING`), index);
      pair.ask('getIndexedParameter', constant(`${name}_${choices.pick(['START', 'SIZE'])}`), index);
    },
  ],
  [4, draw],
  [0.3, compareEverything],
  [
    0.5,
    ({ pair }) => {
      pair.finish();
      pair.current ^= 1;
    },
  ],
];
