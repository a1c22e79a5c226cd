import { expect, test } from 'vitest';
import { findingsOf } from '../../support/lint.ts';
import { afterModel, code } from '../../support/nodes.ts';
import { reportedInLab, set, swap, validators } from './lab-edits.ts';

const found = (nodes, routes) =>
  findingsOf('json-fishing', afterModel(nodes, routes)).map(({ node }) => node);

test.each([
  [
    'a slice between braces',
    {
      Parse: code("const t = $json.text; return JSON.parse(t.slice(t.indexOf('{'), t.lastIndexOf('}') + 1))"),
    },
    ['Ask > Parse'],
    'Parse',
  ],
  [
    'stripped fences',
    { Parse: code("return JSON.parse($json.text.replace(/```(json)?/g, '').trim())") },
    ['Ask > Parse'],
    'Parse',
  ],
  [
    'a named pattern',
    { Parse: code('const object = /{.*}/s; return JSON.parse(object.exec($json.text)[0])') },
    ['Ask > Parse'],
    'Parse',
  ],
])('finds %s', (_, nodes, routes, node) => expect(found(nodes, routes)).toEqual([node]));

test.each([
  ['a trim', { Parse: code('return JSON.parse($json.text.trim())') }, ['Ask > Parse']],
  [
    'text that is not from a model',
    { Parse: code('return JSON.parse($json.page.match(/{.*}/s)[0])') },
    ['Ask > Parse'],
  ],
])('accepts %s', (_, nodes, routes) => expect(found(nodes, routes)).toEqual([]));

const inPython = (pythonCode: string) =>
  set('Validate Attempt 1', { parameters: { language: 'python', pythonCode } });
const BOTH = ['Validate Attempt 1', 'Validate Attempt 2'];
const parsing = (text: string) => [swap('Validate', 'JSON.parse($json.raw)', `JSON.parse(${text})`)];

test.each([
  ['a pattern for any character', parsing(String.raw`$json.raw.match(/\{[\w\W]*\}/)?.[0] ?? ''`), BOTH],
  ['a pattern for flat objects', parsing(String.raw`/\{[^{}]*\}/.exec($json.raw)[0]`), BOTH],
  ['prose that is replaced', parsing("$json.raw.replace(/^[^{]*/, '').replace(/[^}]*$/, '')"), BOTH],
  ['a search for the first brace', parsing(String.raw`$json.raw.substring($json.raw.search(/\{/))`), BOTH],
  ['a split at the brace', parsing("'{' + $json.raw.split('{')[1]"), BOTH],
  [
    'a helper function',
    [validators("const inner = (text) => text.split('```')[1]; return JSON.parse(inner($json.raw));")],
    BOTH,
  ],
  [
    'a cut in the node before',
    [swap('Normalise Attempt 2', '$json.text', '$json.text.match(/{.*}/s)[0]')],
    ['Validate Attempt 2'],
  ],
  [
    'a fence that is sliced off',
    parsing("$json.raw.startsWith('```') ? $json.raw.slice(7, -3) : $json.raw"),
    BOTH,
  ],
  [
    'Python',
    [inPython("raw = _json['raw']\nreturn json.loads(raw[raw.find('{'):])")],
    ['Validate Attempt 1'],
  ],
])('finds, in the lesson, %s', (_, edits, nodes) =>
  expect(reportedInLab('json-fishing', edits)).toEqual(nodes),
);

test.each([
  ['a byte-order mark that is removed', parsing(String.raw`$json.raw.replace(/^\uFEFF/, '')`)],
  ['a reply that must start with a brace', parsing("$json.raw.indexOf('{') === 0 ? $json.raw : ''")],
  ['Python that parses the whole reply', [inPython("return json.loads(_json['raw'].strip())")]],
  ['a fence that is refused', parsing("$json.raw.includes('```') ? '' : $json.raw")],
  [
    'a pattern that tests a field',
    [swap('Validate', 'record.summary.length < 20', '!record.summary.match(/{.*}/)')],
  ],
])('accepts, in the lesson, %s', (_, edits) => expect(reportedInLab('json-fishing', edits)).toEqual([]));
