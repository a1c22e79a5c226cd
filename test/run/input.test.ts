import { expect, test } from 'vitest';
import { run } from '../../src/run/index.ts';
import { Draft, lab } from '../support/lab.ts';

const options = { input: [{ id: '9', text: 'hello' }], replies: ['Prose.'] };

test.each<[string, Draft]>([
  ['Edit Fields', lab()],
  ['a batch', new Draft('hardened')],
  ['code', lab().put('Synthetic Input', 'code', { jsCode: 'return [{ json: { item_id: "A-1" } }]' })],
  ['a pin', lab().put('Synthetic Input', 'noOp').pin('Synthetic Input', { item_id: 'A-1' })],
  ['Edit Fields further on', lab().insertAfter('Manual Trigger', 'Begin', 'noOp')],
])('input that %s would hide is refused', async (_, { text }) => {
  await expect(run(text, options)).rejects.toThrow(/input would not be used, since "Synthetic/);
});

test('input that a node reads is used', async () => {
  const { calls } = await run(lab().set('Synthetic Input', 'source_text', '={{ $json.text }}').text, options);
  expect(calls[0]!.prompt).toContain('hello');
});
