import { expect, test } from 'vitest';
import { Draft, lab } from '../support/lab.ts';
import { outcomeOf } from './support.ts';

const wantingUrgency = () =>
  lab()
    .editCode(
      1,
      'JSON.parse($json.raw);',
      'JSON.parse($json.raw); if (!record.urgency) throw new Error("no urgency");',
    )
    .editCode(
      2,
      'JSON.parse($json.raw);',
      'JSON.parse($json.raw); if (!record.urgency) throw new Error("no urgency");',
    );

test.each<[string, () => Draft]>([
  ['other categories', () => lab().replaceAll({ not_relevant: 'off_topic' })],
  [
    'one more field',
    () =>
      wantingUrgency().change('Model Attempt 1', ({ parameters }) => (parameters.text += ' Add urgency.')),
  ],
])('%s passes with a note', async (_, draft) => {
  expect(await outcomeOf(draft())).toBe('pass own-contract');
});

test('the hardened export passes, with both parse errors in one column', async () => {
  expect(await outcomeOf(new Draft('hardened'))).toMatch(/^pass/);
});

test.each([
  ['parses nothing', 'return { json: { ...$json, valid: false, reason: "It is wrong" } }'],
  [
    'parses another field',
    'try { JSON.parse($json.profile) } catch (e) { return { json: { ...$json, valid: false, reason: e.message } } }',
  ],
])('a validator that %s has no contract', async (_, jsCode) => {
  const draft = lab();
  for (const attempt of [1, 2]) draft.node(`Validate Attempt ${attempt}`).parameters.jsCode = jsCode;
  expect(await outcomeOf(draft)).toMatch(/^fail valid-to-review/);
});
