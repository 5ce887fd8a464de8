/** Reasons why a draw showed nothing, or not what it should, from what was measured of it. */
import * as GL from '../../constants.generated';
import { modeName } from '../../gl/errors';
import { writesPosition } from '../../gl/snapshot/for-tools';
import type { Problem, Stage } from '../run/problem';
import type { Draw } from '../run/observed';
import { intersection, wholeOf } from '../data/pixels';
import { areaText } from './fixed-state';
import type { Paint } from './paint';
import type { Measurement } from './probe';
import type { Fate, ProgramInputs, UniformRecord } from '../data/report';
import { counted, listed, valueText } from '../data/words';

const USUAL_STAGES: readonly Stage[] = [
  'behind',
  'outside',
  'tiny',
  'clipped',
  'culled',
  'scissored',
  'discarded',
  'stencil',
  'depth',
  'transparent',
];

type Loss = readonly [stage: Stage, why: string, fix: string];

export function blankProblem({ subject }: Pick<Draw, 'subject'>, [stage, why, fix]: Loss): Problem {
  const isUsual = USUAL_STAGES.includes(stage);
  return { kind: 'no-pixel', cause: stage, text: `made no pixel: ${why}`, fix: subject?.fixFor(stage) ?? fix, isUsual };
}

const valuesIn = ({ uniforms, blocks }: ProgramInputs): UniformRecord[] => [
  ...uniforms,
  ...blocks.flatMap(({ members }) => members),
];
const isZero = ({ values }: UniformRecord): boolean => values.length > 0 && values.every((value) => value === 0);
const namesOf = (uniforms: UniformRecord[]): string => listed(uniforms.slice(0, 4).map(({ name }) => name));
const withNaN = (inputs: ProgramInputs): UniformRecord[] =>
  valuesIn(inputs).filter(({ values }) => values.includes('NaN'));

/** Its last column is 0, 0, 0, 1, as only a bottom row should be, and its bottom row is not. */
const looksTransposed = ({ type, values }: UniformRecord): boolean =>
  type === 'mat4' && String(values.slice(12)) === '0,0,0,1' && [3, 7, 11].some((at) => values[at] !== 0);

function uniformsAre(uniforms: UniformRecord[], what: string): string {
  if (uniforms.length === 0) return '';
  return uniforms.length > 1
    ? `; the uniforms ${namesOf(uniforms)} are ${what}`
    : `; the uniform ${uniforms[0].name} is ${what}`;
}

const SETTING_UNIFORMS =
  'A uniform is zero until it is set: call gl.useProgram first, and check the name given to gl.getUniformLocation.';

/** For a draw that covers no pixel at all. */
function lossOfVertices(draw: Draw, { positions }: Measurement, inputs: ProgramInputs): Loss {
  const { state, call } = draw;
  if (state.raster.discard)
    return [
      'rasteriser',
      'RASTERIZER_DISCARD is on',
      'Call gl.disable(gl.RASTERIZER_DISCARD) when you are not capturing vertices.',
    ];
  const corners = call.mode === GL.POINTS ? 1 : call.mode < GL.TRIANGLES ? 2 : 3;
  if (!draw.isIndirect && call.count < corners) {
    return [
      'count',
      `${counted(call.count, 'vertex is', 'vertices are')} too few for ${modeName(call.mode)}`,
      'The count is of vertices, not of primitives.',
    ];
  }
  if (!writesPosition(draw.executable.code))
    return ['collapsed', 'the vertex shader never sets gl_Position', 'Assign gl_Position in main.'];
  const { viewport } = state.view;
  const size = `${state.target.width}×${state.target.height}`;
  const inViewport: Loss = [
    'viewport',
    `the viewport, ${areaText(viewport)}, put it outside the ${size} framebuffer`,
    `Call gl.viewport(0, 0, ${size.replace('×', ', ')}).`,
  ];
  const visible = intersection(viewport, wholeOf(state.target));
  if (!visible) return inViewport;
  if (draw.isIndirect)
    return [
      'outside',
      'its commands draw nothing that lies in view',
      'Check the counts in the indirect buffer, then gl_Position.',
    ];

  const points = Array.from({ length: positions.length / 4 }, (_, at) => positions.subarray(4 * at, 4 * at + 4));
  if (points.length === 0) return ['count', 'every index is the restart index', 'Check the indices and their type.'];
  const first = `(${Array.from(points[0], valueText).join(', ')})`;
  if (
    2 * points.filter((point) => point.some(Number.isNaN)).length > points.length - 2 &&
    positions.some(Number.isNaN)
  ) {
    return [
      'not-a-number',
      `gl_Position is NaN${uniformsAre(withNaN(inputs), 'NaN')}`,
      'Look for an undefined among the arguments of a matrix or in the vertices, and for a division by zero.',
    ];
  }
  const unset = valuesIn(inputs).filter((uniform) => uniform.columns > 1 && isZero(uniform) && !draw.subject);
  if (unset.length > 0)
    return ['collapsed', `gl_Position is ${first}${uniformsAre(unset, 'all zeros')}`, SETTING_UNIFORMS];
  if (points.length > 1 && points.every((point) => point.every((value, at) => value === points[0][at]))) {
    return [
      'collapsed',
      `every vertex has the same gl_Position, ${first}, so there is no area`,
      'Check the positions in the table, the indices and their type, and the scale of the transform.',
    ];
  }
  if (points.every(([, , , w]) => w <= 0)) {
    return [
      'behind',
      `it lies behind the camera: gl_Position.w is never above 0, as in ${first}`,
      'The camera looks along -z, so move the object to a negative z. A position needs a w of 1, and the projection comes first in the product.',
    ];
  }
  const sides = [
    ['left', 0, -1],
    ['right', 0, 1],
    ['bottom', 1, -1],
    ['top', 1, 1],
  ] as const;
  const side = sides.find(([, axis, sign]) => points.every((point) => sign * point[axis] >= point[3]));
  const inView = 'gl_Position.x and .y must lie between -w and w. Check the matrices, and the order of their product.';
  if (side)
    return ['outside', `it lies outside the view, past the ${side[0]} edge: its first gl_Position is ${first}`, inView];
  if (visible.width < viewport.width || visible.height < viewport.height) return inViewport;
  if (!points.some(([x, y, , w]) => Math.abs(x) <= w && Math.abs(y) <= w)) {
    return ['outside', `it lies outside the view: its first gl_Position is ${first}`, inView];
  }
  return [
    'tiny',
    'its primitives have no area, or cover no pixel centre',
    'Its vertices are in view but in a line or close together: check gl_Position in the table, the indices and their type, and the scale of the transform.',
  ];
}

