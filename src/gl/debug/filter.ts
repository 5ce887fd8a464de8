import * as GL from '../../constants.generated';

export const SOURCES: readonly number[] = [
  GL.DEBUG_SOURCE_API,
  GL.DEBUG_SOURCE_SHADER_COMPILER,
  GL.DEBUG_SOURCE_WINDOW_SYSTEM,
  GL.DEBUG_SOURCE_THIRD_PARTY,
  GL.DEBUG_SOURCE_APPLICATION,
  GL.DEBUG_SOURCE_OTHER,
];

export const TYPES: readonly number[] = [
  GL.DEBUG_TYPE_ERROR,
  GL.DEBUG_TYPE_DEPRECATED_BEHAVIOR,
  GL.DEBUG_TYPE_UNDEFINED_BEHAVIOR,
  GL.DEBUG_TYPE_PORTABILITY,
  GL.DEBUG_TYPE_PERFORMANCE,
  GL.DEBUG_TYPE_MARKER,
  GL.DEBUG_TYPE_PUSH_GROUP,
  GL.DEBUG_TYPE_POP_GROUP,
  GL.DEBUG_TYPE_OTHER,
];

export const SEVERITIES: readonly number[] = [
  GL.DEBUG_SEVERITY_LOW,
  GL.DEBUG_SEVERITY_MEDIUM,
  GL.DEBUG_SEVERITY_HIGH,
  GL.DEBUG_SEVERITY_NOTIFICATION,
];

const ALL_SEVERITIES = 15;
const ALL_BUT_LOW = 14;

/** The messages of one source and type. Each number has a bit for each severity that passes. */
interface Rule {
  severities: number;
  readonly byId: Map<number, number>;
}

const keyOf = (source: number, type: number): number => SOURCES.indexOf(source) * TYPES.length + TYPES.indexOf(type);
const bitOf = (severity: number): number => 1 << SEVERITIES.indexOf(severity);

/** Which messages a debug group lets through. */
export class MessageFilter {
  private readonly rules = new Map<number, Rule>();

  copy(): MessageFilter {
    const copy = new MessageFilter();
    for (const [key, { severities, byId }] of this.rules) copy.rules.set(key, { severities, byId: new Map(byId) });
    return copy;
  }

  passes(source: number, type: number, id: number, severity: number): boolean {
    const rule = this.rules.get(keyOf(source, type));
    return ((rule?.byId.get(id) ?? rule?.severities ?? ALL_BUT_LOW) & bitOf(severity)) !== 0;
  }

  setIds(source: number, type: number, ids: readonly number[], enabled: boolean): void {
    for (const id of ids) this.ruleFor(source, type).byId.set(id, enabled ? ALL_SEVERITIES : 0);
  }

  /** Each of the first three may be DONT_CARE. */
  setAll(source: number, type: number, severity: number, enabled: boolean): void {
    const bits = severity === GL.DONT_CARE ? ALL_SEVERITIES : bitOf(severity);
    const change = (severities: number): number => (enabled ? severities | bits : severities & ~bits);
    for (const eachSource of source === GL.DONT_CARE ? SOURCES : [source]) {
      for (const eachType of type === GL.DONT_CARE ? TYPES : [type]) {
        const rule = this.ruleFor(eachSource, eachType);
        rule.severities = change(rule.severities);
        for (const [id, severities] of rule.byId) rule.byId.set(id, change(severities));
      }
    }
  }

  private ruleFor(source: number, type: number): Rule {
    const rule = this.rules.get(keyOf(source, type)) ?? { severities: ALL_BUT_LOW, byId: new Map() };
    this.rules.set(keyOf(source, type), rule);
    return rule;
  }
}
