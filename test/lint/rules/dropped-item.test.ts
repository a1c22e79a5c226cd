import { expect, test } from 'vitest';
import { fromSketch } from '../../../src/nodes/sketch.ts';
import { findingsIn, findingsOf } from '../../support/lint.ts';
import {
  afterModel,
  batches,
  branch,
  chain,
  checkKind,
  insertRow,
  sendMail,
  sortBy,
} from '../../support/nodes.ts';
import { inGerman, put, reportedInLab, set, validators, wire } from './lab-edits.ts';

const Check = checkKind;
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
    { Check, Valid, Save, Other: insertRow({ raw: '={{ $json.text }}' }) },
    ['Ask > Check > Valid > Save', 'Valid:1 > Other'],
  ],
  [
    'a filter on what the model decided',
    { Urgent: branch('={{ $json.text }}', 'equals', 'urgent'), Save },
    ['Ask > Urgent > Save'],
  ],
])('accepts %s', (_, nodes, routes) => expect(found(nodes, routes)).toEqual([]));

const SECOND = ['Attempt 2 Valid?'];
const sorted = (words, options = {}) => [
  put({ Sort: sortBy('={{ $json.category }}', words, options) }),
  wire('Candidate Row', 'Sort'),
  ...[0, 1, 2].map((output) => wire(`Sort:${output}`, 'Write Candidate')),
];
const problemList = [
  validators(`const fehler = []; let record;
try { record = JSON.parse($json.raw); } catch { fehler.push('kein JSON'); }
if (record?.item_id !== $json.item_id) fehler.push('falsche ID');
return { ...$json, record, gut: fehler.length === 0 };`),
  put({ 'Attempt 1 Valid?': branch('={{ $json.gut }}'), 'Attempt 2 Valid?': branch('={{ $json.gut }}') }),
];
const failing = (name: string) => set(name, { onError: 'continueErrorOutput' });

test.each([
  ['no retry', [wire('Attempt 1 Valid?:1')], ['Attempt 1 Valid?']],
  ['an open failure branch, in any language', [...inGerman, wire('Attempt 2 Valid?:1')], SECOND],
  ['an open branch on a list of problems', [...problemList, wire('Attempt 2 Valid?:1')], SECOND],
  ['a review row that is never written', [wire('Human Review Row')], SECOND],
  ['a disabled review write', [set('Write Human Review', { disabled: true })], SECOND],
  ['a failure that ends in No Operation', [put({ End: 'noOp' }), wire('Attempt 2 Valid?:1', 'End')], SECOND],
  [
    'a Switch with a rule for success only',
    [put({ 'Attempt 2 Valid?': sortBy('={{ $json.reason }}', ['OK']) }), wire('Attempt 2 Valid?:1')],
    SECOND,
  ],
  ['a Switch that leaves a category out', sorted(['relevant', 'not_relevant']), ['Sort']],
  ["a model's open error output", [failing('Model Attempt 2')], ['Model Attempt 2']],
  ["a write's open error output", [failing('Write Candidate')], ['Write Candidate']],
])('finds, in the lesson, %s', (_, edits, nodes) =>
  expect(reportedInLab('dropped-item', edits)).toEqual(nodes),
);

test.each([
  ['a Switch with every category', sorted(['relevant', 'not_relevant', 'needs_review'])],
  ['a Switch with a fallback', sorted(['relevant', 'not_relevant'], { fallbackOutput: 'extra' })],
  [
    'an error output that goes to review',
    [failing('Model Attempt 2'), wire('Model Attempt 2:1', 'Human Review Row')],
  ],
  ['an error output before the model', [failing('Synthetic Input')]],
  ['a failure that stops the run', [put({ Stop: 'stopAndError' }), wire('Attempt 2 Valid?:1', 'Stop')]],
  [
    'a row that the calling workflow gets back',
    [put({ 'Manual Trigger': 'executeWorkflowTrigger' }), wire('Human Review Row')],
  ],
  [
    'an alert for some candidates',
    [put({ Urgent: branch('={{ $json.review_required }}') }), wire('Write Candidate', 'Urgent')],
  ],
])('accepts, in the lesson, %s', (_, edits) => expect(reportedInLab('dropped-item', edits)).toEqual([]));

