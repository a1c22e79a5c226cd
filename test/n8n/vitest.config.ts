import { defineConfig } from 'vitest/config';
import base from '../../vitest.config.ts';

export default defineConfig({
  resolve: base.resolve,
  test: {
    include: ['test/n8n/**/*.test.ts'],
    globalSetup: 'test/n8n/support/setup.ts',
    // All files share one n8n, and with it the names of its tables.
    fileParallelism: false,
    env: base.test?.env,
    isolate: false,
    testTimeout: 180_000,
    hookTimeout: 120_000,
  },
});
