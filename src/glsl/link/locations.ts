/** Gives locations to vertex attributes and fragment outputs. */
import { LIMITS } from '../../limits';
import { LinkError, type CombinedStage } from '../shader';
import { checkFits, checkLocations, interfaceOf, locationCount, type InterfaceVariable } from './interface';
import type { LinkRequest } from './linked-program';

/** Where the legacy attributes go if it is free, which is where drivers that alias them with generic ones put them. */
const CONVENTIONAL: Readonly<Record<string, number>> = {
  gl_Normal: 2,
  gl_Color: 3,
  gl_SecondaryColor: 4,
  gl_FogCoord: 5,
};

function conventionalLocation({ name, global }: InterfaceVariable): number {
  return global.builtIn ? (CONVENTIONAL[name] ?? 8 + Number(name.at(-1))) : -1;
}

const maskOf = ({ type }: InterfaceVariable, location: number): number =>
  (2 ** locationCount(type) - 1) * 2 ** location;

/** Places those with no location, the largest first, and keeps their order. */
function fillGaps(variables: readonly InterfaceVariable[], limit: number, noun: string): InterfaceVariable[] {
  let taken = 0;
  for (const variable of variables) {
    if (variable.location < 0) continue;
    checkFits(variable, limit, noun);
    taken |= maskOf(variable, variable.location);
  }
  const placed = new Map<InterfaceVariable, number>();
  const waiting = variables.filter(({ location }) => location < 0);
  for (const variable of waiting.sort((a, b) => locationCount(b.type) - locationCount(a.type))) {
    const starts = Array.from({ length: Math.max(0, limit - locationCount(variable.type) + 1) }, (_, i) => i);
    const isFree = (start: number): boolean => start >= 0 && (taken & maskOf(variable, start)) === 0;
    const location = [conventionalLocation(variable), ...starts].find(isFree);
    if (location === undefined) {
      throw new LinkError(`there is no room for the ${noun} '${variable.name}' among the ${limit} locations`);
    }
    taken |= maskOf(variable, location);
    placed.set(variable, location);
  }
  return variables.map((variable) => ({ ...variable, location: placed.get(variable) ?? variable.location }));
}

function boundTo<Binding>(
  bindings: ReadonlyMap<string, Binding>,
  { name, location }: InterfaceVariable,
): Binding | null {
  return location >= 0 ? null : (bindings.get(name) ?? bindings.get(`${name}[0]`) ?? null);
}

export function placeAttributes(stage: CombinedStage, request: LinkRequest): InterfaceVariable[] {
  const declared = interfaceOf(stage, 'in').map((variable) => {
    const bound = variable.name === 'gl_Vertex' ? 0 : boundTo(request.attributeBindings, variable);
    return { ...variable, location: bound ?? variable.location };
  });
  const active = declared.filter(({ global }) => stage.reachable.has(global));
  // Desktop OpenGL lets attributes alias.
  if (request.webgl || (stage.es && stage.version >= 300)) {
    const counted = stage.version >= 300 ? declared : declared.filter(({ global }) => global.used);
    checkLocations(counted, LIMITS.vertexAttributes, 'attribute');
  }
  return fillGaps(active, LIMITS.vertexAttributes, 'attribute');
}

export function placeColours(stage: CombinedStage, request: LinkRequest): InterfaceVariable[] {
  const declared = interfaceOf(stage, 'out')
    .filter(({ global }) => !global.builtIn)
    .map((variable) => {
      const bound = boundTo(request.colourBindings, variable);
      return bound ? { ...variable, location: bound.location, colourIndex: bound.index } : variable;
    })
    .filter(({ global, location }) => location >= 0 || stage.reachable.has(global));
  const colours = fillGaps(declared, LIMITS.drawBuffers, 'fragment output');
  const withIndex = (index: number): InterfaceVariable[] => colours.filter(({ colourIndex }) => colourIndex === index);
  checkLocations(withIndex(0), LIMITS.drawBuffers, 'fragment output');
  checkLocations(withIndex(1), 1, 'dual-source output');
  return colours;
}
