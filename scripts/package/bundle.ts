import { chmodSync, readdirSync, rmSync } from 'node:fs';
import { basename, join } from 'node:path';
import { build } from 'rolldown';
import manifest from '../../package.json' with { type: 'json' };
import { catalogBeside } from './plugins/catalog.ts';
import { licences } from './plugins/licences.ts';

/** Every run of `lint` loads these, so they go into the bundle. The other dependencies load when a command needs them. */
const INLINED = [
  '@exodus/bytes',
  'commander',
  'fastest-levenshtein',
  'eslint-visitor-keys',
  'jsonc-parser',
  'meriyah',
  'picomatch',
];

const external = Object.keys(manifest.dependencies)
  .filter((name) => !INLINED.includes(name))
  .map((name) => new RegExp(`^${name}(/|$)`));

/** `x.worker.ts` becomes `dist/x.worker.cjs`, beside the code that starts it. */
const workers = readdirSync('src', { recursive: true, encoding: 'utf8' })
  .filter((path) => path.endsWith('.worker.ts'))
  .map((path) => [basename(path, '.ts'), join('src', path)]);

rmSync('dist', { recursive: true, force: true });
await build({
  input: { cli: 'src/cli/start.ts', index: 'src/index.ts', ...Object.fromEntries(workers) },
  platform: 'node',
  external,
  plugins: [catalogBeside, licences],
  resolve: { mainFields: ['module', 'main'] },
  // Node 20 starts CommonJS sooner than it starts modules, and `import` loads either.
  output: {
    dir: 'dist',
    format: 'cjs',
    strict: true,
    entryFileNames: '[name].cjs',
    chunkFileNames: '[name]-[hash].cjs',
    comments: false,
    // Every command needs these, and each file more costs Node half a millisecond to find.
    codeSplitting: {
      groups: [{ name: 'core', test: /[\\/]src[\\/](?:common|export|script|nodes|analysis|lint)[\\/]/ }],
    },
  },
});
chmodSync('dist/cli.cjs', 0o755);
