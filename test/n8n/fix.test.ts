import { readFileSync } from 'node:fs';
import { expect, test } from 'vitest';
import { fix } from '../../src/lint/fix.ts';
import { useN8n } from './support/n8n.ts';

const n8n = await useN8n();
const record = {
  item_id: 'PAPER-SYN-031',
  summary: 'The source makes a request.',
  category: 'relevant',
  review_required: false,
};

test.each([JSON.stringify(record), 'Prose.'])(
  'the repaired lesson writes the same rows for %s',
  async (reply) => {
    const text = readFileSync('workflows/lab.json', 'utf8');
    const broken = text.replaceAll('"defineBelow"', '"autoMapInputData"');
    const { bytes, repaired } = fix(Buffer.from(broken));
    const expected = await n8n.run(JSON.parse(text), { replies: [reply] });
    const { status, rows } = await n8n.run(JSON.parse(Buffer.from(bytes).toString()), { replies: [reply] });
    expect(repaired.map(({ node }) => node)).toEqual(['Write Human Review']);
    expect({ status, rows }).toEqual({ status: 'success', rows: expected.rows });
  },
);
