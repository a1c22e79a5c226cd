// zod is over a hundred files, and loading them is a quarter of a build. Templates get this copy in one file.
import { readFileSync } from 'node:fs';
import { build } from 'rolldown';

await build({
  input: 'node_modules/zod/index.js',
  platform: 'node',
  output: {
    file: 'dist/zod.cjs',
    format: 'cjs',
    exports: 'named',
    minify: true,
    postBanner: `/*! zod\n${readFileSync('node_modules/zod/LICENSE', 'utf8')}*/`,
  },
});
