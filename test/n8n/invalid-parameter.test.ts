// Seeded mistakes in sound nodes. What n8n refuses or runs differently must be an error, and what it runs alike none.
import { isDeepStrictEqual } from 'node:util';
import fc from 'fast-check';
import { expect, test } from 'vitest';
import { send } from '../../scripts/n8n/server.ts';
import disabledInN8n from '../../src/lint/rules/disabled-in-n8n.ts';
import responseMode from '../../src/lint/rules/response-mode.ts';
import { fromSketch } from '../../src/nodes/sketch.ts';
import { findingsOf } from '../support/lint.ts';
import { useN8n } from './support/n8n.ts';

const n8n = await useN8n();

const ITEMS = [
  { n: 2, text: 'b', list: [1, 2] },
  { n: 3, text: 'a', list: [3] },
  { n: 1, text: 'a', list: [4] },
];

const when = (leftValue, type, operation, rightValue) => ({
  combinator: 'and',
  conditions: [{ leftValue, operator: { type, operation }, rightValue }],
});

/** Each setting is a default or has an effect on these items, so that losing one shows. */
const SOUND = [
  ['if', { conditions: when('={{ $json.n }}', 'number', 'gt', 1) }],
  ['filter', { conditions: when('={{ $json.text }}', 'string', 'equals', 'a') }],
  ['switch', { rules: { values: [{ conditions: when('={{ $json.n }}', 'number', 'lte', 2) }] } }],
  ['set', { assignments: { assignments: [{ name: 'x', type: 'string', value: '={{ $json.text }}' }] } }],
  ['set', { mode: 'raw', jsonOutput: '{ "x": 1 }' }],
  ['set', { values: { string: [{ name: 'x', value: 'y' }] } }, 2],
  ['sort', { sortFieldsUi: { sortField: [{ fieldName: 'n', order: 'ascending' }] } }],
  ['limit', { maxItems: 2, keep: 'firstItems' }],
  ['splitOut', { fieldToSplitOut: 'list', options: { destinationFieldName: 'one' } }],
  [
    'aggregate',
    {
      fieldsToAggregate: {
        fieldToAggregate: [{ fieldToAggregate: 'n', renameField: true, outputFieldName: 'all' }],
      },
    },
  ],
  ['renameKeys', { keys: { key: [{ currentKey: 'n', newKey: 'm' }] } }],
  ['removeDuplicates', { compare: 'selectedFields', fieldsToCompare: 'text' }],
  ['summarize', { fieldsToSummarize: { values: [{ aggregation: 'sum', field: 'n' }] } }],
].map(([type, parameters, typeVersion]) => ({ type, parameters, ...(typeVersion && { typeVersion }) }));

const CHOICES = new Set(['operation', 'combinator', 'mode', 'order', 'keep', 'compare', 'aggregation']);
const SWITCHES = new Set(['mode', 'compare', 'renameField']);
const isPlainObject = (value) => typeof value === 'object' && !Array.isArray(value);

/** Each gives the members that replace one, or nothing where it does not apply. */
const MISTAKES = {
  'an object for a list': (key, value) => Array.isArray(value) && { [key]: value[0] },
  'a list for an object': (key, value) => isPlainObject(value) && { [key]: [value] },
  'a level left out': (key, value) =>
    isPlainObject(value) &&
    Array.isArray(Object.values(value).at(-1)) && { [key]: Object.values(value).at(-1) },
  'a misspelt name': (key, value) => key !== 'combinator' && key !== 'type' && { [`${key}s`]: value },
  'an invented choice': (key, value) => CHOICES.has(key) && { [key]: `${value}Too` },
  'a switch left out': (key) => SWITCHES.has(key) && {},
  'an empty leftover': (key, value) => ({ [key]: value, [`${key}Note`]: '' }),
};

/** Every way to make one mistake somewhere in a value. */
function* mutations(value, path = '') {
  if (typeof value !== 'object') return;
  for (const [key, inner] of Object.entries(value)) {
    const { [key]: _, ...others } = value;
    for (const [name, mistake] of Array.isArray(value) ? [] : Object.entries(MISTAKES)) {
      const members = mistake(key, inner);
      if (members) yield [`${name} at ${path}${key}`, { ...others, ...members }];
    }
    for (const [name, changed] of mutations(inner, `${path}${key}.`))
      yield [name, Array.isArray(value) ? value.with(key, changed) : { ...value, [key]: changed }];
  }
}

