import { expect, test } from 'vitest';
import { builtInTypes, descriptionsOf } from '../../src/nodes/catalog/catalog.ts';
import { effectOf } from '../../src/nodes/effect.ts';
import { meaningOf, operationParameter } from '../../src/nodes/operations/names.ts';
import { TYPE_EFFECTS } from '../../src/nodes/operations/types.ts';
import { nodeOf } from '../support/lint.ts';

const descriptions = builtInTypes().flatMap((type) =>
  descriptionsOf(type).map((description) => ({ type, ...description })),
);

test('every operation of every built-in type has an effect', () => {
  const operations = descriptions
    .filter(({ type, trigger }) => !trigger && !TYPE_EFFECTS.has(type))
    .flatMap(({ type, parameters }) =>
      parameters
        .filter(({ name }) => name === operationParameter(type))
        .flatMap((declared) =>
          (declared.options ?? [declared.default]).map((name) => ({ type, name: name as string })),
        ),
    );
  expect(operations.length).toBeGreaterThan(3000);
  expect(operations.filter(({ type, name }) => !meaningOf(type, undefined, name))).toEqual([]);
});

test('every type has an effect of its own, or operations', () => {
  const neither = descriptions.filter(
    ({ type, trigger, parameters }) =>
      !trigger &&
      !TYPE_EFFECTS.has(type) &&
      !parameters.some(({ name }) => name === operationParameter(type)),
  );
  expect(neither.map(({ type, versions }) => [type, versions])).toEqual([['n8n-nodes-base.discord', [1]]]);
  expect(effectOf(nodeOf({ type: 'discord', typeVersion: 1 })).kind).toBe('act');
});

test('the table names only types that exist', () => {
  expect([...TYPE_EFFECTS.keys()].filter((type) => descriptionsOf(type).length === 0)).toEqual([]);
});

test.each([
  ['set', {}, 'none'],
  ['emailReadImap', {}, 'act'],
  ['emailReadImap', { postProcessAction: 'nothing' }, 'none'],
  ['postgresTrigger', {}, 'act'],
  ['postgresTrigger', { triggerMode: 'listenTrigger' }, 'none'],
  ['stravaTrigger', {}, 'none'],
  ['stravaTrigger', { options: { deleteIfExist: true } }, 'act'],
  ['vectorStorePGVector', { mode: 'load' }, 'act'],
  ['vectorStorePinecone', { mode: 'load' }, 'read'],
  ['dataTable', {}, 'store'],
  ['dataTable', { operation: 'get' }, 'none'],
  ['airtable', { operation: 'search' }, 'read'],
  ['anthropic', { resource: 'image' }, 'model'],
  ['anthropic', { resource: 'file' }, 'act'],
  ['awsRekognition', {}, 'read'],
  ['mongoDb', { operation: 'aggregate', query: '[{ "$out": "copy" }]' }, 'act'],
])('%s with %j: %s', (type, parameters, kind) => {
  expect(effectOf(nodeOf({ type, parameters })).kind).toBe(kind);
});
