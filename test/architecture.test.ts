import { readdirSync, readFileSync } from 'node:fs';
import { dirname, join, relative, sep } from 'node:path';
import { ts } from 'ts-morph';
import { expect, test } from 'vitest';
import { groupBy } from '../src/common/group-by.ts';
import { reach } from '../src/export/graph.ts';
import { ROOT } from './support/cli.ts';

/** A folder may import from the layers before its own, and from nothing beside or after it. */
const LAYERS = [
  ['common'],
  ['export'],
  ['script'],
  ['nodes'],
  ['analysis', 'lesson'],
  ['lint', 'run'],
  ['compare', 'scenario'],
  ['project'],
  ['builder', 'grade'],
  ['triage', 'instance'],
  ['report'],
  ['page', 'mcp'],
  ['cli', 'index.ts'],
];

const IN_BROWSER = ['common', 'export', 'script', 'nodes', 'analysis', 'lint', 'compare', 'scenario', 'page'];

const SRC = join(ROOT, 'src');
const folderOf = (path: string) => relative(SRC, path).split(sep)[0]!;
const layerOf = (folder: string) => LAYERS.findIndex((layer) => layer.includes(folder));

const sources = readdirSync(SRC, { recursive: true, encoding: 'utf8' })
  .filter((name) => name.endsWith('.ts') && !name.includes('.generated.'))
  .map((name) => {
    const path = join(SRC, name);
    const text = readFileSync(path, 'utf8');
    const imports = ts.preProcessFile(text).importedFiles.map(({ fileName }) => fileName);
    return { name, path, folder: folderOf(path), text, imports };
  });

test('every folder has a layer', () => {
  expect(sources.filter(({ folder }) => layerOf(folder) < 0).map(({ name }) => name)).toEqual([]);
});

test('imports point one way', () => {
  const upward = sources.flatMap(({ name, path, folder, imports }) =>
    imports
      .filter((specifier) => specifier.startsWith('.'))
      .map((specifier) => folderOf(join(dirname(path), specifier)))
      .filter((target) => target !== folder && layerOf(target) >= layerOf(folder))
      .map((target) => `${name} -> ${target}`),
  );
  expect(upward).toEqual([]);
});

/** The files that one loads. An import of types alone loads nothing. */
const targetsOf = ({ path, text }) =>
  [...text.matchAll(/^(?:import|export) (?!type )[^;]*?from '(\.[^']*)'/gm)].map(([, specifier]) =>
    join(dirname(path), specifier),
  );

/** The members of each group that import one another, given who imports whom. */
function cyclesIn(pairs: [from: string, to: string][]) {
  const imported = groupBy(pairs, ([from]) => from);
  const next = (from: string) => imported.get(from)?.map(([, to]) => to) ?? [];
  return [...imported.keys()].filter((start) => reach(next(start), next).has(start));
}

test('no files import one another', () => {
  const pairs = sources.flatMap((source) => targetsOf(source).map((target) => [source.path, target]));
  expect(cyclesIn(pairs).map((path) => relative(SRC, path))).toEqual([]);
});

test('what runs in the browser uses no Node API', () => {
  const usingNode = sources.filter(
    ({ folder, imports }) => IN_BROWSER.includes(folder) && imports.some((name) => name.startsWith('node:')),
  );
  expect(usingNode.map(({ name }) => name)).toEqual([]);
});

test('only the command line prints or sets an exit code', () => {
  const printing = sources.filter(
    ({ folder, text }) => folder !== 'cli' && /\bprocess\.(?:stdout|stderr|exit)/.test(text),
  );
  expect(printing.map(({ name }) => name)).toEqual([]);
});
/** Where a node type may be named: the facts about nodes, their executors, and the DSL's short forms. */
const NAMES_TYPES =
  /^(?:nodes\/|run\/nodes\/|builder\/nodes\/|builder\/import\/short-forms\.ts$|export\/workflow\.ts$)/;

test('node types are named in few places', () => {
  const fullType = /\$\{(?:BASE|LANGCHAIN)\}\w|(?:BASE|LANGCHAIN) \+ '|n8n-nodes-(?:base|langchain)\.[a-z]/;
  const naming = sources.filter(({ name, text }) => {
    const code = text.replace(/\/\*[^]*?\*\/|^\s*\/\/.*|such as .*/gm, '');
    return !NAMES_TYPES.test(name.replaceAll(sep, '/')) && fullType.test(code);
  });
  expect(naming.map(({ name }) => name)).toEqual([]);
});

test('imports point one way between the folders inside a folder', () => {
  const pairs = sources.flatMap((source) =>
    targetsOf(source).flatMap((target) => {
      const [from, to] = [source.path, target].map((path) => relative(SRC, dirname(path)).split(sep));
      const at = from.findIndex((folder, depth) => folder !== to[depth]);
      return at > 0 && at < to.length
        ? [[from, to].map((folders) => folders.slice(0, at + 1).join('/'))]
        : [];
    }),
  );
  expect(pairs.length).toBeGreaterThan(0);
  expect(cyclesIn(pairs)).toEqual([]);
});
