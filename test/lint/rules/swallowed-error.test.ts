import { expect, test } from 'vitest';
import { findingsOf } from '../../support/lint.ts';
import { afterModel, branch, chain, editFields, insertRow } from '../../support/steps.ts';

const Ask = { ...chain(), onError: 'continueRegularOutput' };
const Save = insertRow({ kind: '={{ $json.text }}' });

const found = (nodes, routes) =>
  findingsOf('swallowed-error', afterModel(nodes, routes)).map(({ node }) => node);

test.each([
  ['a model call that continues', { Ask, Save }, ['Ask > Save'], 'Ask'],
  ['a write that continues', { Save: { ...Save, continueOnFail: true } }, ['Ask > Save'], 'Save'],
])('finds %s', (_, nodes, routes, node) => expect(found(nodes, routes)).toEqual([node]));

test.each([
  [
    'a branch on the error',
    { Ask, Failed: branch('={{ $json.error }}', 'exists'), Save },
    ['Ask > Failed', 'Failed:1 > Save'],
  ],
  ['an error that is kept', { Ask, Row: editFields({ failure: '={{ $json.error }}' }) }, ['Ask > Row']],
])('accepts %s', (_, nodes, routes) => expect(found(nodes, routes)).toEqual([]));
