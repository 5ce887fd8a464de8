/** Turns one context's draws, clears, blits and dispatches into the steps of the report. */
import * as GL from '../../constants.generated';
import { enumName, modeName } from '../../gl/errors';
import type { Attachment } from '../../gl/framebuffers/framebuffer';
import type { Executable } from '../../gl/programs/executable';
import type { Blit, Clear, Device, RenderTarget, Surface } from '../../gl/snapshot/for-tools';
import { Outcomes } from './outcomes';
import { linkedPrograms } from '../checks/shaders';
import {
  type Call,
  type Draw,
  type DrawSetup,
  type Scope,
  usesStencil,
  writesColour,
  writesDepth,
} from '../run/observed';
import { intersection, type Pixels, wholeOf } from '../data/pixels';
import { coveredProblem, problemsOfPaint, whyBlank } from './problems';
import {
  type Area,
  type DrawRecord,
  type OperationRecord,
  type ProgramInputs,
  type TargetRecord,
} from '../data/report';
import { counted, listed, valueOf, valueText } from '../data/words';
import type { Problem } from '../run/problem';
import { judgePaint } from './paint';
import { Owners } from './owners';
import { describeFixedState } from './fixed-state';
import { type Measurement, Probe, type Submit } from './probe';
import { describeSamplers } from './samplers';
import { problemsOfSolid } from './solids';
import { type Aspect, forgetContents, numberOfSurface, Surfaces } from './surfaces';
import { describeBlocks, describeUniforms } from './uniforms';
import { whyUnsent } from './unsent';
import { describeVertices } from './vertices';

/** Of the draws that are not recorded, so many are measured, each the first of its vertex array and program. */
const MOST_SAMPLED = 1000;
const MOST_CALLERS = 6;

type Changes = Partial<Record<Aspect, Area | null>>;

function summaryOf({ call, isIndirect }: Draw<DrawSetup>): string {
  if (isIndirect) return `${modeName(call.mode)}, with counts from a buffer or a list`;
  const count =
    call.indexBytes === 0 ? counted(call.count, 'vertex', 'vertices') : counted(call.count, 'index', 'indices');
  return `${modeName(call.mode)}, ${count}${call.instances === 1 ? '' : `, ${counted(call.instances, 'instance')}`}`;
}

export function forgetTarget({ colours, depth, stencil }: RenderTarget): void {
  for (const surface of [...colours, depth, stencil]) if (surface) forgetContents(surface.texture);
}

export class Recorder {
  private readonly surfaces: Surfaces;
  private readonly probe: Probe;
  private readonly outcomes: Outcomes;
  /** The programs that each vertex array has been measured with. */
  private readonly sampled = new WeakMap<object, WeakSet<object>>();
  private samples = 0;
  /** Of the picture that is being drawn. */
  private owners: { readonly key: string; readonly pixels: Owners } | null = null;

  constructor(
    private readonly scope: Scope,
    private readonly context: number,
    device: Device,
  ) {
    this.surfaces = new Surfaces(device, scope.journal);
    this.probe = new Probe(device, this.surfaces);
    this.outcomes = new Outcomes(scope);
  }

  /** Whether a step that is made now is to be recorded. */
  wants(draw = this.scope.journal.drawCount + 1): boolean {
    const { gl, journal, timeline } = this.scope;
    const latest = timeline.latestFrameOf(gl.framebuffers.draw.name === 0);
    return journal.wants(timeline.frame, draw) || journal.wants(latest, draw);
  }

  private isFirstOfItsKind({ executable }: Draw): boolean {
    const { gl, journal } = this.scope;
    const programs = this.sampled.get(gl.vertexArrays.bound) ?? new WeakSet();
    if (programs.has(executable)) return false;
    this.sampled.set(gl.vertexArrays.bound, programs.add(executable));
    if (++this.samples > MOST_SAMPLED)
      journal.leftOut.add('Not every vertex array and program was checked for making no pixel.');
    return this.samples <= MOST_SAMPLED;
  }

