import { expect, test } from 'vitest';
import { z } from 'zod';
import {
  allOf,
  anyOf,
  cast,
  chatModel,
  contract,
  is,
  manual,
  merge,
  open,
  table,
  triage,
  untyped,
  workflow,
} from '../../src/index.ts';

const unknownItem = manual().code('Code', 'return [];');
const large = is.number.gte(900, 500);
const record = contract(z.object({ score: z.number() }));
const batch = [{ source_text: 'Text' }];

test.each([
  [() => unknownItem.set('S', (item) => ({ ...item, more: 1 })), 'the fields of $json are not known'],
  [() => unknownItem.set('S', (item) => item.body), 'the fields of $json.body are not known'],
  [() => unknownItem.set('S', async (item) => ({ a: item.a })), 'is given a JavaScript Promise'],
  [() => unknownItem.set('S', () => {}), 'it needs fields'],
  [() => unknownItem.insert('S', table('T', { a: 'string' }), () => {}), 'it needs fields'],
  [() => manual().set('S', { when: new Date(0) }), 'a JavaScript Date cannot be a value'],
  [() => manual().set('S', { list: [1, NaN] }), 'NaN cannot be a value'],
  [() => manual().node('S', untyped('a.b', 1), { pattern: /x/ }), 'a JavaScript RegExp cannot be a value'],
  [() => manual().switch('S', { 500: large, 100: large }).to({ 500: open, 100: open }), 'in your order'],
  [() => manual().set('S', {}, { onError: 'continue' }), 'its onError must be'],
  [() => manual().set('S', {}, { retryOnFail: 'true' }), '"retryOnFail" must be a boolean'],
  [() => manual().set('S', {}, { version: 2 }), 'its version must be one of 3.4'],
  [() => manual().insert('S', 'Queue', () => ({})), 'must come from table()'],
  [() => manual().validate('S', z.object({})), 'must come from contract()'],
  [() => unknownItem.set('S', (item) => cast.object(item.body)), 'a copy cannot work'],
  [() => unknownItem.set('S', {}, { includeOtherFields: (item) => item.all }), 'must be a boolean'],
  [() => unknownItem.filter('S', (item) => allOf(anyOf(item.a, item.b), item.c)), 'cannot be nested'],
  [() => unknownItem.set('S', (_, $) => ({ a: $('Code').item.json.a })), 'leave out .item.json'],
  [() => manual().set('S', { ['__proto__']: 1 }), 'n8n drops a field named'],
  [() => manual().insert('S', table('T', { a: 'string', A: 'string' }), {}), 'only in case'],
  [
    () =>
      manual().rows('S', table('T', { a: 'string' }), {
        operation: 'get',
        where: { a: { not: 'x', like: 'y' } },
      }),
    'has no key "like"',
  ],
  [() => manual().llm('S'), 'it has no model'],
  [() => manual().llm('S', { model: chatModel('Groq', 'any') }), 'it has no prompt'],
])('refuses a node that would not do what its source says: %s', (chain, words) => {
  expect(() => workflow('W', chain())).toThrow('node "S"');
  expect(() => workflow('W', chain())).toThrow(words);
});

test.each([
  [() => workflow('W', manual(), { pindata: {} }), 'pindata'],
  [() => chatModel('Groq', 'any', { credentials: 'Team' }), 'credentials'],
  [() => triage({ contract: record, batch, tables: { candidate: 'Mine' } }), 'candidate'],
  [() => triage({ contract: record, batch, prompts: { second: () => '' } }), 'second'],
  [
    () =>
      triage({ contract: record, batch, checks: [{ if: { score: 1 }, require: { score: 1 }, reason: '' }] }),
    'if',
  ],
])('refuses an option that would be dropped: %s', (make, key) => {
  expect(make).toThrow(`"${key}": it has`);
});

test.each([
  () => manual().node('S', 'httpRequest@4.2', (item) => ({ url: item.url })),
  () => merge('S', [manual(), unknownItem], () => ({ mode: 'combine' })),
  () => manual().askFirst('S', 'slack@2.3', (item) => ({ message: item.a }), { hours: 1, yes: (one) => one }),
])('refuses one function in place of all the parameters: %s', (make) => {
  expect(make).toThrow("a node's parameters are an object");
});

test.each([
  () => workflow('W', manual('M', { untypedSettings: { lost: (item) => item.a } })),
  () => workflow('W', manual(), { pinData: { 'Manual Trigger': [{ json: { lost: NaN } }] } }),
  () => triage({ contract: record, batch: [{ ...batch[0], lost: new Map([[1, 2]]) }] }),
])('refuses a value that JSON would lose: %s', (make) => {
  expect(make).toThrow(/"lost" is .*, which JSON cannot hold/);
});

test.each(['constructor', 'prototype'])(
  'a field named %s is set without dot notation, which drops it',
  (name) => {
    expect(workflow('W', manual().set('S', { [name]: 1 })).nodes[1].parameters.options).toEqual({
      dotNotation: false,
    });
  },
);
