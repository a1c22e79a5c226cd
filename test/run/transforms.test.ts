import { createHash, createHmac } from 'node:crypto';
import { describe, expect, test } from 'vitest';
import { run } from '../../src/run/index.ts';
import { code, flow, node, ONE, set } from './support/nodes.ts';

// test/n8n/transforms.test.ts and helpers.test.ts hold these nodes and helpers to real n8n, on random cases.
const ORDERS = [
  { ref: 'A', shop: 'north', total: 30 },
  { ref: 'b', shop: 'south', total: 5 },
  { ref: 'C', shop: 'north', total: 12 },
  { ref: 'A', shop: 'north', total: 30 },
];
const [A, B, C] = ORDERS;

async function outputOf(nodes, options = {}, items = ORDERS) {
  const { status, error, unsupported, route } = await run(flow(nodes, { items }), options);
  expect(error ?? unsupported ?? status).toBe('success');
  return route.at(-1).outputs[0];
}

const valueOf = async (source, options) =>
  (await outputOf({ A: set({ value: `={{ JSON.stringify(${source}) }}` }) }, options, [A]))
    .map(({ value }) => JSON.parse(value))
    .at(0);

const resultOf = async (source, options) => (await outputOf({ A: code(source) }, options))[0];

const NOW = { now: '2024-03-04T15:00:00Z' };
const SUM = {
  fieldsToSummarize: { values: [{ aggregation: 'sum', field: 'total' }] },
  fieldsToSplitBy: 'shop',
};

test.for([
  ['limit', { maxItems: 2, keep: 'lastItems' }, [C, A]],
  ['sort', { sortFieldsUi: { sortField: [{ fieldName: 'ref', order: 'descending' }] } }, [C, B, A, A]],
  ['sort', { type: 'code', code: 'return a.json.total - b.json.total' }, [B, C, A, A]],
  ['removeDuplicates', {}, [A, B, C]],
  [
    'aggregate',
    { fieldsToAggregate: { fieldToAggregate: [{ fieldToAggregate: 'total' }] } },
    [{ total: [30, 5, 12, 30] }],
  ],
  [
    'summarize',
    SUM,
    [
      { shop: 'north', sum_total: 72 },
      { shop: 'south', sum_total: 5 },
    ],
  ],
  ['itemLists', { operation: 'limit' }, [A]],
  ['function', { functionCode: 'return items.filter(({ json }) => json.total < 20)' }, [B, C]],
  ['functionItem', { functionCode: 'return { n: item.total }' }, ORDERS.map(({ total }) => ({ n: total }))],
  ['aiTransform', { jsCode: 'return $input.all().slice(1, 2)' }, [B]],
  ['dateTime', { includeTime: false }, ORDERS.map(() => ({ currentDate: '2024-03-04T00:00:00.000-05:00' }))],
])('%s with %j', async ([type, parameters, expected]) => {
  expect(await outputOf({ A: node(type, parameters) }, NOW)).toEqual(expected);
});

test('Compare Datasets sorts items into its four outputs', async () => {
  const nodes = {
    Other: code(`return ${JSON.stringify([B, { ...C, total: 1 }, { ref: 'D' }])}`),
    Compare: node('compareDatasets', {
      mergeByFields: { values: [{ field1: 'ref', field2: 'ref' }] },
      resolve: 'preferInput2',
    }),
  };
  const { route } = await run(
    flow(nodes, { items: ORDERS, routes: ['Start > Compare', 'Start > Other > 1:Compare'] }),
  );
  expect(route.at(-1).outputs).toEqual([[A, A], [B], [{ ...C, total: 1 }], [{ ref: 'D' }]]);
});

test('what is random is the same in each run', async () => {
  const nodes = { A: node('crypto', { action: 'generate' }), B: node('sort', { type: 'random' }) };
  const items = await outputOf(nodes);
  expect(await outputOf(nodes)).toEqual(items);
  expect(new Set(items.map(({ data }) => data)).size).toBe(4);
  expect(items[0].data).toMatch(/^[\da-f]{8}-[\da-f]{4}-4[\da-f]{3}-[89ab][\da-f]{3}-[\da-f]{12}$/);
});