  /** `make` makes the draw itself. */
  draw(draw: Draw, submit: Submit, make: () => void): void {
    const { journal } = this.scope;
    const { state } = draw;
    const isWanted = this.wants(draw.number);
    if (!this.isFirstOfItsKind(draw) && !isWanted && !journal.wantsLate(draw.number)) {
      make();
      return this.forgetWrites(draw);
    }
    const inputs = this.inputsOf(draw.executable);
    const vertices = describeVertices(this.scope.gl, draw);
    const measurement = this.probe.measure(draw, submit);
    const painted = measurement?.counts.kept ? measurement.fates : null;
    const surface = writesColour(state) ? state.target.colours.find(Boolean) : null;
    const before = painted && surface && this.surfaces.read(surface, 'colour', painted);
    make();
    const paint = before && judgePaint(painted, before, this.surfaces.read(surface, 'colour', painted));

    let problems: Problem[] = [];
    if (measurement && this.isMeantToPaint(draw)) {
      const owners = isWanted && surface ? this.ownersOf(draw, surface) : null;
      const hider = !painted && measurement.fates ? owners?.hiderOf(measurement.fates) : null;
      if (!painted) problems = [whyBlank(draw, measurement, inputs, hider?.title)];
      else if (paint) problems = [...problemsOfPaint(draw, inputs, paint), ...problemsOfSolid(draw, measurement)];
      // Much is rightly missing from a shadow map, such as the floor.
      if (!draw.subject?.isShadow) this.follow(draw, problems, painted, owners);
    }
    if (!isWanted && !journal.wantsLate(draw.number)) return this.forgetWrites(draw);
    this.forgetImages(draw);
    const covered = measurement ? measurement.fates : wholeOf(state.target);
    const changes = {
      colour: writesColour(state) && (painted || !measurement) ? covered : null,
      depth: writesDepth(state) && (painted || !measurement) ? covered : null,
      ...(usesStencil(state) && { stencil: covered }),
    };
    this.addDraw(
      draw,
      { ...inputs, ...vertices },
      this.targetOf(state.target, changes),
      measurement,
      problems,
      isWanted,
    );
  }

  private follow(draw: Draw, problems: Problem[], painted: Pixels | null, owners: Owners | null): void {
    const name = this.nameOf(draw);
    const sighting = this.outcomes.add(draw, name, problems);
    const { blend, writeMask } = draw.state.output.colours[0];
    if (!painted || blend || (writeMask & 7) !== 7) return;
    // The state is replaced by the next draw's.
    const covered = { subject: draw.subject, hasDepthTest: draw.state.depthStencil.depthTest };
    owners?.paint(painted, {
      title: `draw ${draw.number}${name && `, ${name}`}`,
      onCovered: ({ title }) => void (sighting.problems = [coveredProblem(covered, title)]),
    });
  }

  /** Null for a target that may be read between its draws, as a script's own textures are. */
  private ownersOf({ isOnScreen, subject, state }: Draw, surface: Surface): Owners | null {
    if (!isOnScreen && (!subject || subject.isShadow)) return null;
    const key = `${this.scope.timeline.frame} ${numberOfSurface(surface, 'colour')}`;
    if (this.owners?.key !== key) this.owners = { key, pixels: new Owners(state.target.width, state.target.height) };
    return this.owners.pixels;
  }

  /** For a draw that never reached the device. */
  unsent(draw: Draw<DrawSetup>): void {
    const { gl, journal } = this.scope;
    const isWanted = this.wants(draw.number);
    const problems = draw.origin.rejection === null ? [whyUnsent(gl, draw)] : [];
    if (problems.length > 0 && (isWanted || this.samples++ < MOST_SAMPLED))
      this.outcomes.add(draw, this.nameOf(draw), problems);
    if (!isWanted && !journal.wantsLate(draw.number)) return;
    const { target } = draw.state;
    const described = { ...this.inputsOf(draw.executable), ...describeVertices(gl, draw) };
    this.addDraw(
      draw,
      described,
      target && this.targetOf(target, { colour: null, depth: null }),
      null,
      problems,
      isWanted,
    );
  }

