import { run } from 'flowlatch';
import { expect, test } from 'vitest';
import { chain, flow, node, ONE } from './support/nodes.ts';

const asking = (Model, reply: string) =>
  run(flow({ Model, A: chain('Give JSON') }, { ...ONE, routes: ['Start > A'] }), { replies: [reply] });

test.each([
  ['thinks', node('lmChatAnthropic', { options: { thinking: true } }, { typeVersion: 1.3 })],
  ['is a Magistral', node('lmChatMistralCloud', { model: 'magistral-medium-latest' })],
])('a chain parses the reply of a model that %s, though it asks for no JSON', async (_, Model) => {
  const { route, calls } = await asking(Model, '{"a":1}');
  expect([route.at(-1)!.outputs, calls[0]!.format]).toEqual([[[{ a: 1 }]], undefined]);
  expect(await asking(Model, 'Prose.')).toMatchObject({ status: 'error' });
});

test('a chain takes prose from the same model at another provider', async () => {
  const Model = node('lmChatOllama', { model: 'magistral-medium-latest' });
  expect(await asking(Model, 'Prose.')).toMatchObject({ status: 'success' });
});
