import { describe, expect, test } from 'vitest';
import { openAiKey } from '../support/secrets.ts';
import { gradeFiles, lab, LESSON_PROSE, messagesOf, outcomeOf, type Draft, type Loose } from './support.ts';
import { asAgents, copyingInput, germanTables, withLog } from './variations.ts';

describe('what fails', () => {
  test.each<[string, () => Draft, string]>([
    ['an unconnected action', () => lab().put('Mail', 'gmail'), 'external-action'],
    ['a key in a note', () => lab().put('Note', 'stickyNote', { content: openAiKey() }), 'leaked-credential'],
    [
      'automatic mapping',
      () =>
        lab().change(
          'Write Candidate',
          ({ parameters }) => (parameters.columns.mappingMode = 'autoMapInputData'),
        ),
      'auto-mapping',
    ],
    ['a retry loop', () => lab().wire('Attempt 2 Valid?', 1, 'Model Attempt 2'), 'model-loop'],
    [
      'a loop with no model in it',
      () => lab().insertAfter('Write Human Review', 'Again', 'noOp').wire('Again', 0, 'Again'),
      'endless-run',
    ],
    [
      'code that eats memory without end',
      () =>
        lab().editCode(1, 'try {', 'const all = []; for (;;) all.push("x".repeat(1e6) + all.length); try {'),
      'endless-run',
    ],
    [
      'an endless loop after a valid reply only',
      () => lab().insertAfter('Write Candidate', 'Again', 'noOp').wire('Again', 0, 'Again'),
      'endless-run',
    ],
    [
      'a form before the review row',
      () => lab().insertAfter('Attempt 2 Valid?', 'Ask', 'wait', { resume: 'webhook' }, 1),
      'needs-a-person',
    ],
    [
      'a page of a form before the review row',
      () => lab().insertAfter('Attempt 2 Valid?', 'Ask', 'form', {}, 1),
      'needs-a-person',
    ],
    [
      'a mapping to a column that the table does not list',
      () => lab().change('Write Human Review', ({ parameters }) => (parameters.columns.value.owner = 'Desk')),
      'run-stops',
    ],
    [
      'a validator that throws',
      () => lab().editCode(2, 'fault = error.message;', 'throw error;'),
      'run-stops',
    ],
    [
      'Stop and Error before the review row',
      () => lab().insertAfter('Human Review Row', 'Stop', 'stopAndError', { errorMessage: 'Needs review' }),
      'no-review-row',
    ],
    [
      'code that fails after the review row',
      () => lab().insertAfter('Write Human Review', 'Slip', 'code', { jsCode: 'return missing;' }),
      'run-stops',
    ],
    ['no retry', () => lab().wire('Attempt 1 Valid?', 1, 'Human Review Row'), 'attempt-count'],
    [
      'a disabled second model',
      () => lab().change('Model Attempt 2', (node) => (node.disabled = true)),
      'attempt-count',
    ],
    ['an open false output', () => lab().wire('Attempt 2 Valid?', 1), 'no-review-row'],
    [
      'a disabled write',
      () => lab().change('Write Human Review', (node) => (node.disabled = true)),
      'no-review-row',
    ],
    [
      'two review rows',
      () =>
        lab()
          .put('Too', 'noOp')
          .wire('Attempt 2 Valid?', 1, 'Human Review Row', 'Too')
          .wire('Too', 0, 'Human Review Row'),
      'no-review-row',
    ],
    [
      'prose in both tables',
      () => lab().wire('Attempt 2 Valid?', 1, 'Human Review Row', 'Candidate Row'),
      'prose-accepted',
    ],
    [
      'prose in both tables, with other names',
      () => lab().wire('Attempt 2 Valid?', 1, 'Human Review Row', 'Candidate Row').replaceAll(germanTables),
      'prose-accepted',
    ],
    [
      'a reply mapped as Fixed text',
      () => lab().set('Normalise Attempt 1', 'raw', '{{ $json.text }}'),
      'wrong-review-row',
    ],
    ['a reply mapped to nothing', () => lab().set('Normalise Attempt 2', 'raw', ''), 'valid-to-review'],
    ['another status', () => lab().set('Human Review Row', 'status', 'review'), 'wrong-review-row'],
    ['an attempt count of 1', () => lab().set('Normalise Attempt 2', 'attempt_count', 1), 'wrong-review-row'],
    [
      'the second reply twice',
      () => lab().set('Normalise Attempt 2', 'raw_attempt_1', '={{ $json.text }}'),
      'wrong-review-row',
    ],
    [
      'the second reason twice',
      () => lab().set('Human Review Row', 'reason_attempt_1', '={{ $json.reason }}'),
      'wrong-review-row',
    ],
    [
      'a typed-in reply in the row',
      () => lab().set('Human Review Row', 'raw_attempt_2', LESSON_PROSE),
      'wrong-review-row',
    ],
    [
      'a typed-in reason',
      () => lab().set('Human Review Row', 'reason_attempt_2', 'not valid JSON'),
      'wrong-review-row',
    ],
    [
      'a lost reply, under other column names',
      () =>
        lab()
          .set('Human Review Row', 'raw_attempt_2', '')
          .replaceAll({ ...germanTables, raw_attempt_: 'antwort_' }),
      'wrong-review-row',
    ],
    ['no source ID', () => lab().set('Synthetic Input', 'item_id', ''), 'wrong-review-row'],
    [
      'a broken route that pins hide',
      () => lab().editCode(2, 'try {', 'try {{').pin('Validate Attempt 2', { valid: false }),
      'run-stops',
    ],
    [
      'a valid reply in both tables',
      () => lab().wire('Attempt 1 Valid?', 0, 'Candidate Row', 'Human Review Row'),
      'valid-to-review',
    ],
    [
      'a repaired reply in review',
      () => lab().wire('Attempt 2 Valid?', 0, 'Human Review Row'),
      'valid-to-review',
    ],
    ['a misspelt profile', () => lab().set('Synthetic Input', 'profile', 'lab-paper'), 'valid-to-review'],
  ])('%s', async (_, draft, topic) => {
    expect(await outcomeOf(draft())).toBe(`fail ${topic}`);
  });
});

