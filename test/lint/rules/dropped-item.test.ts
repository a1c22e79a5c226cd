import { expect, test } from 'vitest';
import { findingsOf } from '../../support/lint.ts';
import { afterModel, branch, chain, code, insertRow } from '../../support/steps.ts';

const Check = code(`try {
  const record = JSON.parse($json.text);
  if (!['a', 'b'].includes(record.kind)) throw new Error('kind');
  return { ...$json, valid: true, record };
} catch { return { ...$json, valid: false, record: null }; }`);
const Valid = branch('={{ $json.valid }}');
const Save = insertRow({ kind: '={{ $json.record.kind }}' });

const found = (nodes, routes) =>
  findingsOf('dropped-item', afterModel(nodes, routes)).map(({ node }) => node);

test.each([
  ['an open failure branch', { Check, Valid, Save }, ['Ask > Check > Valid > Save'], 'Valid'],
  ['an open valid branch', { Check, Valid, Save }, ['Ask > Check > Valid', 'Valid:1 > Save'], 'Valid'],
  [
    'a Filter on the verdict',
    { Check, Valid: { ...Valid, type: 'filter' }, Save },
    ['Ask > Check > Valid > Save'],
    'Valid',
  ],
  [
    'an open error output',
    { Ask: { ...chain(), onError: 'continueErrorOutput' }, Save },
    ['Ask > Save'],
    'Ask',
  ],
])('finds %s', (_, nodes, routes, node) => expect(found(nodes, routes)).toEqual([node]));

test.each([
  [
    'two connected branches',
    { Check, Valid, Save, Other: 'noOp' },
    ['Ask > Check > Valid > Save', 'Valid:1 > Other'],
  ],
  [
    'a filter on what the model decided',
    { Urgent: branch('={{ $json.text }}', 'equals', 'urgent'), Save },
    ['Ask > Urgent > Save'],
  ],
])('accepts %s', (_, nodes, routes) => expect(found(nodes, routes)).toEqual([]));
