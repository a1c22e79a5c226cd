// The one script of every HTML report, with the hash by which the report's policy allows it.
import { writeFileSync } from 'node:fs';
import { build } from 'rolldown';
import { inlineScript } from '../../src/cli/inline-script.ts';

const { output } = await build({
  input: 'src/report/html/controls.ts',
  platform: 'browser',
  write: false,
  output: { format: 'iife', minify: true, comments: false },
});
const script = JSON.stringify(inlineScript(output[0].code));
writeFileSync('src/report/html/controls.generated.ts', `export const CONTROLS = ${script};\n`);