function lossByClipping({ state }: Draw, { positions }: Measurement): Loss {
  const fix =
    'Keep gl_Position.z between -w and w. Check the near and far planes, that the product is projection * view * model, and that the position has a w of 1.';
  if (state.raster.clipDistances !== 0 || positions.length === 0)
    return ['clipped', 'it was clipped by the near or far plane, or by a clip distance', fix];
  const depth = positions[2] / positions[3];
  return [
    'clipped',
    `it was clipped by the ${depth > 0 ? 'far' : 'near'} plane: z ÷ w is ${valueText(depth)} at its first vertex`,
    fix,
  ];
}

const LOSSES: Partial<Record<Fate, readonly [why: string, fix: string]>> = {
  masked: ['every write is masked off', 'Call gl.colorMask(true, true, true, true), or check the draw buffers.'],
  depth: [
    'every fragment failed the depth test',
    'Call gl.clear with gl.DEPTH_BUFFER_BIT first, and check gl.depthFunc, unless the object is meant to be hidden.',
  ],
  stencil: ['every fragment failed the stencil test', 'Check gl.stencilFunc against what the stencil buffer holds.'],
  discarded: [
    'the fragment shader discarded every fragment',
    'Check the condition of the discard, and the uniforms and textures that it reads.',
  ],
  scissored: ['it lay outside the scissor box', 'Move the box with gl.scissor, or call gl.disable(gl.SCISSOR_TEST).'],
  culled: [
    'every triangle was culled by its facing',
    'Reverse the order of the vertices, change gl.frontFace, or call gl.disable(gl.CULL_FACE).',
  ],
};

/** It names the furthest stage that any of the draw came to. */
export function whyBlank(
  draw: Draw,
  measurement: Measurement,
  inputs: ProgramInputs,
  hider: string | undefined,
): Problem {
  const fate = (Object.keys(LOSSES) as Fate[]).find((each) => measurement.counts[each]);
  const { positions } = measurement;
  if (
    fate === 'depth' &&
    positions.length > 0 &&
    positions.every((value, at) => at % 4 !== 2 || value === positions[at + 1])
  ) {
    const fix =
      "The projection's near plane must be above 0. For a sky that is meant to lie there, call gl.depthFunc(gl.LEQUAL).";
    if (draw.state.depthStencil.depthFunc === GL.LESS)
      return blankProblem({ subject: null }, [
        fate,
        'all of it lies on the far plane, where it fails the depth test',
        fix,
      ]);
  }
  if (fate === 'depth' && hider) {
    const fix = 'Move it in front, or check gl.depthFunc, unless it is meant to be hidden.';
    return blankProblem(draw, [fate, `it failed the depth test against ${hider}`, fix]);
  }
  if (fate) return blankProblem(draw, [fate as Stage, ...LOSSES[fate]!]);
  const [stage, why, fix] = measurement.counts.clipped
    ? lossByClipping(draw, measurement)
    : lossOfVertices(draw, measurement, inputs);
  const turned = valuesIn(inputs).filter(looksTransposed);
  if (turned.length === 0 || !USUAL_STAGES.includes(stage)) return blankProblem(draw, [stage, why, fix]);
  return blankProblem(draw, [
    stage,
    why + uniformsAre(turned, 'perhaps transposed, with a translation in the bottom row'),
    `OpenGL takes a matrix column by column: check the transpose argument. ${fix}`,
  ]);
}