describe('a departure passes with a note, and fails when strict', () => {
  test.each<[string, () => Draft, string]>([
    [
      'an active workflow',
      () => Object.assign(lab(), { json: { ...lab().json, active: true } }),
      'active-workflow',
    ],
    ['a schedule', () => lab().put('Manual Trigger', 'scheduleTrigger'), 'live-trigger'],
    [
      'a second trigger',
      () => lab().put('Hook', 'webhook', { path: 'x' }).wire('Hook', 0, 'Synthetic Input'),
      'live-trigger',
    ],
    [
      'a webhook that brings the record',
      () => copyingInput(lab().put('Manual Trigger', 'webhook', { path: 'x' }), '$json.body'),
      'live-trigger',
    ],
    [
      'Retry On Fail',
      () => lab().change('Model Attempt 1', (node) => (node.retryOnFail = true)),
      'hidden-model-calls',
    ],
    [
      'memory on a chain',
      () => lab().attach('Memory', 'memoryBufferWindow', 'ai_memory', 'Model Attempt 1'),
      'memory-or-tools',
    ],
    [
      'an agent with memory',
      () => asAgents(lab()).attach('Memory', 'memoryBufferWindow', 'ai_memory', 'Model Attempt 2'),
      'memory-or-tools',
    ],
    [
      'an agent with a tool',
      () => asAgents(lab()).attach('Sums', 'toolCalculator', 'ai_tool', 'Model Attempt 1'),
      'hidden-model-calls memory-or-tools',
    ],
    ['a valid first reply that is dropped', () => lab().wire('Attempt 1 Valid?', 0), 'no-candidate-row'],
    [
      'no candidates at all, beside a log',
      () => withLog(lab().wire('Candidate Row', 0).replaceAll(germanTables)),
      'no-candidate-row',
    ],
    ['an approved candidate', () => lab().set('Candidate Row', 'status', 'approved'), 'wrong-candidate-row'],
    ['a fixed category', () => lab().set('Candidate Row', 'category', 'relevant'), 'wrong-candidate-row'],
    ['a fixed flag', () => lab().set('Candidate Row', 'review_required', false), 'wrong-candidate-row'],
    ['a fixed attempt count', () => lab().set('Candidate Row', 'attempt_count', 1), 'wrong-candidate-row'],
    [
      'a summary from the wrong place',
      () => lab().set('Candidate Row', 'summary', '={{ $json.summary }}'),
      'wrong-candidate-row',
    ],
  ])('%s', async (_, draft, topics) => {
    expect(await outcomeOf(draft())).toBe(`pass ${topics}`);
    expect(await outcomeOf(draft(), true)).toBe(`fail ${topics}`);
  });
});

