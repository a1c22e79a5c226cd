import { expect, test } from 'vitest';
import { findingsOf } from '../../support/lint.ts';
import { afterModel, branch, chain, code, editFields, insertRow } from '../../support/steps.ts';

const Check = code(`try {
  const record = JSON.parse($json.text);
  if (!['a', 'b'].includes(record.kind)) throw new Error('kind');
  return { ...$json, valid: true, record };
} catch { return { ...$json, valid: false, record: null }; }`);
const Valid = branch('={{ $json.valid }}');
const Save = insertRow({ kind: '={{ $json.record.kind }}' });

const found = (nodes, routes) =>
  findingsOf('unchecked-model-output', afterModel(nodes, routes)).map(({ node }) => node);

test.each([
  ['a verdict that is never tested', { Check, Save }, ['Ask > Check > Save'], 'Save'],
  [
    'the failure branch used as the valid one',
    { Check, Valid, Save },
    ['Ask > Check > Valid', 'Valid:1 > Save'],
    'Save',
  ],
  [
    'a route round the branch',
    { Check, Valid, Save },
    ['Ask > Check > Valid > Save', 'Check > Save'],
    'Save',
  ],
  [
    'a branch on something else',
    { Check, Valid: branch('={{ $json.urgent }}'), Save },
    ['Ask > Check > Valid > Save'],
    'Save',
  ],
  [
    'a parse alone',
    {
      Check: code(
        'try { return { record: JSON.parse($json.text), valid: true } } catch { return { valid: false } }',
      ),
      Valid,
      Save,
    },
    ['Ask > Check > Valid > Save'],
    'Save',
  ],
  [
    'a reference',
    { Other: 'httpRequest', Save: insertRow({ kind: "={{ $('Ask').item.json.text }}" }) },
    ['Ask > Other > Save'],
    'Save',
  ],
  [
    'a batch loop',
    { Loop: 'splitInBatches', Save: insertRow({ kind: '={{ $json.text }}' }) },
    ['Start > Loop', 'Loop:1 > Ask > Loop > Save'],
    'Save',
  ],
])('finds %s', (_, nodes, routes, node) => expect(found(nodes, routes)).toEqual([node]));

test.each([
  ['a tested verdict', { Check, Valid, Save }, ['Ask > Check > Valid > Save']],
  [
    'raw text for review',
    { Check, Valid, Queue: insertRow({ raw: '={{ $json.text }}' }) },
    ['Ask > Check > Valid', 'Valid:1 > Queue'],
  ],
  [
    'a check that throws',
    {
      Check: code(
        "const record = JSON.parse($json.text); if (record.kind !== 'a') throw new Error('kind'); return { record }",
      ),
      Save,
    },
    ['Ask > Check > Save'],
  ],
  [
    'a verdict set in place',
    {
      Check: code(
        "for (const it of $input.all()) { it.json.record = JSON.parse(it.json.text); it.json.valid = it.json.record.kind === 'a' } return $input.all()",
      ),
      Valid,
      Save,
    },
    ['Ask > Check > Valid > Save'],
  ],
  [
    'an output parser',
    {
      Ask: chain(undefined, { hasOutputParser: true }),
      Parser: 'outputParserStructured',
      Save: insertRow({ kind: '={{ $json.output.kind }}' }),
    },
    ['Parser > Ask > Save'],
  ],
  [
    'a field that is not from the model',
    { Row: editFields({ id: '1', raw: '={{ $json.text }}' }), Save: insertRow({ id: '={{ $json.id }}' }) },
    ['Ask > Row > Save'],
  ],
  [
    'a clean field of a copied item',
    {
      Row: editFields({ id: '1', raw: '={{ $json.text }}' }),
      Copy: code('return JSON.parse(JSON.stringify($json))'),
      Save: insertRow({ id: '={{ $json.id }}' }),
    },
    ['Ask > Row > Copy > Save'],
  ],
])('accepts %s', (_, nodes, routes) => expect(found(nodes, routes)).toEqual([]));
