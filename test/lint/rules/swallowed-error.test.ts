import { expect, test } from 'vitest';
import { findingsOf } from '../../support/lint.ts';
import { afterModel, branch, chain, code, editFields, insertRow } from '../../support/nodes.ts';
import { put, reportedInLab, set, swap, wire } from './lab-edits.ts';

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

const FIRST = 'Model Attempt 1';
const continuing = (name: string) => set(name, { onError: 'continueRegularOutput' });
const failingTo = (name: string, to: string) => [
  set(name, { onError: 'continueErrorOutput' }),
  wire(`${name}:1`, to),
];
const testing = (Test) => [
  continuing(FIRST),
  put({ Test }),
  wire(FIRST, 'Test'),
  wire('Test', 'Normalise Attempt 1'),
];

test.each([
  ['a failed call that passes for a bad reply', [continuing(FIRST)], [FIRST]],
  [
    'a branch on something else',
    testing(branch("={{ $('Synthetic Input').item.json.profile }}", 'notEmpty')),
    [FIRST],
  ],
  ['an error output that joins the success output', failingTo(FIRST, 'Normalise Attempt 1'), [FIRST]],
  ['a last write that continues', [continuing('Write Human Review')], ['Write Human Review']],
  ["a Data Table's error output", failingTo('Write Candidate', 'Human Review Row'), ['Write Candidate']],
])('finds, in the lesson, %s', (_, edits, nodes) =>
  expect(reportedInLab('swallowed-error', edits)).toEqual(nodes),
);

test.each([
  ['a branch on the reply', testing(branch('={{ $json.text }}', 'exists'))],
  ["a model's error output that goes to review", failingTo(FIRST, 'Human Review Row')],
  [
    'an error that is read later',
    [continuing(FIRST), swap('Human Review Row', '$json.reason_attempt_1', `$('${FIRST}').item.json.error`)],
  ],
  ['Edit Fields that continues', [continuing('Candidate Row')]],
])('accepts, in the lesson, %s', (_, edits) => expect(reportedInLab('swallowed-error', edits)).toEqual([]));

test.each([
  ['// TODO handle error\nreturn $input.all()', ['Ask']],
  ["const error = 'none'; return [{ error }]", ['Ask']],
  ['if ($json.error) throw new Error($json.error); return $json', []],
])('goes by what code does, and not by its words: %s', (source, nodes) => {
  expect(found({ Ask, Work: code(source), Save }, ['Ask > Work > Save'])).toEqual(nodes);
});

const request = (method, url = 'https://example.com/1') => ({
  type: 'httpRequest',
  parameters: { method, url },
});
const goingOn = (node) => ({ ...node, onError: 'continueRegularOutput' });
const Step = goingOn(request('PUT'));
const Delete = request('DELETE');

test.each([
  ['a backup', { Step, Delete }, ['Step > Delete'], ['Step']],
  [
    'a backup that is tested',
    { Step, Delete, Failed: branch('={{ $json.error }}', 'exists') },
    ['Step > Failed', 'Failed:1 > Delete'],
    [],
  ],
  [
    'a step whose result it needs',
    { Step, Delete: request('DELETE', '=https://example.com/{{ $json.id }}') },
    ['Step > Delete'],
    [],
  ],
  [
    'a step that leads to its id',
    { Step, Find: request('GET'), Delete: request('DELETE', '=https://example.com/{{ $json.id }}') },
    ['Step > Find > Delete'],
    [],
  ],
  ['a message', { Step: goingOn({ type: 'gmail' }), Delete }, ['Step > Delete'], []],
  ['another deletion', { Step: goingOn(Delete), Delete }, ['Step > Delete'], []],
])('a deletion after %s that continues on error', (_, nodes, routes, expected) => {
  expect(found(nodes, ['Ask > Step', ...routes])).toEqual(expected);
});
