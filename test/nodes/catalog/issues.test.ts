import { createRequire } from 'node:module';
import fc from 'fast-check';
import { expect, test } from 'vitest';
import { addType } from '../../../src/nodes/catalog/catalog.ts';
import { condense } from '../../../src/nodes/catalog/condense.ts';
import { parameterIssuesOf } from '../../../src/nodes/catalog/issues.ts';
import { parameter } from '../../../src/nodes/catalog/parameters.ts';
import { nodeOf } from '../../support/lint.ts';

const { NodeHelpers } = createRequire(import.meta.url)('n8n-workflow');

const field = (name, type, unset, displayOptions, rest = {}) => ({
  name,
  displayName: name,
  type,
  default: unset,
  displayOptions,
  ...rest,
});
const choice = (name, values, displayOptions) =>
  field(name, 'options', values[0], displayOptions, {
    options: values.map((value) => ({ name: value, value })),
  });
const required = { required: true };

const description = {
  name: 'shop',
  displayName: 'Shop',
  version: [1, 2],
  group: [],
  inputs: ['main'],
  outputs: ['main'],
  properties: [
    choice('resource', ['order', 'user']),
    choice('operation', ['create', 'get'], { show: { resource: ['order'] } }),
    choice('operation', ['get', 'ban'], { show: { resource: ['user'] } }),
    field('id', 'string', '', { show: { operation: ['get'] } }, required),
    field(
      'id',
      'string',
      'me',
      { show: { operation: ['ban'], '@version': [{ _cnd: { gte: 2 } }] } },
      required,
    ),
    field('notify', 'boolean', false, { hide: { operation: ['get'] } }),
    field(
      'note',
      'string',
      '',
      { show: { notify: [true], resource: ['order'], operation: ['create'] } },
      required,
    ),
    field('shelf', 'resourceLocator', { mode: 'id', value: '' }, { hide: { resource: ['user'] } }, required),
    field(
      'lines',
      'fixedCollection',
      {},
      { show: { operation: ['create'] } },
      {
        typeOptions: { multipleValues: true },
        options: [
          {
            name: 'line',
            values: [
              choice('kind', ['item', 'text']),
              field('sku', 'string', '', { show: { kind: ['item'] } }, required),
            ],
          },
        ],
      },
    ),
  ],
};

const some = (...values) => fc.constantFrom(...values);
const partial = (model) => fc.record(model, { requiredKeys: [], noNullPrototype: true });
const settings = partial({
  resource: some('order', 'user'),
  operation: some('create', 'get', 'ban'),
  id: some('', '7', '={{ 7 }}'),
  notify: fc.boolean(),
  note: some('', 'thanks'),
  shelf: some('', 'a', 0).map((value) => ({ __rl: true, mode: 'id', value })),
  lines: fc
    .array(partial({ kind: some('item', 'text'), sku: some('', 'b') }), { maxLength: 2 })
    .map((line) => ({ line })),
});

test("values and missing settings agree with n8n's own helpers", () => {
  addType('test.shop', [condense(description)]);
  const agrees = (written, typeVersion) => {
    const node = nodeOf({ type: 'test.shop', typeVersion, parameters: written });
    const parameters = NodeHelpers.getNodeParameters(
      description.properties,
      written,
      true,
      false,
      { typeVersion },
      description,
    );
    for (const name of ['resource', 'operation', 'id', 'notify', 'note'])
      expect(parameter(node, name), name).toBe(parameters[name]);

    const theirs = NodeHelpers.getNodeParametersIssues(
      description.properties,
      { typeVersion, parameters },
      description,
    );
    const ours = parameterIssuesOf(node).filter(({ kind }) => kind === 'missing');
    expect(new Set(ours.map(({ declaration }) => declaration.name))).toEqual(
      new Set(Object.keys(theirs?.parameters ?? {})),
    );
  };
  fc.assert(fc.property(settings, some(1, 2), agrees), { numRuns: 500 });
});