test('finds a question about several items, unless a loop hands them out one by one', () => {
  const nodes = {
    Rows: 'googleSheets',
    Loop: batches(),
    Approve: sendMail('Go?', { operation: 'sendAndWait' }),
  };
  expect(found(nodes, ['Start > Rows > Ask > Approve'])).toEqual(['Approve']);
  expect(found(nodes, ['Start > Rows > Ask > Loop:1 > Approve > Loop'])).toEqual([]);
  expect(found(nodes, ['Ask > Approve'])).toEqual([]);
});

const lostAfter = (Source, Next, ...routes) =>
  findingsOf('dropped-item', {
    nodes: { Start: 'webhook', Source, Next, Step: 'noOp' },
    routes: ['Start > Source > Next', ...routes],
  }).map(({ message }) => message);
const Split = { type: 'splitOut', parameters: { fieldToSplitOut: 'body.rows' } };
const script = (jsCode, mode = 'runOnceForAllItems') => ({ type: 'code', parameters: { jsCode, mode } });

test('a Loop Over Items needs a way back', () => {
  expect(lostAfter(Split, 'splitInBatches', 'Next:1 > Step')).toEqual([
    expect.stringContaining('first batch only'),
  ]);
  expect(lostAfter(Split, 'splitInBatches', 'Next:1 > Step > Next')).toEqual([]);
});

const rows = () => ({ type: 'dataTable', parameters: { operation: 'get' } });
const firstMatch = { type: 'googleSheets', parameters: { options: { returnFirstMatch: true } } };
const readFiles = (fileSelector) => ({ type: 'readWriteFile', parameters: { fileSelector } });
const First = script('return { id: $json.id };');

test.each([
  ['a split', Split, First, 1],
  ['code that splits', script('return $json.body.rows.map((json) => ({ json }));'), First, 1],
  [
    'code that keeps the count',
    script(
      'const out = []; for (const one of items) out.push({ a: one.json.list.map((x) => x) }); return out;',
    ),
    First,
    0,
  ],
  ['a search', rows(), script('return { id: $json.id };'), 1],
  ['a search, of which it picks the first', rows(), script('return $input.first();'), 0],
  ['a sheet that gives its first match', firstMatch, script('return { id: $json.id };'), 0],
  ['one file', readFiles('/data/a.json'), script('return { id: $json.id };'), 0],
  ['a pattern of files', readFiles('/data/*.json'), script('return { id: $json.id };'), 1],
  ['a split, for each item', Split, script('return { id: $json.id };', 'runOnceForEachItem'), 0],
  ['a split, with all items read too', Split, script('return { id: $json.id, n: $input.all().length };'), 0],
])('code that reads one item after %s', (_, Source, Next, count) => {
  expect(lostAfter(Source, Next)).toHaveLength(count);
});

test.each([
  ['noOp', 1],
  ['chat', 0],
])('a chat that answers through nodes, and ends in %s', (End, count) => {
  const Start = { type: 'chatTrigger', parameters: { options: { responseMode: 'responseNodes' } } };
  expect(findingsOf('dropped-item', { nodes: { Start, End }, routes: ['Start > End'] })).toHaveLength(count);
});

const Hook = { type: 'webhook', parameters: { responseMode: 'responseNode' } };
const search = (keyValue = '={{ $json.body.id }}') => ({
  type: 'dataTable',
  parameters: { operation: 'get', filters: { conditions: [{ keyName: 'id', keyValue }] } },
});
const mailSearch = {
  type: 'gmail',
  parameters: { operation: 'getAll', limit: 1, filters: { q: '={{ $json.body.id }}' } },
};
const classifier = (options = {}) => ({
  type: 'textClassifier',
  parameters: {
    inputText: '={{ $json.body.text }}',
    categories: { categories: [{ category: 'order' }] },
    options,
  },
});
const Paid = branch('={{ $json.body.paid }}');
const DIRECT = ['Hook > Step > Answer'];

