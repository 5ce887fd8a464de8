import { choiceOption, settingsFrom, type Settings } from '../gl/options';

/** The second argument of `getContext`. */
export interface ContextAttributes extends WebGLContextAttributes {
  /** `'software'`, the default, needs nothing. `'native'` is the system's driver, through EGL. */
  device?: 'software' | 'native';
  /** How many threads draw; the default is ANYGL_THREADS, or else the cores that the process may use, and 1 starts no worker. */
  threads?: number;
  /** The loop iterations that one shader invocation may run before the context is lost. */
  fuel?: number;
  /** The milliseconds that one call or wait may take before the context is lost. ANYGL_TIMEOUT sets the default, which is none. */
  timeout?: number;
}

export type Attributes = Required<Omit<WebGLContextAttributes, 'xrCompatible'>> & { xrCompatible: boolean };

const flag = (value: unknown, fallback: boolean): boolean => (value === undefined ? fallback : Boolean(value));

/** As in a browser, what is not an object stands for the defaults. */
export function readAttributes(value: unknown): { attributes: Attributes; settings: Settings } {
  const given: ContextAttributes = typeof value === 'object' && value !== null ? value : {};
  const attributes = {
    alpha: flag(given.alpha, true),
    antialias: flag(given.antialias, true),
    depth: flag(given.depth, true),
    desynchronized: flag(given.desynchronized, false),
    failIfMajorPerformanceCaveat: flag(given.failIfMajorPerformanceCaveat, false),
    powerPreference: choiceOption('powerPreference', given.powerPreference, [
      'default',
      'low-power',
      'high-performance',
    ]),
    premultipliedAlpha: flag(given.premultipliedAlpha, true),
    preserveDrawingBuffer: flag(given.preserveDrawingBuffer, false),
    stencil: flag(given.stencil, false),
    xrCompatible: false,
  };
  const { device, threads, fuel, timeout } = given;
  return { attributes, settings: settingsFrom({ device, threads, fuel, timeout }) };
}