  clear(call: Call, target: RenderTarget, { colours, depth, stencil, scissor }: Clear): void {
    const area = intersection(wholeOf(target), scissor);
    const colour = colours.find(Boolean);
    if (colour) this.owners = null;
    const parts = [
      ...(colour ? [`colour to ${colour.value.map(valueText).join(', ')}`] : []),
      ...(depth === null ? [] : [`depth to ${valueText(depth)}`]),
      ...(stencil ? [`stencil to ${stencil.value}`] : []),
    ];
    const changes = {
      colour: colour ? area : null,
      depth: depth === null ? null : area,
      ...(stencil && { stencil: area }),
    };
    const written = [
      ...target.colours.flatMap((surface, index) =>
        surface && colours[index] ? [numberOfSurface(surface, 'colour')] : [],
      ),
      ...(depth === null ? [] : [numberOfSurface(target.depth!, 'depth')]),
      ...(stencil ? [numberOfSurface(target.stencil!, 'stencil')] : []),
    ];
    const cause = call.does === 'clear' ? '' : ', as WebGL does at the start of each frame';
    this.addOperation(call, 'clear', `Clears ${listed(parts)}${cause}`, {
      target: this.targetOf(target, changes),
      area,
      written,
    });
  }

  blit(call: Call, { source, destination, aspect, sourceCorners, destinationCorners, scissor, linear }: Blit): void {
    const { framebuffers } = this.scope.gl;
    const { width, height, samples } = destination.texture.description;
    const [levelWidth, levelHeight] = [width, height].map((side) => Math.max(1, side >> destination.level));
    const only = (wanted: Aspect): Surface | null => (aspect === wanted ? destination : null);
    const target = {
      colours: [only('colour')],
      depth: only('depth'),
      stencil: only('stencil'),
      width: levelWidth,
      height: levelHeight,
      samples,
    };
    const [x0, y0, x1, y1] = destinationCorners;
    const covered = { x: Math.min(x0, x1), y: Math.min(y0, y1), width: Math.abs(x1 - x0), height: Math.abs(y1 - y0) };
    const inside = intersection(covered, wholeOf(target));
    const area = inside && intersection(inside, scissor);
    this.addOperation(
      call,
      'blit',
      `Copies ${aspect} from ${framebuffers.read.describe()}, ${enumName(linear ? GL.LINEAR : GL.NEAREST)}`,
      {
        target: this.targetOf(target, { [aspect]: area }),
        area,
        written: [numberOfSurface(destination, aspect)],
        copy: { surface: numberOfSurface(source, aspect), from: sourceCorners, to: destinationCorners },
      },
    );
  }

  dispatch(call: Call, executable: Executable, groups: string): void {
    this.addOperation(call, 'dispatch', groups, { inputs: this.inputsOf(executable) });
  }

  end(): void {
    this.outcomes.end();
    this.probe.release();
    this.surfaces.release();
  }

  private forgetImages({ state }: Draw): void {
    for (const image of state.resources.images) if (image && 'texture' in image) forgetContents(image.texture);
  }

  private forgetWrites(draw: Draw): void {
    forgetTarget(draw.state.target);
    this.forgetImages(draw);
  }

  /** A draw for a query, a capture, the stencil buffer or a shader's stores has another purpose. */
  private isMeantToPaint({ state, executable }: Draw): boolean {
    const { buffers, images } = executable.code;
    const { active } = this.scope.gl.queries;
    return (
      !active.has('samples') &&
      !active.has('primitives') &&
      !state.feedback &&
      !(usesStencil(state) && !writesColour(state)) &&
      ![...buffers, ...images].some(({ written }) => written)
    );
  }

  private nameOf({ subject, executable }: Draw<DrawSetup>): string {
    const program = executable && linkedPrograms.get(executable.parts[0]);
    return subject?.name ?? (this.scope.gl.vertexArrays.bound.label || (program?.name ?? ''));
  }

  private inputsOf(executable: Executable | null): ProgramInputs {
    const { gl, journal } = this.scope;
    const parts = executable?.parts ?? [];
    const record = parts.map((part) => linkedPrograms.get(part)).find(Boolean);
    let firstSlot = 0;
    const samplers = parts.flatMap((part) => {
      const first = firstSlot;
      firstSlot += part.samplerUnits.length;
      return describeSamplers(gl, part, (slot) => executable!.used.samplers[first + slot] !== 0, this.surfaces);
    });
    return {
      program: record ? journal.addProgram(record) : -1,
      uniforms: parts.flatMap(describeUniforms),
      blocks: parts.flatMap((part) => describeBlocks(gl, part)),
      samplers,
    };
  }