test.each([
  ['a search for what the caller sent', { Step: search() }, DIRECT, ['Step']],
  ["a search for an app's first match", { Step: mailSearch }, DIRECT, ['Step']],
  ['a classifier that discards', { Step: classifier() }, DIRECT, ['Step']],
  [
    'a search on one branch',
    { Step: search(), Valid },
    ['Hook > Valid > Step > Answer', 'Valid:1 > Answer'],
    ['Step'],
  ],
  ['a search from two webhooks', { Step: search(), Second: Hook }, [...DIRECT, 'Second > Step'], ['Step']],
  ['a search that always puts out an item', { Step: { ...search(), alwaysOutputData: true } }, DIRECT, []],
  ['a disabled search', { Step: { ...search(), disabled: true } }, DIRECT, []],
  ['a search for a fixed row', { Step: search('7') }, DIRECT, []],
  [
    'a classifier with an Other branch',
    { Step: classifier({ fallback: 'other' }) },
    [...DIRECT, 'Step:1 > Answer'],
    [],
  ],
  ['a search after the response', { Step: search() }, ['Hook > Answer > Step'], []],
  ['a search beside the response', { Step: search() }, ['Hook > Answer', 'Hook > Step'], []],
  ['a search beside another way there', { Step: search() }, [...DIRECT, 'Hook > Answer'], []],
  ['an If with an open branch', { Step: Paid }, DIRECT, ['Step']],
  ['a branch that only saves', { Step: Paid, Keep: 'noOp' }, [...DIRECT, 'Step:1 > Keep'], ['Step']],
  ['a Filter', { Step: { ...Paid, type: 'filter' } }, DIRECT, ['Step']],
  ['a Switch without a fallback', { Step: sortBy('={{ $json.body.do }}', ['add']) }, DIRECT, ['Step']],
  ['an open Other branch', { Step: classifier({ fallback: 'other' }) }, DIRECT, ['Step']],
  [
    'an open error output',
    { Step: { type: 'httpRequest', onError: 'continueErrorOutput' } },
    DIRECT,
    ['Step'],
  ],
  ['an If that answers both ways', { Step: Paid }, [...DIRECT, 'Step:1 > Answer'], []],
  ['a branch that stops the run', { Step: Paid, Stop: 'stopAndError' }, [...DIRECT, 'Step:1 > Stop'], []],
  [
    'an If that tells two triggers apart',
    { Step: Paid, Daily: 'scheduleTrigger' },
    [...DIRECT, 'Daily > Step'],
    [],
  ],
  ['an If after the response', { Step: Paid }, ['Hook > Answer > Step'], []],
  ['a webhook that answers at once', { Hook: 'webhook', Step: search() }, DIRECT, []],
])('a response, with %s', (_, nodes, routes, expected) => {
  const findings = findingsOf('dropped-item', {
    nodes: { Hook, Answer: 'respondToWebhook', ...nodes },
    routes,
  });
  expect(findings.map(({ node }) => node)).toEqual(expected);
});

const Pick = script('return $input.first();');
const Fetch = { type: 'httpRequest', parameters: { url: '=https://example.com/{{ $json.id }}' } };

test.each([
  ['a mailbox', { Start: 'gmailTrigger' }, 'Start > Pick', ['Pick']],
  ['a trigger that polls', { Start: 'googleDriveTrigger' }, 'Start > Pick', ['Pick']],
  ['a trigger that is called for each event', { Start: 'githubTrigger' }, 'Start > Pick', []],
  [
    'a request for each row',
    { Start: 'manualTrigger', Rows: rows(), Fetch },
    'Start > Rows > Fetch > Pick',
    ['Pick'],
  ],
  [
    'a request for a row that was looked up',
    { Start: 'webhook', Rows: search(), Fetch },
    'Start > Rows > Fetch > Pick',
    [],
  ],
  [
    'a node that executes once',
    { Start: 'gmailTrigger', Fetch: { ...Fetch, executeOnce: true } },
    'Start > Fetch > Pick',
    [],
  ],
  [
    'code that has lost the others',
    { Start: 'gmailTrigger', Parse: script('return JSON.parse($json.text);') },
    'Start > Parse > Pick',
    ['Parse'],
  ],
])('code that picks the first item after %s', (_, nodes, route, expected) => {
  const findings = findingsOf('dropped-item', { nodes: { Pick, ...nodes }, routes: [route] });
  expect(findings.map(({ node }) => node)).toEqual(expected);
});

