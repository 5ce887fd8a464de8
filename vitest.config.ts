import { defineConfig } from 'vitest/config';
import { MACHINE_ENCODERS } from './test/support/encoders.ts';

const project = (name: string, include: string[], target: string, env = {}) => ({
  test: {
    name,
    include,
    // Two versions of Mesa that share one shader cache crash each other.
    env: { ANYGL_TEST_TARGET: target, MESA_SHADER_CACHE_DISABLE: 'true', ANYGL_DEBUG_KERNELS: 'verify', ...env },
    testTimeout: 120_000,
    hookTimeout: 120_000,
    // Tests load the built package as users do, not through Vite's transform.
    server: { deps: { external: [/\/dist\//] } },
  },
});

/** Few tests draw enough to turn a kernel hot, so these run again with each kind of machine code forced. */
const DRAWING = [
  'test/portable/{buffer-texture-formats,compute,draws,feedback,fixed-function,fragment-operations}.test.ts',
  'test/portable/{framebuffers,landmark-values,legacy-vertices,pixel-conversion,primitives,queries}.test.ts',
  'test/portable/{sample-coverage,sampling,shader-*,shading-language,texture*,uniforms,vertex-arrays}.test.ts',
  'test/software/{fill-rule,fuel,large-points,sampler-*,shader-arithmetic,shader-bounds,shader-limits}.test.ts',
  'test/behaviour/{draw-bounds,texels}.test.ts',
];

export default defineConfig({
  test: {
    projects: [
      project('default', ['test/{unit,portable,behaviour,software,package}/**/*.test.ts'], 'software'),
      ...MACHINE_ENCODERS.map((name) => project(`default-${name}`, DRAWING, 'software', { ANYGL_KERNELS: name })),
      project('mesa', ['test/portable/**/*.test.ts'], 'mesa'),
      project('native', ['test/{portable,behaviour,native}/**/*.test.ts'], 'native'),
      project('compare', ['test/compare/**/*.test.ts'], 'software'),
    ],
  },
});
