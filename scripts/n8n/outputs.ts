// Writes src/run/answers/outputs.json: the fields of each app node's output, from the schemas that n8n ships.
import { existsSync, readdirSync, readFileSync, writeFileSync } from 'node:fs';
import { createRequire } from 'node:module';
import { dirname, join, sep } from 'node:path';
import { isObject, type Json, type JsonObject } from '../../src/common/json.ts';
import { BASE } from '../../src/export/workflow.ts';
import { installN8n } from './install.ts';

const BLANKS: Record<string, Json> = {
  string: '',
  number: 0,
  integer: 0,
  boolean: false,
  array: [],
  object: {},
};

/** Deeper fields would make an entry too long to paste. */
const DEEPEST = 3;

function blankOf({ type, properties, items }: JsonObject, depth: number): Json {
  if (depth < DEEPEST && isObject(properties))
    return Object.fromEntries(
      Object.entries(properties).map(([name, field]) => [name, blankOf(field as JsonObject, depth + 1)]),
    );
  if (depth < DEEPEST && isObject(items) && items.properties) return [blankOf(items, depth + 1)];
  return BLANKS[[type].flat()[0] as string] ?? null;
}

const read = (path: string): JsonObject => JSON.parse(readFileSync(path, 'utf8')) as JsonObject;
const base = dirname(createRequire(installN8n().n8n).resolve('n8n-nodes-base/package.json'));
const outputs: Record<string, string> = {};

for (const [name, known] of Object.entries(read(join(base, 'dist/known/nodes.json')))) {
  const folder = join(base, dirname((known as JsonObject).sourcePath as string), '__schema__');
  // A trigger shares the folder of its app's node.
  if (!existsSync(folder) || name.endsWith('Trigger')) continue;
  // A later version takes the place of an earlier one with the same major number.
  for (const file of readdirSync(folder, { recursive: true, encoding: 'utf8' }).sort()) {
    if (!file.endsWith('.json')) continue;
    const [version, ...operation] = file.slice(1, -'.json'.length).split(sep);
    const item = blankOf(read(join(folder, file)), 0);
    if (isObject(item))
      outputs[[BASE + name, parseInt(version!), ...operation].join(' ')] = JSON.stringify(item);
  }
}

writeFileSync(
  new URL('../../src/run/answers/outputs.json', import.meta.url),
  `${JSON.stringify(outputs, null, 1)}\n`,
);
console.log(`${Object.keys(outputs).length} operations`);
