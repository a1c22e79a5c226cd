import { writeFileSync } from 'node:fs';
import { build } from 'rolldown';
import manifest from '../../package.json' with { type: 'json' };
import { pageHtml } from '../../src/page/shell.ts';
import { inlineScript } from '../../src/cli/inline-script.ts';
import { licences } from './plugins/licences.ts';

const { output } = await build({
  input: 'src/page/main.ts',
  platform: 'browser',
  plugins: [licences],
  write: false,
  output: { format: 'iife', minify: true, comments: false },
});
const [script] = output;
const notices = output.find((file) => file.type === 'asset')!;

writeFileSync(
  'dist/flowlatch.html',
  pageHtml(inlineScript(script.code), manifest.version, notices.source as string),
);
