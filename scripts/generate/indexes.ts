import { readdirSync, readFileSync, writeFileSync } from 'node:fs';

/** Lists a folder's default exports, so that a new rule or command is one new file. */
function writeIndex(folder: string, list: string, type: string, typeModule: string): void {
  const files = readdirSync(folder)
    .filter((file) => file.endsWith('.ts') && !file.includes('.generated.'))
    .filter((file) => /^export default /m.test(readFileSync(`${folder}/${file}`, 'utf8')))
    .sort();
  const names = files.map((file) => `$${file.replace(/\.ts$/, '').replaceAll('-', '_')}`);
  const lines = [
    `import type { ${type} } from '${typeModule}';`,
    ...files.map((file, at) => `import ${names[at]} from './${file}';`),
    `export const ${list}: readonly ${type}[] = [${names.join(', ')}];`,
  ];
  writeFileSync(`${folder}/index.generated.ts`, `${lines.join('\n')}\n`);
}

writeIndex('src/lint/rules', 'RULES', 'Rule', '../rule.ts');
writeIndex('src/cli/commands', 'COMMANDS', 'Command', 'commander');
writeIndex('src/nodes/types', 'DECODERS', 'Decoders', '../decoding/decoder.ts');
writeIndex('src/run/nodes', 'EXECUTORS', 'Executors', '../state.ts');
