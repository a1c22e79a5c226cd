import { expect, test } from 'vitest';
import { findingsOf } from '../../support/lint.ts';
import { batches, branch, chain, code, editFields, sendMail } from '../../support/nodes.ts';

const Fetch = { type: 'httpRequest', parameters: { url: 'https://example.com' } };
const Failing = { ...Fetch, onError: 'continueErrorOutput' };
const Done = branch('={{ $json.status }}', 'equals', 'done');
const found = (nodes, ...routes) =>
  findingsOf('endless-loop', { nodes: { Start: 'manualTrigger', Wait: 'wait', ...nodes }, routes }).map(
    ({ severity }) => severity,
  );

test.each([
  ['a retry after a pause', { Failing }, ['Start > Failing:1 > Wait > Failing'], ['error']],
  ['a loop without a branch', { Step: editFields({ a: 'b' }) }, ['Start > Step > Wait > Step'], ['error']],
  ['a test of something that stays', { Fetch, Done }, ['Start > Fetch > Done:1 > Wait > Done'], ['error']],
  ['a way back from done', { Loop: batches() }, ['Start > Loop > Wait > Loop'], ['error']],
  [
    'a loop that only code can end',
    { Step: code('return $json.rest') },
    ['Start > Step > Wait > Step'],
    ['warning'],
  ],
  ['a retry of some errors', { Failing, Done }, ['Start > Failing:1 > Done > Failing'], ['warning']],
  ['waiting for a job', { Fetch, Done }, ['Start > Fetch > Done:1 > Wait > Fetch'], []],
  ['waiting for the clock', { Late: branch('={{ $now.hour > 9 }}') }, ['Start > Late:1 > Wait > Late'], []],
  [
    'counted retries',
    { Failing, Again: branch('={{ $runIndex }}', 'lt', 3) },
    ['Start > Failing:1 > Again > Failing'],
    [],
  ],
  ['batches', { Loop: batches() }, ['Start > Loop:1 > Wait > Loop'], []],
  [
    'a person on every turn',
    { Ask: sendMail('Go on?', { operation: 'sendAndWait' }) },
    ['Start > Ask > Wait > Ask'],
    [],
  ],
  ['a loop with a model', { Ask: chain() }, ['Start > Ask > Wait > Ask'], []],
])('%s', (_, nodes, routes, severities) => expect(found(nodes, ...routes)).toEqual(severities));

test('a counter that is set to its start on every turn ends nothing', () => {
  const nodes = {
    Zero: editFields({ n: 0 }),
    Add: code('return { n: $json.n + 1 }'),
    More: branch('={{ $json.n }}', 'lt', 3),
  };
  expect(found(nodes, 'Start > Zero > Add > More > Zero')).toEqual(['error']);
  expect(found(nodes, 'Start > Zero > Add > More > Add')).toEqual([]);
});

test('a branch on the error of a node that continues is a retry', () => {
  const nodes = {
    Fetch: { ...Fetch, onError: 'continueRegularOutput' },
    Failed: branch('={{ $json.error }}', 'exists'),
    Done,
  };
  expect(found(nodes, 'Start > Fetch > Failed > Wait > Fetch')).toEqual(['error']);
  expect(found(nodes, 'Start > Fetch > Done:1 > Wait > Fetch')).toEqual([]);
});

test('without a branch, only a request that changes can come back empty', () => {
  const Page = { ...Fetch, parameters: { url: '=https://example.com/?page={{ $runIndex }}' } };
  expect(found({ Fetch }, 'Start > Fetch > Wait > Fetch')).toEqual(['error']);
  expect(found({ Page }, 'Start > Page > Wait > Page')).toEqual(['warning']);
});
