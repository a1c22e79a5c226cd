import { expect, test } from 'vitest';
import { findingsOf } from '../../support/lint.ts';
import { afterModel, code } from '../../support/steps.ts';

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
