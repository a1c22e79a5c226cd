import { expect, test } from 'vitest';
import { feedbackText } from '../../src/report/class/feedback.ts';
import { lab, type Draft } from '../support/lab.ts';
import { gradeFiles } from './support.ts';
import { overHttp } from './variations.ts';

test.each<[string, () => Draft, string, string]>([
  [
    'a wrong number',
    () => lab().set('Normalise Attempt 2', 'attempt_count', 1),
    'attempt_count in "AI review queue" should be 2, and holds 1',
    'Open "Normalise Attempt 2" and set attempt_count to 2.',
  ],
  [
    'a wrong status',
    () => lab().set('Human Review Row', 'status', 'review'),
    'holds "review"',
    'Open "Human Review Row" and set status to human_review.',
  ],
  [
    'braces in a Fixed field',
    () => lab().set('Human Review Row', 'item_id', '{{ $json.item_id }}'),
    'is not in expression mode',
    'Open "Human Review Row" and set item_id to {{ $json.item_id }}, as an Expression.',
  ],
  [
    'a misspelt field',
    () =>
      lab().set(
        'Normalise Attempt 2',
        'reason_attempt_1',
        "={{ $('Validate Attempt 1').item.json.reasons }}",
      ),
    'reads reasons',
    `Open "Normalise Attempt 2" and set reason_attempt_1 to {{ $('Validate Attempt 1').item.json.reason }}, as an Expression.`,
  ],
  [
    'a typed-in ID',
    () => lab().set('Human Review Row', 'item_id', 'PAPER-SYN-031'),
    'should hold the source ID',
    'Open "Human Review Row" and set item_id to {{ $json.item_id }}, as an Expression.',
  ],
  [
    'the wrong table',
    () =>
      lab().change(
        'Write Human Review',
        ({ parameters }) => (parameters.dataTableId = lab().node('Write Candidate').parameters.dataTableId),
      ),
    '"Write Human Review" leaves a row in "AI candidate queue"',
    'Open "Write Human Review" and choose the table "AI review queue".',
  ],
  [
    'an open output',
    () => lab().wire('Attempt 2 Valid?', 1),
    'the run ends at "Attempt 2 Valid?"',
    'Connect the "false" output of "Attempt 2 Valid?" to the next step.',
  ],
  [
    'a deactivated write',
    () => lab().change('Write Human Review', (node) => (node.disabled = true)),
    'no row is written',
    '"Write Human Review" is deactivated: select it and press D.',
  ],
  [
    'their own names',
    () =>
      lab()
        .set('Normalise Attempt 2', 'attempt_count', 1)
        .replaceAll({ 'Normalise Attempt 2': 'Zweiter Versuch' }),
    'attempt_count',
    'Open "Zweiter Versuch" and set attempt_count to 2.',
  ],
])('%s', async (_, draft, message, fix) => {
  const { reasons } = (await gradeFiles({ 'a.json': draft() })).submission;
  expect(reasons[0]).toMatchObject({ message: expect.stringContaining(message), fix, file: 'a.json' });
});

test("a request's reply is where its provider puts it", async () => {
  const draft = overHttp('https://api.openai.com/v1/chat/completions', 'text');
  const { verdict, reasons } = (await gradeFiles({ 'a.json': draft })).submission;
  expect(verdict).toBe('fail');
  expect(reasons.map(({ fix }) => fix).join()).toContain('.choices[0].message.content }}');
});

test('with several files, each reason names its own', async () => {
  const graded = await gradeFiles({
    'a.json': lab().wire('Attempt 2 Valid?', 1),
    'b.json': lab().set('Human Review Row', 'status', 'x'),
  });
  expect(graded.submission.reasons.map(({ file, topic }) => [file, topic])).toEqual([
    ['a.json', 'no-review-row'],
    ['b.json', 'wrong-review-row'],
  ]);
  expect(feedbackText(graded)).toMatch(/In "a.json", [^]*In "b.json", /);
});
