import { defineConfig } from 'vitest/config';

const project = (name: string, include: string[], target: string) => ({
  test: {
    name,
    include,
    // Two versions of Mesa that share one shader cache crash each other.
    env: { ANYGL_TEST_TARGET: target, MESA_SHADER_CACHE_DISABLE: 'true', ANYGL_DEBUG_KERNELS: 'verify' },
    testTimeout: 120_000,
    hookTimeout: 120_000,
    // Tests load the built package as users do, not through Vite's transform.
    server: { deps: { external: [/\/dist\//] } },
  },
});

export default defineConfig({
  test: {
    projects: [
      project('default', ['test/{unit,portable,behaviour,software,package}/**/*.test.ts'], 'software'),
      project('mesa', ['test/portable/**/*.test.ts'], 'mesa'),
      project('native', ['test/{portable,behaviour,native}/**/*.test.ts'], 'native'),
      project('compare', ['test/compare/**/*.test.ts'], 'software'),
    ],
  },
});