test('a file goes along with its item', async () => {
  const nodes = {
    A: code('return [{ json: {}, binary: { data: { data: btoa("é"), fileName: "a.txt" } } }]'),
    B: node('limit'),
    C: set({ name: '={{ $binary.data.fileName }}' }, { includeOtherFields: true }),
    D: code('return { ...$json, bytes: [...(await helpers.getBinaryDataBuffer(0, "data"))] }'),
  };
  expect(await outputOf(nodes)).toEqual([{ name: 'a.txt', bytes: [0xe9] }]);
});

test.for([
  ['crypto', { action: 'sign', value: 'a', algorithm: 'sha256' }, 2],
  ['merge', { mode: 'combineBySql' }, 3.2],
  ['dateTime', { value: '2024-03-04', custom: true, toFormat: 'Do MMMM' }, 1],
])('a mode of %s that is not computed is answered', async ([type, parameters, typeVersion]) => {
  const nodes = { A: node(type, parameters, { typeVersion }) };
  expect(await outputOf(nodes, { answers: { '*': [{ told: true }] } }, [A])).toEqual([{ told: true }]);
});

test.for([
  ['"Write to desk@example.com".extractEmail()', 'desk@example.com'],
  ['"a".hash("sha1")', createHash('sha1').update('a').digest('hex')],
  ['[{ n: 1 }, { n: 1 }, { n: 2 }].unique().pluck("n").sum()', 3],
  ['({ a: "x y", b: "" }).compact().urlEncode()', 'a=x+y'],
  ['$now.diffTo("2024-03-01T15:00:00Z")', 3],
  ['$jmespath({ list: [{ n: 1 }, { n: 2 }] }, "list[?n > `1`].n")', [2]],
])('%s', async ([source, expected]) => {
  expect(await valueOf(source, NOW)).toEqual(expected);
});

describe('the instance', () => {
  test('$env and $vars come from the options', async () => {
    expect(await valueOf('[$env.A, $vars.B, $env.PATH]', { env: { A: 'a' }, vars: { B: 'b' } })).toEqual([
      'a',
      'b',
      null,
    ]);
  });

  test.for([
    [set({ a: '={{ $env.PATH }}' }), /access to env vars denied/],
    [code('require("crypto")'), /Module 'crypto' is disallowed/],
  ])('refuses by default what n8n refuses: %#', async ([A, message]) => {
    expect((await run(flow({ A }, ONE))).error.message).toMatch(message);
  });

  test('crypto works once it is allowed, and other modules are unsupported', async () => {
    const env = { NODE_FUNCTION_ALLOW_BUILTIN: 'crypto, fs' };
    const source =
      'return { mac: require("crypto").createHmac("sha256", "kéy").update("ü").update("b").digest("base64") }';
    expect(await resultOf(source, { env })).toEqual({
      mac: createHmac('sha256', 'kéy').update('üb').digest('base64'),
    });
    expect((await run(flow({ A: code('require("fs")') }), { env })).unsupported.feature).toBe(
      'the module fs',
    );
  });
});

test('a timer moves the clock', async () => {
  const source = 'await new Promise((done) => setTimeout(done, 60_000)); return { at: new Date() }';
  expect(await resultOf(source, NOW)).toEqual({ at: '2024-03-04T15:01:00.000Z' });
});

test.for([
  ['a pattern of a helper', set({ a: '={{ "[a](".repeat(20000).removeMarkdown() }}' })],
  ['timers without end', code('await new Promise(() => { const again = () => setTimeout(again); again() })')],
  [
    'a pattern of Rename Keys',
    node('renameKeys', {
      additionalOptions: { regexReplacement: { replacements: [{ searchRegex: '(a+)+$' }] } },
    }),
  ],
])('the limit on work covers %s', async ([, A]) => {
  const { error } = await run(flow({ A }, { items: [{ [`${'a'.repeat(50)}!`]: 1 }] }), {
    limits: { seconds: 0.1 },
  });
  expect(error).toMatchObject({ kind: 'limit', limit: 'time' });
});
