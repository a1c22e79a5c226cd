import { createHash } from 'node:crypto';
import { writeFileSync } from 'node:fs';
import { build } from 'rolldown';
import manifest from '../../package.json' with { type: 'json' };
import { pageHtml } from '../../src/page/shell.ts';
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

// The HTML parser would end the script at the first of these, or miss its end after the second.
const code = script.code.replace(/<(?=\/script|!--)/gi, '\\x3C');
const hash = createHash('sha256').update(code).digest('base64');
writeFileSync('dist/flowlatch.html', pageHtml({ code, hash }, manifest.version, notices.source as string));
