import { expect, test } from 'vitest';
import { findingsOf } from '../../support/lint.ts';
import { afterModel, branch, code, editFields } from '../../support/steps.ts';

const found = (nodes, routes) =>
  findingsOf('unknown-field', afterModel(nodes, routes)).map(({ node }) => node);

test.each([
  ['a misspelt field', { Row: editFields({ a: '={{ $json.txet }}' }) }, ['Ask > Row'], 'Row'],
  ['a field of plain text', { Row: editFields({ a: '={{ $json.text.kind }}' }) }, ['Ask > Row'], 'Row'],
  ['a reference in code', { Row: code("return { a: $('Ask').first().json.output }") }, ['Ask > Row'], 'Row'],
])('finds %s', (_, nodes, routes, node) => expect(found(nodes, routes)).toEqual([node]));

test.each([
  ['a fallback', { Row: editFields({ a: '={{ $json.output ?? $json.text }}' }) }, ['Ask > Row']],
  ['a test for presence', { Has: branch('={{ $json.output }}', 'exists') }, ['Ask > Has']],
  ['the length of a text', { Row: editFields({ a: '={{ $json.text.length }}' }) }, ['Ask > Row']],
])('accepts %s', (_, nodes, routes) => expect(found(nodes, routes)).toEqual([]));
