import { readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import fc from 'fast-check';
import { expect, test } from 'vitest';
import { toTemplate } from '../../../src/builder/import/import.ts';
import * as dsl from '../../../src/builder/index.ts';
import { loaderFor } from '../../../src/builder/templates/load.ts';
import { isObject } from '../../../src/common/json.ts';
import { toWorkflow } from '../../../src/export/workflow.ts';
import { fromSketch } from '../../../src/nodes/sketch.ts';
import { routesOf, typeErrorsIn } from '../../support/builder.ts';
import { folderWith } from '../../support/cli.ts';
import { anyWorkflow } from './arbitrary.ts';

const sourceOf = (json) => toTemplate(toWorkflow(json), 'Copied');

function buildOf(source: string, path = join(folderWith(), 'template.ts')) {
  writeFileSync(path, source);
  return loaderFor(dsl)(path);
}

/** `order` is that of the nodes after each output, on which execution order v0 depends. */
const essence = (json) => ({
  nodes: Object.fromEntries(
    json.nodes.map((node) => [`"${node.name}"`, JSON.stringify({ ...node, id: 0 }, sortKeys)]),
  ),
  routes: routesOf(json).sort(),
  order: toWorkflow(json)
    .connections.filter(({ kind }) => kind === 'main')
    .map(({ from, output, to, path }) => [from.name, output, path.at(-1), to.name].join())
    .sort(),
  settings: json.settings ?? {},
});

const sortKeys = (_, value) =>
  isObject(value) ? Object.fromEntries(Object.entries(value).sort(([a], [b]) => (a < b ? -1 : 1))) : value;

test('import and then build is the identity, and the source type-checks', async () => {
  const folder = folderWith({ 'templates/.keep': '' });
  const sources: string[] = [];
  await fc.assert(
    fc.asyncProperty(anyWorkflow, async (json) => {
      const source = await sourceOf(json);
      expect(
        essence(await buildOf(source, join(folder, `templates/${sources.push(source)}.ts`))),
        source,
      ).toEqual(essence(json));
    }),
    { seed: 5, numRuns: 250, endOnFailure: true },
  );
  expect(typeErrorsIn(folder)).toEqual({});
  const forms = [
    '.set(',
    '.if(',
    '.switch(',
    '.code(',
    '.backTo(',
    'join(',
    'subNode(',
    'connect(',
    'untyped(',
    'text`',
    'order:',
  ];
  expect(forms.filter((form) => !sources.some((source) => source.includes(form)))).toEqual([]);
});

test("the lesson's workflow comes back in the short forms, and builds to the same nodes", async () => {
  const json = JSON.parse(readFileSync('workflows/lab.json', 'utf8'));
  const source = await sourceOf(json);
  expect(source).toContain(".if('Attempt 1 Valid?', (item) => item.valid)");
  expect(source).toContain("queue_id: concat(item.item_id, '-candidate')");
  expect(source).toContain(".insert('Write Candidate', aiCandidateQueue, (item) => item)");
  expect(source).toContain("SOURCE_TEXT: ${$('Synthetic Input').source_text}");
  expect(source.split('JSON.parse')).toHaveLength(2);
  expect(source).not.toMatch(/\.node\(|expr\(|untyped|rows:/);
  expect(essence(await buildOf(source))).toEqual(essence(json));
});

test('a loop, a merge, an error output and a note come back as they were written', async () => {
  const looped = dsl.manual().loop('Each', (batch) => batch.node('Pause', 'wait@1.1'), { batchSize: 5 });
  const risky = looped.code('Risky', 'return []', { onError: 'continueErrorOutput' });
  const json = dsl.workflow('W', [dsl.merge('Both', [risky, risky.on('error')]), dsl.note('Note', 'Hello')]);
  const source = await sourceOf(json);
  for (const form of [
    "(batch) => batch.node('Pause', 'wait@1.1'), { batchSize: 5 })",
    "merge('Both', [risky, risky.on('error')])",
    "note('Note', 'Hello')",
  ])
    expect(source).toContain(form);
  expect(essence(await buildOf(source))).toEqual(essence(json));
});

test('references to other templates come back as they were written', async () => {
  const route = dsl.manual().node('Save', 'executeWorkflow@1.2', { workflowId: dsl.reference('Orders') });
  const json = dsl.workflow('W', route, { errorWorkflow: 'Failures' });
  const source = await sourceOf(json);
  expect(source).toContain("workflowId: reference('Orders')");
  expect(source).toContain("errorWorkflow: 'Failures'");
  expect(source).not.toMatch(/workflow:|settings|untyped/);
  expect(essence(await buildOf(source))).toEqual(essence(json));
});

test('pinned data and the description are kept, and the workflow is disabled', async () => {
  const kept = { pinData: { T: [{ json: { a: '=1' } }] }, description: 'Ours' };
  const ofOneCopy = {
    id: 'x',
    versionMetadata: { name: 'v1' },
    homeProject: { name: 'Owner <owner@example.com>' },
  };
  const built = await buildOf(
    await sourceOf(
      fromSketch({ nodes: { T: 'manualTrigger' }, rest: { ...kept, ...ofOneCopy, active: true } }),
    ),
  );
  expect(built).toMatchObject({ ...kept, name: 'Copied', active: false });
  expect(Object.keys(ofOneCopy).filter((key) => key in built)).toEqual([]);
});

const pinning = (json) => fromSketch({ nodes: { T: 'manualTrigger' }, rest: { pinData: { T: [{ json }] } } });

test('a list of more values than a call may have arguments comes back', async () => {
  const json = pinning({ bytes: Array.from({ length: 150_000 }, () => 7) });
  expect((await buildOf(await sourceOf(json))).pinData).toEqual(json.pinData);
});

test('a Switch whose outputs have no names type-checks', async () => {
  const always = dsl.is.number.equals(1, 1);
  const fork = dsl.manual().switch('Which', { 0: always, 1: always });
  const source = await sourceOf(
    dsl.workflow('W', [fork.on(0).node('A', 'noOp@1'), fork.on(1).node('B', 'noOp@1')]),
  );
  expect(source).toContain(".switch('Which'");
  expect(typeErrorsIn(folderWith({ 'templates/a.ts': source }))).toEqual({});
});

test('a node can have any name that the loader uses', async () => {
  const names = ['Exports', 'Require', 'Module', 'Jiti import', 'jitiESMResolve', '__dirname'];
  const json = fromSketch({ nodes: Object.fromEntries(names.map((name) => [name, 'noOp'])) });
  expect(essence(await buildOf(await sourceOf(json))).nodes).toEqual(essence(json).nodes);
});

test('a chain of 2,000 nodes comes back', async () => {
  const names = Array.from({ length: 2000 }, (_, at) => `N${at}`);
  const json = fromSketch({
    nodes: Object.fromEntries(names.map((name) => [name, 'noOp'])),
    routes: [names.join(' > ')],
  });
  expect(routesOf(await buildOf(await sourceOf(json)))).toEqual(routesOf(json));
});

const node = (name) => ({ name, type: 'n8n-nodes-base.noOp', typeVersion: 1, parameters: {} });

test.each([
  [{ nodes: [node('A'), node('A')] }, 'two nodes are named "A"'],
  [{ nodes: [node('')] }, 'has no name'],
  [{ nodes: [node('A')], connections: { A: { main: [[{ node: 'B', index: 0 }]] } } }, 'no node is named "B"'],
  [
    { nodes: [node('A')], connections: { A: [[{ node: 'A', index: 0 }]] } },
    'the connections of "A" are malformed',
  ],
])('refuses what n8n refuses (%#)', async (json, message) => {
  await expect(sourceOf(json)).rejects.toThrow(message);
});