  /** It has the aspects that `changes` names. */
  private targetOf(target: RenderTarget, changes: Changes): TargetRecord {
    const { framebuffers } = this.scope.gl;
    const { width, height, samples, colours, depth, stencil } = target;
    const slots: [string, Aspect, Surface | null][] = [
      ...colours.map((surface, index): [string, Aspect, Surface | null] => [
        colours.length > 1 ? `colour ${index}` : 'colour',
        'colour',
        surface,
      ]),
      ['depth', 'depth', depth],
      ['stencil', 'stencil', stencil],
    ];
    const holds =
      ({ texture, level }: Surface) =>
      (attachment: Attachment | null) =>
        attachment?.image?.storage?.texture === texture && attachment.image.level === level;
    // Some commands name their framebuffer, which then need not be bound.
    const first = holds(slots.find(([, , surface]) => surface)?.[2] ?? ({} as Surface));
    const framebuffer = framebuffers.draw.attachments.some(first)
      ? framebuffers.draw
      : ([framebuffers.drawingBuffer, ...framebuffers.names.values()].find((each) => each.attachments.some(first)) ??
        framebuffers.draw);
    const attachments = slots.flatMap(([slot, aspect, surface]) => {
      const changed = changes[aspect];
      if (!surface || changed === undefined) return [];
      const owner = framebuffer.name === 0 ? undefined : framebuffer.attachments.find(holds(surface))?.owner;
      const { format, depth: layers, levels } = surface.texture.description;
      const facts = [
        owner?.describe(),
        enumName(format.internalFormat),
        levels > 1 && `level ${surface.level}`,
        layers > 1 && `layer ${surface.layer}`,
      ];
      const patch = this.surfaces.picture(surface, aspect, wholeOf(target), changed);
      return [
        { slot, description: facts.filter(Boolean).join(', '), surface: numberOfSurface(surface, aspect), patch },
      ];
    });
    return {
      description: framebuffer.describe(),
      isScreen: framebuffer.name === 0,
      width,
      height,
      samples,
      attachments,
    };
  }

  private stepOf(
    call: Call,
    summary: string,
  ): Pick<DrawRecord, 'step' | 'context' | 'frame' | 'call' | 'place' | 'summary' | 'groups'> {
    const { gl, journal, timeline } = this.scope;
    const groups = gl.debug.groups.slice(1).map(({ message }) => message);
    return {
      step: journal.nextStep,
      context: this.context,
      frame: timeline.frame,
      call: call.name,
      place: call.site.place,
      summary,
      groups,
    };
  }

  private addOperation(
    call: Call,
    kind: OperationRecord['kind'],
    summary: string,
    rest: Partial<OperationRecord>,
  ): void {
    const operation = {
      ...this.stepOf(call, summary),
      kind,
      target: null,
      area: null,
      written: [],
      copy: null,
      inputs: null,
      ...rest,
    };
    this.scope.journal.addOperation(operation);
    if (!operation.target?.isScreen) this.scope.timeline.notePreparation(operation);
  }

  private addDraw(
    draw: Draw<DrawSetup>,
    described: ProgramInputs & ReturnType<typeof describeVertices>,
    target: TargetRecord | null,
    measurement: Measurement | null,
    problems: Problem[],
    isWanted: boolean,
  ): void {
    const { origin } = draw;
    const kept = measurement?.counts.kept ?? 0;
    const outcome =
      problems.length > 0
        ? problems.map(({ text }) => `It ${text}.`).join(' ')
        : origin.rejection !== null
          ? 'It was rejected.'
          : measurement
            ? `It painted ${counted(kept, 'pixel')}.`
            : 'It was not measured: its vertex shader writes memory, or its target is too large.';
    const positions = described.vertices.map((_, at) =>
      Array.from(measurement?.positions.subarray(4 * at, 4 * at + 4) ?? [], valueOf),
    );
    const record: DrawRecord = {
      number: draw.number,
      name: this.nameOf(draw),
      ...this.stepOf(origin, summaryOf(draw)),
      callers: origin.site.scriptLines.slice(1, 1 + MOST_CALLERS),
      wasMade: origin.draws > 0,
      rejection: origin.rejection,
      outcome,
      coverage: measurement && {
        counts: measurement.counts,
        patch: measurement.fates ? this.surfaces.keep(measurement.fates) : -1,
      },
      target,
      ...described,
      positions: positions.filter(({ length }) => length > 0),
      state: describeFixedState(draw.state),
    };
    this.scope.journal.addDraw(record, !isWanted);
    if (!draw.isOnScreen) this.scope.timeline.notePreparation(record);
  }
}
