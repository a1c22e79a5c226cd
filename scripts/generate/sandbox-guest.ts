// Bundles the code that runs inside QuickJS into a string.
import { writeFileSync } from 'node:fs';
import { build } from 'rolldown';

const { output } = await build({
  input: 'src/run/sandbox/guest/main.ts',
  write: false,
  output: { format: 'iife', name: 'guest', minify: true },
});
writeFileSync(
  'src/run/sandbox/guest.generated.ts',
  `export const GUEST: string = ${JSON.stringify(output[0].code)};\n`,
);