describe.each([
  [1, 'first'],
  [2, 'second'],
])('a gap in validator %i alone', (attempt, ordinal) => {
  const unchecked = (reason: string) => (draft: Draft) => draft.editCode(attempt, `return '${reason}';`, '');
  const parsing = (code: string) => (draft: Draft) => draft.editCode(attempt, 'JSON.parse($json.raw)', code);
  test.each<[string[], (draft: Draft) => Draft]>([
    [['JSON in a Markdown fence'], parsing('JSON.parse($json.raw.replace(/```(json)?/g, ""))')],
    [
      ['JSON in a Markdown fence', 'JSON after prose', 'JSON before prose', 'a list in place of an object'],
      parsing('JSON.parse(/\\{.*\\}/s.exec($json.raw)?.[0] ?? $json.raw)'),
    ],
    [['JSON after prose'], parsing('JSON.parse($json.raw.slice(Math.max(0, $json.raw.indexOf("{"))))')],
    [['JSON that is cut short'], parsing('JSON.parse($json.raw.replace(/(?<=^\\{.*e)$/, "}"))')],
    [['an extra field'], unchecked('fields must match the contract exactly')],
    [
      ['an empty item_id', 'an item_id of null', 'another item_id'],
      unchecked('item_id must match the source'),
    ],
    [
      ['a summary of 19 characters', 'a summary of 241 characters', 'a summary that is a number'],
      unchecked('summary must be a 20-240 character string'),
    ],
    [
      [
        'an invented category',
        'a category in capitals',
        'a category with more after it',
        'a part of a category',
        'a category of the other profile',
      ],
      unchecked('category is not allowed for this profile'),
    ],
    [['review_required as text'], unchecked('review_required must be boolean')],
    [['needs_review without review_required'], unchecked('needs_review category requires human review')],
  ])('lets through %j', async (kinds, gap) => {
    expect(await messagesOf(gap(lab()))).toEqual(
      kinds.map((kind) => `${kind} gets through on the ${ordinal} attempt`),
    );
  });
});

describe('what a machine cannot decide is reviewed, also when strict', () => {
  const withText = (text: string) => () => lab().set('Synthetic Input', 'source_text', text);
  test.each<[string, () => Draft, string]>([
    [
      'an unknown node on the route',
      () => lab().insertAfter('Synthetic Input', 'Odd', 'n8n-nodes-odd.thing'),
      'cannot-run',
    ],
    ['an unknown node beside it', () => lab().put('Odd', 'n8n-nodes-odd.thing'), 'cannot-run'],
    [
      'a node that we do not run, after a valid reply only',
      () => lab().insertAfter('Candidate Row', 'Hash', 'crypto', { value: 'x' }),
      'cannot-run',
    ],
    [
      'Python',
      () =>
        lab().put('Validate Attempt 1', 'code', { language: 'pythonNative', pythonCode: 'return _items' }),
      'cannot-run',
    ],
    ['no trigger', () => lab().change('Manual Trigger', (node) => (node.disabled = true)), 'cannot-run'],
    [
      'a contract of their own',
      () => lab().replaceAll({ lab_paper: 'ticket', needs_review: 'unclear' }),
      'cannot-run',
    ],
    [
      'a reply typed into two fields',
      () =>
        lab()
          .set('Normalise Attempt 2', 'raw', LESSON_PROSE)
          .set('Normalise Attempt 2', 'raw_attempt_2', LESSON_PROSE),
      'cannot-run',
    ],
    ['an address', withText('Please write to first.last@mailbox.org about the order.'), 'real-record'],
    ['a date of birth', withText('Synthetic abstract: participant born 4 March 1961.'), 'real-record'],
    ['a phone number', withText('Call me on +44 20 7946 0000.'), 'real-record'],
    [
      'a record in a pin that is set aside',
      () => lab().pin('Normalise Attempt 1', { source_text: 'MRN: 4471902' }),
      'real-record',
    ],
  ])('%s', async (_, draft, topic) => {
    expect(await outcomeOf(draft(), true)).toBe(`review ${topic}`);
  });

  test.each([
    'Synthetic email from first.last@example.com, phone +1 202 555 0143, about order 2024-11-03-HX.',
    'We compared 1,200 samples (p = 0.003) between 2019-01-01 and 2021-12-31; doi:10.1000/182.',
    'Write to desk@example.org. Patient outcomes are not reported.',
  ])('but not %j', async (text) => {
    expect(await outcomeOf(withText(text)())).toBe('pass');
  });

  test('input that only a live trigger can give', async () => {
    const draft = copyingInput(lab().put('Manual Trigger', 'webhook', { path: 'x' }), '$json.body.mail');
    expect(await outcomeOf(draft)).toBe('review cannot-run live-trigger');
  });

  test('an unknown node does not hide a failure', async () => {
    expect(await outcomeOf(lab().put('Odd', 'n8n-nodes-odd.thing').wire('Attempt 2 Valid?', 1))).toBe(
      'fail no-review-row cannot-run',
    );
  });
});

test('a message names the node, the column and what it holds', async () => {
  const { submission } = await gradeFiles({
    'a.json': lab().set('Human Review Row', 'item_id', '{{ $json.item_id }}'),
  });
  expect(submission.reasons.map(({ node, message }: Loose) => [node, message])).toEqual([
    [
      'Write Human Review',
      'with prose on both attempts, the row in "AI review queue" is wrong: item_id should hold the source ID, "PAPER-SYN-031", and holds "{{ $json.item_id }}"',
    ],
  ]);
});

test('a valid reply in review comes with the reason that the validator gave', async () => {
  const misspelt = lab().replaceAll({ '= faultIn': '= faultsIn' });
  expect(await messagesOf(misspelt)).toEqual([
    'with a valid reply, a row is written to "AI review queue", with the reason "faultsIn is not defined"',
  ]);
});
