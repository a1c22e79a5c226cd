import { chatModel, triage } from 'flowlatch';
import { expect, test } from 'vitest';
import { toWorkflow } from '../../src/export/workflow.ts';
import { tablesOf } from '../../src/nodes/tables.ts';
import { inbox } from '../../templates/inbox.ts';
import { useN8n } from './support/n8n.ts';

const n8n = await useN8n();

const model = chatModel('OpenAi', 'gpt-4.1-mini', { options: { responseFormat: 'json_object' } });
const input = { profile: 'mail', item_id: 'A', source_text: 'A parcel is late.' };
const valid = JSON.stringify({
  item_id: 'A',
  summary: 'A parcel is two days late.',
  category: 'delivery',
  confidence: 0.95,
});

async function rowsAfter(replies, items) {
  const built = triage({
    contract: inbox.contract,
    model,
    tables: { candidates: 'Sorted', review: 'Doubts' },
    ...items,
  });
  const tables = tablesOf(toWorkflow(built)).map(({ name, columns }) => [
    name,
    { columns: Object.fromEntries(columns.map((column) => [column.name, column.type])) },
  ]);
  return (await n8n.run(built, { replies, tables: Object.fromEntries(tables) })).rows;
}

test.each([{ input }, { batch: [input] }])(
  'in JSON mode, replies are sorted as in any other',
  async (items) => {
    expect(await rowsAfter([valid], items)).toMatchObject({
      Sorted: [{ category: 'delivery', attempt_count: 1 }],
      Doubts: [],
    });
    expect(await rowsAfter(['[]', valid], items)).toMatchObject({
      Sorted: [{ attempt_count: 2 }],
      Doubts: [],
    });
    expect(await rowsAfter(['{"a":1}'], items)).toMatchObject({
      Sorted: [],
      Doubts: [{ raw_attempt_2: '{"a":1}' }],
    });
    expect(await rowsAfter(['[1]', '7'], items)).toMatchObject({
      Doubts: [{ raw_attempt_1: '[1]', raw_attempt_2: '7' }],
    });
  },
);

test.each([valid.slice(0, -2), 'Prose.'])(
  'in JSON mode, a reply that is no JSON goes to review: %s',
  async (reply) => {
    expect(await rowsAfter([reply], { batch: [input] })).toMatchObject({
      Sorted: [],
      Doubts: [{ reason_code: 'invalid_reply' }],
    });
    expect(await rowsAfter([reply], { input })).toMatchObject({ Sorted: [], Doubts: [{ attempt_count: 2 }] });
    expect(await rowsAfter([reply, valid], { input })).toMatchObject({ Sorted: [{ attempt_count: 2 }] });
  },
);