const sketchOf = (nodes, routes = Object.keys(nodes).map((name) => `Start > ${name}`)) => ({
  nodes: { Start: 'manualTrigger', ...nodes },
  routes,
  rest: { pinData: { Start: ITEMS.map((json) => ({ json })) } },
});

/** What each node puts out. Nodes run side by side, and a batch in which one fails is halved. */
async function outputsOf(nodes) {
  const runData = await run(sketchOf(Object.fromEntries(nodes.map((node, at) => [`N${at}`, node]))));
  if (runData)
    return nodes.map((_, at) =>
      runData[`N${at}`][0].data?.main.map((items) => items?.map(({ json }) => json)),
    );
  if (nodes.length === 1) return ['fails'];
  const half = nodes.length >> 1;
  return [...(await outputsOf(nodes.slice(0, half))), ...(await outputsOf(nodes.slice(half)))];
}

async function run(sketch) {
  try {
    const { status, execution } = await n8n.execute(await n8n.load(fromSketch(sketch)));
    return status === 'success' ? execution.data.resultData.runData : undefined;
  } catch (error) {
    if (!/^POST \/workflows\S*: [45]\d\d/.test(error.message)) throw error;
    return undefined;
  }
}

const severitiesOf = (node) =>
  findingsOf('invalid-parameter', sketchOf({ Node: node })).map(({ severity }) => severity);

test('lint and n8n agree on seeded mistakes', { timeout: 240_000 }, async () => {
  const all = SOUND.flatMap((sound, of) =>
    [...mutations(sound.parameters)].map(([name, parameters]) => ({
      name: `node ${of}: ${name}`,
      of,
      node: { ...sound, parameters, onError: 'continueRegularOutput' },
    })),
  );
  const [mutants] = fc.sample(fc.subarray(all, { minLength: 160, maxLength: 160 }), { seed: 1, numRuns: 1 });
  const expected = await outputsOf(SOUND);
  expect(expected).not.toContain('fails');
  expect(SOUND.flatMap(severitiesOf)).toEqual([]);

  const outputs = await outputsOf(mutants.map(({ node }) => node));
  const disagreements = mutants.flatMap(({ name, of, node }, at) => {
    const isHarmed = !isDeepStrictEqual(outputs[at], expected[of]);
    const found = severitiesOf(node);
    return isDeepStrictEqual(found, isHarmed ? ['error'] : [])
      ? []
      : `${name}: ${JSON.stringify(outputs[at])}, ${found.join()}`;
  });
  expect(disagreements).toEqual([]);
});

test.each([
  ['invalid-parameter', { type: 'renameKeys', parameters: { keys: { key: { currentKey: 'n' } } } }],
  ['unknown-node', { type: 'nodes-base.noOp' }],
  ['disabled-in-n8n', { type: 'executeCommand', disabled: true }],
  ['unknown-node', { type: 'set', typeVersion: 2.5 }],
])('%s: %j stops the run even as a spare node', async (rule, Spare) => {
  const sketch = sketchOf({ Next: 'noOp', Spare }, ['Start > Next']);
  expect(await run(sketch)).toBeUndefined();
  expect(findingsOf(rule, sketch)).toMatchObject([{ severity: expect.stringMatching(/error|warning/) }]);
});

test('n8n denies $env, and runs the good example', async () => {
  expect(await run(disabledInN8n.examples.bad)).toBeUndefined();
  expect(await run(disabledInN8n.examples.good)).toBeDefined();
});

test.each([
  ['bad', 500],
  ['good', 200],
])("response-mode's %s example answers %i", async (example, status) => {
  const id = await n8n.load(fromSketch(responseMode.examples[example]));
  await n8n.api('POST', `/workflows/${id}/activate`);
  try {
    await expect
      .poll(async () => (await send(`${n8n.access.url}/webhook/orders`, 'GET', {})).status, {
        timeout: 10_000,
      })
      .toBe(status);
  } finally {
    await n8n.api('POST', `/workflows/${id}/deactivate`);
  }
});
