import { fileURLToPath } from 'node:url';
import { defineConfig } from 'vitest/config';

export default defineConfig({
  resolve: { alias: { flowlatch: fileURLToPath(new URL('src/index.ts', import.meta.url)) } },
  test: {
    include: ['test/**/*.test.ts'],
    exclude: ['test/n8n/**'],
    // The tests' own configs count as the user's. test/project/trust.test.ts turns this off.
    env: { FLOWLATCH_TRUST: '.' },
    isolate: false,
    testTimeout: 120_000,
    hookTimeout: 120_000,
  },
});
