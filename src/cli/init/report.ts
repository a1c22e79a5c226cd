import { join, resolve } from 'node:path';
import { printable } from '../../report/terminal.ts';
import { sheltered } from '../interrupts.ts';
import { print, tell } from '../output.ts';
import { DEPENDENCIES, initProject, type Starter } from './init.ts';

export async function init(folder: string, starter: Starter): Promise<void> {
  const { written, kept } = await sheltered(() => initProject(folder, starter));
  for (const path of written) print(`Created ${printable(join(folder, path))}\n`);
  for (const path of kept) tell(`Kept your ${join(folder, path)}`);

  const packages = Object.entries(DEPENDENCIES).map(([name, version]) => `"${name}@${version}"`);
  const steps = kept.includes('package.json')
    ? [`npm install --save-dev ${packages.join(' ')}`, 'npx vitest run', 'npx flowlatch test']
    : ['npm install', 'npm test'];
  const place = resolve(folder) === process.cwd() ? '' : `, in ${folder}`;
  tell(`\nNext${place}:\n${steps.map((step) => `  ${step}\n`).join('')}`);
  tell('The guide is then in node_modules/flowlatch/docs/authors.md.');
}
