import { describe, expect, test } from 'vitest';
import { toWorkflow } from '../../src/export/workflow.ts';
import { run } from '../../src/run/index.ts';
import { runWorkflow } from '../../src/run/runner.ts';
import { LAB } from '../support/lab.ts';
import { chain, flow, insert, node, set, table } from './support/nodes.ts';

const recordFor = (item_id) =>
  JSON.stringify({
    item_id,
    summary: 'A sentence of more than twenty characters.',
    category: 'relevant',
    review_required: false,
  });

describe('replies', () => {
  test('the last one repeats', async () => {
    const { calls, rows } = await run(LAB, { replies: ['Prose'] });
    expect(calls.map(({ node, reply }) => [node, reply])).toEqual([
      ['Model Attempt 1', 'Prose'],
      ['Model Attempt 2', 'Prose'],
    ]);
    expect(rows['AI review queue']).toMatchObject([{ item_id: 'PAPER-SYN-031', attempt_count: 2 }]);
  });

  test("a failed call is an error of the model's kind", async () => {
    const { error } = await run(LAB, { replies: [{ status: 401 }] });
    expect(error).toMatchObject({ kind: 'model', node: 'Model Attempt 1' });
  });

  test('none is made up', async () => {
    await expect(run(LAB)).rejects.toThrow('"Model Attempt 1" calls a model, and no reply was given');
  });

  test('a pin can be set aside, and a node can stand in for a model', async () => {
    const workflow = toWorkflow(
      flow({ A: chain(), B: set({ text: 'fixed', other: 'kept' }) }, { items: [{}], pins: { A: [{}] } }),
    );
    const { route, modelCalls } = await runWorkflow(workflow, {
      replies: ['one', 'two'],
      keepPin: ({ name }) => name !== 'A',
      replyField: ({ name }) => (name === 'B' ? 'text' : undefined),
    });
    expect(modelCalls).toBe(2);
    expect(route.at(-1).outputs).toEqual([[{ text: 'two', other: 'kept' }]]);
  });
});

describe('input', () => {
  test('it takes the place of a fixture', async () => {
    const input = ['A-1', 'A-2'].map((item_id) => ({ profile: 'lab_paper', item_id, source_text: 'Text' }));
    const { rows } = await run(LAB, { input, replies: ({ prompt }) => recordFor(/A-\d/.exec(prompt)[0]) });
    expect(rows['AI candidate queue'].map(({ item_id }) => item_id)).toEqual(['A-1', 'A-2']);
  });

  test('it leaves a node of other fixed values alone', async () => {
    const workflow = flow({
      A: set({ tone: 'dry' }),
      B: set({ both: "={{ $json.tone }} {{ $('Start').item.json.n }}" }),
    });
    expect((await run(workflow, { input: [{ n: 8 }] })).route.at(-1).outputs).toEqual([[{ both: 'dry 8' }]]);
  });

  test('a webhook needs some', async () => {
    const workflow = {
      ...flow({ Start: node('webhook'), A: node('noOp') }, { routes: ['Start > A'] }),
      pinData: {},
    };
    expect((await run(workflow)).unsupported.feature).toContain('without input items');
    expect((await run(workflow, { input: [{ body: 1 }] })).route.at(-1).outputs).toEqual([[{ body: 1 }]]);
  });
});

describe('tables', () => {
  const ONE = { items: [{}] };

  test("columns come from the nodes' schemas", async () => {
    expect((await run(flow({ A: insert({ n: '3' }) }, ONE))).rows).toEqual({
      Notes: [{ text: null, n: 3, flag: null, at: null }],
    });
  });

  test('a table whose columns nothing lists is empty, or has the given rows', async () => {
    const workflow = flow({ A: table('get', { where: [['n', 'eq', '10']] }) }, ONE);
    expect(await run(workflow)).toMatchObject({ status: 'success', rows: { Notes: [] } });
    const { route } = await run(workflow, { tables: { Notes: { rows: [{ n: 9 }, { n: 10 }] } } });
    expect(route.at(-1).outputs).toMatchObject([[{ n: 10 }]]);
  });

  test('such a table takes any column that n8n allows', async () => {
    const written = (values) => run(flow({ A: table('insert', { values, schema: [] }) }, ONE));
    expect((await written({ n: '={{ 1 }}' })).rows).toEqual({ Notes: [{ n: 1 }] });
    expect((await written({ 'a b': 'x' })).error.message).toContain('no column "a b"');
  });

  test('a type that the values of such a table leave open is not guessed', async () => {
    const on = (A, ...rows) => run(flow({ A }, ONE), { tables: { Notes: { rows } } });
    const mixed = await on(table('insert', { values: { n: '10' }, schema: [] }), { n: 9 });
    expect(mixed.unsupported.feature).toContain('the column "n" of "Notes"');
    const dated = await on(table('get', { where: [['due', 'gt', '2024-03-04']] }), {
      due: '2024-03-04T09:30',
    });
    expect(dated.unsupported.feature).toContain('the column "due" of "Notes"');
    await expect(on(table('get'), { n: 9 }, { n: 'ten' })).rejects.toThrow('starting row 2: cannot fill');
  });

  test('starting rows are there to update', async () => {
    const workflow = flow(
      { A: table('upsert', { values: { text: 'new' }, where: [['n', 'eq', '1']] }) },
      ONE,
    );
    const { rows } = await run(workflow, { tables: { Notes: { rows: [{ n: 1, text: 'old' }, { n: 2 }] } } });
    expect(rows.Notes.map(({ text }) => text)).toEqual(['new', null]);
  });

  test('a name finds the newest table that contains it', async () => {
    const columns = { n: 'number' };
    const { rows } = await run(flow({ A: insert({ n: 1 }) }, ONE), {
      tables: { Notes: { columns }, 'notes (old)': { columns } },
    });
    expect(rows).toEqual({ Notes: [], 'notes (old)': [{ n: 1 }] });
  });
});

test.each([
  [{ replies: [{ item_id: 'A' }] }, 'write a JSON reply as a string'],
  [{ replies: () => undefined }, 'must be a string'],
  [{ input: [1] }, 'the input must be an object'],
  [{ tables: { T: [] } }, 'the table "T" takes "columns" and "rows"'],
  [{ tables: { T: { columns: { a: 'text' } } } }, 'the type of "a"'],
  [{ tables: { 'AI review queue': { rows: [{ a: 1 }] } } }, 'has no column "a"'],
  [{ limits: { time: 1 } }, 'there is no limit "time"'],
  [{ limits: { seconds: 0 } }, 'the limit "seconds"'],
])('%j is refused', async (options, message) => {
  await expect(run(LAB, options)).rejects.toThrow(message);
});
