import { expect, test } from 'vitest';
import { valueAt } from '../../../src/common/json.ts';
import { BASE } from '../../../src/export/workflow.ts';
import { builtInTypes, descriptionsOf } from '../../../src/nodes/catalog/catalog.ts';
import { EXCEPTIONS } from '../../../src/nodes/operations/names.ts';
import { operationEffect } from '../../../src/nodes/operations/operations.ts';
import { recipientKeys, RECIPIENTS, senderFields, SENDERS } from '../../../src/nodes/operations/parties.ts';
import { TYPES_WITH_SIDE_EFFECTS } from '../../../src/nodes/operations/side-effects.ts';

const settings =
  (parameters) =>
  (...keys) =>
    valueAt(parameters, keys);
const declared = (type) => descriptionsOf(type).flatMap(({ parameters }) => parameters);

test.each([
  ['gmail', { resource: 'message', operation: 'send' }, 'send'],
  ['gmail', { resource: 'draft', operation: 'create' }, 'prepare'],
  ['rocketchat', { resource: 'subscriptions', operation: 'read' }, 'prepare'],
  ['wordpress', { resource: 'post', operation: 'create' }, 'prepare'],
  [
    'wordpress',
    { resource: 'post', operation: 'create', additionalFields: { status: 'publish' } },
    'publish',
  ],
  ['stripe', { resource: 'charge', operation: 'create' }, 'pay'],
  ['stripe', { resource: 'customer', operation: 'create' }, 'add'],
  ['googleSheets', { operation: 'appendOrUpdate' }, 'overwrite'],
  ['postgres', { operation: 'executeQuery', query: 'TRUNCATE a' }, 'delete'],
  ['executeCommand', {}, 'execute'],
  ['httpRequest', {}, 'other'],
])('%s with %j: %s', (name, parameters, action) => {
  expect(operationEffect(BASE + name, settings(parameters))).toMatchObject({ kind: 'act', action });
});

test('every trigger is known', () => {
  const triggers = builtInTypes().filter((type) => descriptionsOf(type).some(({ trigger }) => trigger));
  expect(triggers.filter((type) => !operationEffect(type, settings({})))).toEqual([]);
});

test('the tables name only what n8n has', () => {
  const isOffered = (entry) => {
    const [name, ...choices] = entry.slice(BASE.length).split('/');
    const options = declared(BASE + name).flatMap((one) => one.options ?? [one.default]);
    return choices.every((choice) => options.includes(choice));
  };
  const lacking = [
    ...[...EXCEPTIONS.keys()].filter((entry) => !isOffered(entry)),
    ...[...TYPES_WITH_SIDE_EFFECTS, ...SENDERS.keys()].filter((type) => descriptionsOf(type).length === 0),
    ...[...RECIPIENTS].flatMap(([type, paths]) =>
      paths.filter(([key]) => !declared(type).some(({ name }) => name === key)).map((keys) => [type, keys]),
    ),
  ];
  expect(lacking).toEqual([]);
});

test('gives the recipients that are set, and the fields of a sender', () => {
  const setting = settings({ sendTo: 'a', messageId: '', options: { bccList: 'b' } });
  expect(recipientKeys(`${BASE}gmail`, setting)).toEqual([['sendTo'], ['options', 'bccList']]);
  expect(senderFields(`${BASE}telegramTrigger`)).toContainEqual(['message', 'chat', 'id']);
});
