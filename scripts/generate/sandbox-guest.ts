// Bundles the code that runs inside QuickJS into strings.
import { writeFileSync } from 'node:fs';
import { build } from 'rolldown';

const FOLDER = 'src/run/sandbox/guest';

/** A part that is compiled on first use. It gets the modules that hold state from `libraries.ts`. */
async function part(file: string): Promise<string> {
  const { output } = await build({
    input: `${FOLDER}/${file}`,
    external: (id, _, isResolved) => isResolved && /guest[\\/](?:dates|libraries|wall)\.ts$/.test(id),
    write: false,
    output: { format: 'cjs', minify: true, paths: () => 'guest' },
  });
  return output[0].code;
}

const { output } = await build({
  input: `${FOLDER}/main.ts`,
  write: false,
  output: { format: 'iife', name: 'guest', minify: true },
});
const sources = {
  GUEST: output[0].code,
  HELPERS: await part('helpers/index.ts'),
  NODE_GLOBALS: await part('node-globals.ts'),
};
writeFileSync(
  `${FOLDER}.generated.ts`,
  Object.entries(sources)
    .map(([name, source]) => `export const ${name}: string = ${JSON.stringify(source)};\n`)
    .join(''),
);
