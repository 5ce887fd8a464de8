import { defineConfig } from 'vitest/config';

export default defineConfig({ test: { include: ['compare.test.ts'] } });
