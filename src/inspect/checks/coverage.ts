import * as GL from '../../constants.generated';
import { modeName } from '../../gl/errors';
import { canDiscard } from '../../gl/snapshot/shaders';
import type { Draw, DrawState, Scope } from '../observed';
import type { Site } from '../site';

/** Each measurement waits for its draw. */
const MOST_MEASURED = 5000;

type Loss = readonly [cause: string, fix: string];
type Relaxation = readonly [relax: (state: DrawState) => Partial<DrawState>, ...Loss];

/** From the end of the pipeline back. The first that lets a pixel through names the stage. */
const RELAXATIONS: readonly Relaxation[] = [
  [
    ({ depthStencil }) => ({ depthStencil: { ...depthStencil, depthTest: false } }),
    'every fragment failed the depth test',
    'Clear the depth buffer first and check depthFunc, unless the object is meant to be hidden.',
  ],
  [
    ({ depthStencil }) => ({ depthStencil: { ...depthStencil, stencilTest: false } }),
    'every fragment failed the stencil test',
    'Check stencilFunc against what the stencil buffer holds.',
  ],
  [
    ({ view }) => ({ view: { ...view, scissor: null } }),
    'it lay outside the scissor box',
    'Move the box, or disable SCISSOR_TEST.',
  ],
  [
    ({ raster }) => ({ raster: { ...raster, cull: GL.NONE } }),
    'every triangle was culled by its facing',
    'Reverse the order of the vertices, change frontFace, or disable CULL_FACE.',
  ],
  [
    ({ target: { width, height }, view }) => ({ view: { ...view, viewport: { x: 0, y: 0, width, height } } }),
    'the viewport put it outside the framebuffer',
    "Call viewport with the framebuffer's size.",
  ],
  [
    ({ raster }) => ({ raster: { ...raster, depthClamp: true, clipDistances: 0 } }),
    'it was clipped by the near or far plane, or by a clip distance',
    'Keep gl_Position.z between -w and w: check the near and far planes of the projection.',
  ],
  [
    ({ raster }) => ({ raster: { ...raster, frontMode: GL.POINT, backMode: GL.POINT } }),
    'its triangles have no area, or cover no pixel centre',
    'Its vertices are in view but close together: check the positions in the table, and the scale of the transform.',
  ],
];

interface Blank {
  readonly site: Site;
  readonly number: number;
  readonly loss: Loss;
  count: number;
}

/** Finds a vertex array and program that never make a pixel, and the stage at which their primitives are lost. */
export class Coverage {
  /** By vertex array, then program. Null once they have made a pixel. */
  private readonly seen = new Map<object, Map<object, Blank | null>>();
  private measured = 0;

  constructor(
    private readonly scope: Scope,
    private readonly submit: (state: DrawState, draw: Draw) => void,
  ) {}

  /** Makes the draw, and says whether it is the first blank one of its kind. */
  run(draw: Draw): boolean {
    const { gl, journal } = this.scope;
    const byProgram = this.seen.get(gl.vertexArrays.bound) ?? new Map<object, Blank | null>();
    this.seen.set(gl.vertexArrays.bound, byProgram);
    const blank = byProgram.get(draw.state.program);
    if (this.measured === MOST_MEASURED)
      journal.leftOut.add(`Only ${MOST_MEASURED} draws were checked for making no pixel.`);
    if (blank === null || this.measured >= MOST_MEASURED || !this.isMeantToPaint(draw)) {
      this.submit(draw.state, draw);
      return false;
    }
    this.measured++;
    if (this.paints(draw.state, draw) && !this.isMasked(draw.state)) byProgram.set(draw.state.program, null);
    else if (blank) blank.count++;
    else
      byProgram.set(draw.state.program, {
        site: draw.origin.site,
        number: draw.number,
        loss: this.diagnose(draw),
        count: 1,
      });
    return !blank && byProgram.get(draw.state.program) !== null;
  }

  end(): void {
    // A lost context drops its draws, and has said why.
    if (this.scope.gl.lostReason !== null) return;
    for (const blank of [...this.seen.values()].flatMap((byProgram) => [...byProgram.values()])) {
      if (!blank) continue;
      const others =
        blank.count > 1 ? `, nor did the ${blank.count - 1} later ones of its vertex array and program` : '';
      const [cause, fix] = blank.loss;
      this.scope.journal.find(
        'no-pixel',
        blank.site,
        blank.number,
        `Draw ${blank.number} made no pixel${others}: ${cause}.`,
        fix,
      );
    }
  }

  /** A draw for a query, a capture or a shader's stores has another purpose, and must not be repeated. */
  private isMeantToPaint({ state }: Draw): boolean {
    const { queries, draws } = this.scope.gl;
    const { buffers, images } = draws.executable!.code;
    const writesStencil = state.depthStencil.stencilTest && this.writesNoColour(state);
    return (
      queries.active.size === 0 &&
      !state.feedback &&
      !writesStencil &&
      ![...buffers, ...images].some(({ written }) => written)
    );
  }

  private writesNoColour({ target, output }: DrawState): boolean {
    return target.colours.every((surface, index) => !surface || output.colours[index].writeMask === 0);
  }

  private isMasked(state: DrawState): boolean {
    const { depthTest, depthWrite } = state.depthStencil;
    return this.writesNoColour(state) && !(state.target.depth && depthTest && depthWrite);
  }

  private paints(state: DrawState, draw: Draw): boolean {
    const query = this.scope.gl.device.createQuery('any-samples');
    try {
      query.begin();
      this.submit(state, draw);
      query.end();
      return query.result() > 0;
    } finally {
      query.destroy();
    }
  }

  private diagnose(draw: Draw): Loss {
    const { state, call } = draw;
    if (state.raster.discard) return ['RASTERIZER_DISCARD is on', 'Disable it when you are not capturing vertices.'];
    const corners = call.mode === GL.POINTS ? 1 : call.mode < GL.TRIANGLES ? 2 : 3;
    if (!draw.isIndirect && call.count < corners) {
      return [
        `${call.count} vertices are too few for ${modeName(call.mode)}`,
        'The count is of vertices, not of primitives.',
      ];
    }
    if (this.isMasked(state))
      return ['every write is masked off', 'Turn the writes back on with colorMask, or check drawBuffers.'];
    const { depthStencil, output } = state;
    let probe: DrawState = {
      ...state,
      depthStencil: {
        ...depthStencil,
        depthWrite: false,
        front: { ...depthStencil.front, writeMask: 0 },
        back: { ...depthStencil.back, writeMask: 0 },
      },
      output: { ...output, colours: output.colours.map((colour) => ({ ...colour, writeMask: 0 })) },
    };
    for (const [relax, ...loss] of RELAXATIONS) {
      probe = { ...probe, ...relax(probe) };
      if (this.paints(probe, draw)) return loss;
    }
    return canDiscard(this.scope.gl.draws.executable!)
      ? [
          'the fragment shader discarded every fragment, or its vertices lay outside the view',
          'Check the condition of the discard, then gl_Position.',
        ]
      : [
          'it was clipped, because its vertices lay outside the view',
          'gl_Position.x and .y must lie between -w and w, with w above 0. Check that every matrix uniform has been set.',
        ];
  }
}
