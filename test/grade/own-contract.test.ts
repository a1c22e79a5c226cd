import { expect, test } from 'vitest';
import { Draft, lab, outcomeOf } from './support.ts';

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
  ['the hardened export', () => new Draft('hardened')],
  ['other categories', () => lab().replaceAll({ not_relevant: 'off_topic' })],
  [
    'one more field',
    () =>
      wantingUrgency().change('Model Attempt 1', ({ parameters }) => (parameters.text += ' Add urgency.')),
  ],
])('%s is for an instructor to judge', async (_, draft) => {
  expect(await outcomeOf(draft())).toMatch(/^review cannot-run/);
});

test('a field that no prompt asks for is a mistake', async () => {
  expect(await outcomeOf(wantingUrgency())).toBe('fail valid-to-review');
});
