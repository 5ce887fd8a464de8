/** A draw's fixed state, in words. */
import * as GL from '../../constants.generated';
import { enumName } from '../../gl/errors';
import type { Rectangle, StencilFace } from '../../gl/snapshot/for-tools';
import type { DrawSetup } from '../run/observed';
import type { DrawRecord, Settings } from '../data/report';
import { valueText } from '../data/words';

const onOff = (on: boolean): string => (on ? 'on' : 'off');
const hex = (mask: number): string => `0x${(mask >>> 0).toString(16)}`;

/** `enumName` prints these two as numbers, since 0 and 1 have many names. */
const nameOf = (value: number): string => ['ZERO', 'ONE'][value] ?? enumName(value);

export const areaText = ({ x, y, width, height }: Rectangle): string => `${width}×${height} at ${x}, ${y}`;

function faceText({ func, reference, readMask, writeMask, fail, depthFail, pass }: StencilFace): string {
  const operations = `fail ${nameOf(fail)}, depth fail ${nameOf(depthFail)}, pass ${nameOf(pass)}`;
  return `${enumName(func)} ${reference}, read mask ${hex(readMask)}, write mask ${hex(writeMask)}; ${operations}`;
}

function outputSettings({ output, target }: DrawSetup): Settings {
  const colours = output.colours.slice(0, target?.colours.length ?? 1).flatMap((colour, index, all) => {
    const suffix = all.length > 1 ? ` ${index}` : '';
    const rgb = `${enumName(colour.equationRgb)}(${nameOf(colour.sourceRgb)}, ${nameOf(colour.destinationRgb)})`;
    const alpha = `${enumName(colour.equationAlpha)}(${nameOf(colour.sourceAlpha)}, ${nameOf(colour.destinationAlpha)})`;
    return [
      [`blend${suffix}`, !colour.blend ? 'off' : rgb === alpha ? rgb : `${rgb}, alpha ${alpha}`],
      [`colour mask${suffix}`, [...'RGBA'].filter((_, bit) => colour.writeMask & (1 << bit)).join('') || 'none'],
    ];
  });
  return {
    ...Object.fromEntries(colours),
    'blend colour': output.blendColour.map(valueText).join(', '),
    'sRGB conversion': onOff(output.srgb),
    ...(output.logicOp !== null && { 'logic operation': enumName(output.logicOp) }),
  };
}

export function describeFixedState(state: DrawSetup): DrawRecord['state'] {
  const { view, raster, depthStencil } = state;
  const hasOffset = raster.offsetFill || raster.offsetLine || raster.offsetPoint;
  return {
    View: {
      viewport: areaText(view.viewport),
      scissor: view.scissor ? areaText(view.scissor) : 'off',
      'depth range': `${valueText(view.near)} to ${valueText(view.far)}`,
      ...(raster.depthClamp && { 'depth clamp': 'on' }),
      ...(raster.clipOriginUpper && { 'clip origin': 'UPPER_LEFT' }),
      ...(raster.clipDepthZeroToOne && { 'clip depth': 'ZERO_TO_ONE' }),
      ...(raster.clipDistances !== 0 && { 'clip distances': hex(raster.clipDistances) }),
    },
    Rasteriser: {
      ...(raster.discard && { discard: 'on' }),
      cull: raster.cull === GL.NONE ? 'off' : enumName(raster.cull),
      'front face': enumName(raster.frontFace),
      'polygon mode': [...new Set([raster.frontMode, raster.backMode])].map(enumName).join(', '),
      'polygon offset': hasOffset
        ? `factor ${valueText(raster.offsetFactor)}, units ${valueText(raster.offsetUnits)}`
        : 'off',
      'line width': valueText(raster.lineWidth),
      'point size': raster.programPointSize ? 'from the shader' : valueText(raster.pointSize),
      'alpha to coverage': onOff(raster.alphaToCoverage),
      ...((state.target?.samples ?? 1) > 1 && {
        multisample: onOff(raster.multisample),
        'sample mask': hex(raster.sampleMask),
      }),
    },
    'Depth and stencil': {
      'depth test': depthStencil.depthTest ? enumName(depthStencil.depthFunc) : 'off',
      'depth write': onOff(depthStencil.depthWrite),
      ...(depthStencil.stencilTest
        ? { 'stencil front': faceText(depthStencil.front), 'stencil back': faceText(depthStencil.back) }
        : { 'stencil test': 'off' }),
    },
    Output: outputSettings(state),
  };
}