export function coveredProblem(
  { subject, hasDepthTest }: Pick<Draw, 'subject'> & { hasDepthTest: boolean },
  coverer: string,
): Problem {
  const fix = subject?.fixFor('covered') ?? 'Move it in front or draw it later, unless it is meant to be hidden.';
  const text = `is not in the picture: later draws painted over all of it, the last being ${coverer}`;
  // Without the depth test, to paint over things is how a picture is built up.
  return { kind: 'no-pixel', cause: 'covered', text, fix, isUsual: true, isNote: !hasDepthTest };
}

/** By words in the reason why a texture is incomplete. */
const TEXTURE_FIXES = [
  ['needs mipmaps', 'Call gl.generateMipmap after the upload, or set gl.TEXTURE_MIN_FILTER to gl.LINEAR.'],
  ['has no image', 'Upload its image before the draw, while this texture is bound.'],
  ['has no buffer', 'Give it one with gl.texBuffer.'],
  ['cannot be filtered', 'Set gl.TEXTURE_MIN_FILTER and gl.TEXTURE_MAG_FILTER to gl.NEAREST.'],
  [
    'powers of two',
    'Set both wrap modes to gl.CLAMP_TO_EDGE and gl.TEXTURE_MIN_FILTER to gl.LINEAR, or resize the image.',
  ],
  ['', 'Give all its faces and levels sizes and formats that agree.'],
];

function textureProblems({ samplers }: ProgramInputs, isDark: boolean): Problem[] {
  return samplers.flatMap(({ name, unit, texture, fault, isBlank, surface }): Problem[] => {
    const problem = (text: string, fix: string): Problem[] => [
      { kind: 'texture', cause: `${name} ${fault}`, text, fix },
    ];
    if (texture && fault) {
      const fix = TEXTURE_FIXES.find(([words]) => fault.includes(words))![1];
      return problem(
        `reads opaque black from ${name}, because ${texture} on unit ${unit} is incomplete: ${fault}`,
        fix,
      );
    }
    // A shader may well have samplers that this draw does not come to.
    if (!isDark) return [];
    if (!texture) {
      const fix = `Call gl.activeTexture(gl.TEXTURE${unit}) before gl.bindTexture, or give ${name} the number of the right unit with gl.uniform1i.`;
      return problem(`reads opaque black from ${name}, because unit ${unit} has no texture of its kind`, fix);
    }
    if (!isBlank || surface !== null) return [];
    return problem(
      `reads only zeros from ${name}: every texel of ${texture} on unit ${unit} is 0`,
      'Upload its pixels, or draw into it, before this draw.',
    );
  });
}

/** For a draw that made pixels. */
export function problemsOfPaint(
  draw: Draw,
  inputs: ProgramInputs,
  { isBlack, isUnchanged, isClear }: Paint,
): Problem[] {
  const isTransparent = isUnchanged && draw.state.output.colours[0].blend;
  const known = draw.subject?.problems(isBlack && !isTransparent) ?? [];
  if (known.length > 0) return known;
  // three.js binds textures of zeros for the maps that are absent.
  const problems = textureProblems(inputs, (isBlack || isTransparent) && !draw.subject);
  const faulty = withNaN(inputs);
  if (faulty.length > 0) {
    const fix = 'Look for an undefined among the numbers that it is set from, and for a division by zero.';
    problems.push({
      kind: 'uniform',
      cause: namesOf(faulty),
      text: `has NaN in ${namesOf(faulty)}`,
      fix,
      isNote: !isBlack,
    });
  }
  if (problems.length > 0) return problems;

  const zeros = draw.origin.site.isInLibrary ? [] : valuesIn(inputs).filter(isZero);
  if (isTransparent) {
    const why = `blending left every pixel as it was${uniformsAre(zeros, 'all zeros')}`;
    return [blankProblem(draw, ['transparent', why, "Check the alpha of the shader's colour, and gl.blendFunc."])];
  }
  if (isBlack && (zeros.length > 0 || draw.isOnScreen)) {
    const text = `painted only black${uniformsAre(zeros, 'all zeros')}`;
    const fix =
      zeros.length > 0 ? SETTING_UNIFORMS : 'If that is not meant, check its uniforms, textures and vertices.';
    return [{ kind: 'black', cause: namesOf(zeros), text, fix, isNote: zeros.length === 0 }];
  }
  const { blend, writeMask } = draw.state.output.colours[0];
  if (isClear && draw.isOnScreen && !blend && writeMask & 8) {
    const text = `painted with an alpha of 0, which is transparent in a PNG file or a canvas${uniformsAre(zeros, 'all zeros')}`;
    return [
      {
        kind: 'no-pixel',
        cause: 'alpha',
        text,
        fix: "Give the shader's colour an alpha of 1.",
        isNote: draw.origin.site.isInLibrary,
      },
    ];
  }
  if (!isUnchanged || !draw.isOnScreen) return [];
  const fix = 'If that is not meant, give it another colour than its background.';
  return [
    {
      kind: 'no-pixel',
      cause: 'same colour',
      text: 'painted its pixels in the colour that they had already',
      fix,
      isNote: true,
    },
  ];
}
