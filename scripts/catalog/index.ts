// Writes src/nodes/catalog/nodes.json and search-words.json from the node descriptions in n8n's packages.
import { execFileSync } from 'node:child_process';
import { mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import type { INodeTypeDescription } from 'n8n-workflow';
import { condense } from '../../src/nodes/catalog/condense.ts';
import { searchWordsOf } from '../../src/nodes/catalog/search-words.ts';
import { tabulatePorts } from './ports.ts';

/** The packages of n8n 2.41. */
const PACKAGES = { 'n8n-nodes-base': '2.41.2', '@n8n/n8n-nodes-langchain': '2.41.1' };

function download(name: string, version: string): INodeTypeDescription[] {
  const cwd = mkdtempSync(join(tmpdir(), 'flowlatch-catalog-'));
  const run = (command: string, ...args: string[]): string =>
    execFileSync(command, args, { cwd, encoding: 'utf8', maxBuffer: Infinity });
  try {
    const archive = run('npm', 'pack', '--silent', `${name}@${version}`).trim();
    return JSON.parse(run('tar', 'xzOf', archive, 'package/dist/types/nodes.json')) as INodeTypeDescription[];
  } finally {
    rmSync(cwd, { recursive: true });
  }
}

const types = new Map<string, INodeTypeDescription[]>();
for (const [name, version] of Object.entries(PACKAGES)) {
  for (const description of download(name, version)) {
    const type = `${name}.${description.name}`;
    types.set(type, [...(types.get(type) ?? []), description]);
  }
}

function write(name: string, entryOf: (descriptions: INodeTypeDescription[]) => unknown): void {
  const entries = [...types.keys()].sort().map((type) => [type, entryOf(types.get(type)!)]);
  const file = new URL(`../../src/nodes/catalog/${name}`, import.meta.url);
  writeFileSync(file, `${JSON.stringify(Object.fromEntries(entries), null, 1)}\n`);
}

// Each type is JSON inside a string, so that a run parses only the types that it meets.
write('nodes.json', (all) => JSON.stringify(all.map((one) => condense(one, tabulatePorts))));
write('search-words.json', searchWordsOf);
console.log(`${types.size} node types`);
