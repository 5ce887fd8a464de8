// Shows how the time to compile and link grows with a shader: npm run bundle && npx tsx bench/compile-growth.ts
import { createContext } from 'anygl';
import { Bench } from 'tinybench';
import { GROWING } from '../test/support/extreme-shaders';
import { repeatedFragment } from '../test/support/three-shaders';

const gl = createContext({ width: 1, height: 1, threads: 1 });
let builds = 0;

function build(source: string): void {
  // No two sources are the same, so that no cache can answer.
  const program = gl.createShaderProgramv(gl.FRAGMENT_SHADER, [`${source}\n// ${builds++}`]);
  if (!gl.getProgramParameter(program, gl.LINK_STATUS)) throw new Error(gl.getProgramInfoLog(program) ?? '');
  gl.deleteProgram(program);
}

function milliseconds(source: string): number {
  const bench = new Bench({ time: 0, iterations: 5, warmupTime: 0, warmupIterations: 3, throws: true });
  const [{ result }] = bench.add('build', () => build(source), { async: false }).runSync();
  return result.state === 'completed' ? result.latency.min : NaN;
}

const shapes: [string, (scale: number) => string][] = [
  ["three.js's physical material", repeatedFragment],
  ...Object.entries(GROWING).map(([name, source]): [string, (scale: number) => string] => [
    `500 ${name}`,
    (scale) => `#version 450\n${source(500 * scale)}`,
  ]),
];

console.table(
  shapes.map(([shader, source]) => {
    const [small, large] = [1, 10].map((scale) => milliseconds(source(scale)));
    return { shader, ms: +small.toFixed(1), 'ms at 10×': +large.toFixed(1), ratio: +(large / small).toFixed(1) };
  }),
);
gl.destroy();