const BY_POSITION = { mode: 'combine', combineBy: 'combineByPosition' };
const EITHER = ['Start > Paid > A > Join', 'Paid:1 > B'];

test.each([
  ['the two outputs of an If', BY_POSITION, EITHER, 1],
  ['two triggers', { mode: 'chooseBranch' }, ['Start > A > Join', 'Daily > B'], 1],
  ['two parallel branches', BY_POSITION, ['Start > Paid > A > Join', 'Paid > B'], 0],
  ['an If that sorts a list', BY_POSITION, ['Start > Split > Paid > A > Join', 'Paid:1 > B'], 0],
  ['an If, appended', {}, EITHER, 0],
  ['an If, with unpaired items kept', { ...BY_POSITION, options: { includeUnpaired: true } }, EITHER, 0],
  ['an If, to enrich one input', { mode: 'combine', joinMode: 'enrichInput1' }, EITHER, 0],
])('a Merge of %s', (_, parameters, routes, count) => {
  const nodes = { Start: 'webhook', Daily: 'scheduleTrigger', Split, Paid, A: 'noOp', B: 'noOp' };
  const json = fromSketch({
    nodes: { ...nodes, Join: { type: 'merge', parameters } },
    routes: [...routes, 'B > Join'],
  });
  json.connections.B.main[0][0].index = 1;
  expect(findingsIn('dropped-item', JSON.stringify(json))).toHaveLength(count);
});

const severitiesOf = (nodes, routes) =>
  findingsOf('dropped-item', { nodes, routes }).map(({ severity }) => severity);
const merging = (parameters, typeVersion = 3.2) => ({
  type: 'merge',
  typeVersion,
  parameters: { mode: 'combine', ...parameters },
});

test.each([
  ['version 2 by position', { Join: merging({ combinationMode: 'mergeByPosition' }, 2.1) }, []],
  ['version 2 of all pairs', { Join: merging({ combinationMode: 'multiplex' }, 2.1) }, ['warning']],
  ['matching fields', { Join: merging({ fieldsToMatchString: 'id' }) }, []],
  [
    'an If that always puts out data',
    { Join: merging(BY_POSITION), Paid: { ...Paid, alwaysOutputData: true } },
    [],
  ],
])('a Merge after an If: %s', (_, nodes, expected) => {
  const routes = ['Start > Fetch > Paid > Join', 'Paid:1 > 1:Join'];
  expect(severitiesOf({ Start: 'webhook', Fetch, Paid, ...nodes }, routes)).toEqual(expected);
});

const Products = { type: 'shopify', parameters: { resource: 'product', operation: 'getAll' } };
const only = (operation) => ({ ...branch('={{ $json.title }}', operation, 'Mug'), type: 'filter' });

test.each([
  ["an app's list", { Source: Products }, ['warning']],
  ['a filter that leaves some out', { Source: Products, Step: only('notEquals') }, ['warning']],
  ['a filter for one value', { Source: Products, Step: only('equals') }, ['info']],
  ['a table, which may hold settings', { Source: rows() }, ['info']],
  ['one row of a table', { Source: { type: 'dataTable', parameters: { operation: 'get', limit: 1 } } }, []],
  [
    'a poll for one mail',
    { Start: { type: 'gmailTrigger', parameters: { maxResults: 1 } }, Source: 'noOp' },
    [],
  ],
])('the severity of picking the first item after %s', (_, nodes, expected) => {
  const all = { Start: 'manualTrigger', Step: 'noOp', Fetch, Pick, ...nodes };
  expect(severitiesOf(all, ['Start > Source > Step > Fetch > Pick'])).toEqual(expected);
});

const noData = { type: 'respondToWebhook', parameters: { respondWith: 'noData' } };

test.each([
  ['what the workflow found', '$json.ok', 'respondToWebhook', ['warning']],
  ['what the caller sent', "$('Hook').item.json.body.paid", 'respondToWebhook', ['info']],
  ['anything, before a response without data', '$json.ok', noData, []],
])('an open branch on %s', (_, source, Answer, expected) => {
  const nodes = { Hook, Fetch, Step: branch(`={{ ${source} }}`), Answer };
  expect(severitiesOf(nodes, ['Hook > Fetch > Step > Answer'])).toEqual(expected);
});
