// Bundles the script of the page for an exercise. `flowlatch page --rubric` adds the rubric and n8n's modules.
import { writeFileSync } from 'node:fs';
import { resolve } from 'node:path';
import { build, type Plugin } from 'rolldown';
import { licences } from './plugins/licences.ts';

const INSTALLED = resolve('src/page/exercise/installed.ts');

const inBrowser: Plugin = {
  name: 'in-browser',
  resolveId: {
    filter: { id: /^node:|^\.\.?\/installed\.ts$/ },
    handler(id) {
      if (id === 'node:crypto') return resolve('src/page/exercise/crypto.ts');
      return id.startsWith('node:') ? this.error(`a browser has no ${id}`) : INSTALLED;
    },
  },
};

const { output } = await build({
  input: 'src/page/exercise/main.ts',
  platform: 'browser',
  plugins: [inBrowser, licences],
  write: false,
  transform: {
    inject: { Buffer: [INSTALLED, 'Buffer'], process: [INSTALLED, 'process'] },
    define: { 'import.meta.url': '"file:///"' },
  },
  output: { format: 'iife', minify: true, comments: false },
});
writeFileSync('dist/exercise.js', output[0].code);
writeFileSync('dist/exercise-licences.txt', output.find((file) => file.type === 'asset')!.source);
