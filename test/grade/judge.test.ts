import { describe, expect, test } from 'vitest';
import { lab, LESSON_PROSE, type Draft } from '../support/lab.ts';
import { openAiKey } from '../support/secrets.ts';
import { outcomeOf } from './support.ts';
import { asAgents, copyingInput, germanTables, withLog } from './variations.ts';

describe('what fails', () => {
  test.each<[string, () => Draft, string]>([
    [
      'a connected action',
      () =>
        lab().insertAfter('Write Human Review', 'Mail', 'gmail', {
          sendTo: 'a@example.com',
          subject: 'a',
          message: 'b',
        }),
      'external-action',
    ],
    [
      'a model in JSON mode',
      () =>
        lab().change(
          'OpenAI Chat Model',
          ({ parameters }) => (parameters.options = { responseFormat: 'json_object' }),
        ),
      'model-stops',
    ],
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
      () =>
        lab()
          .insertAfter('Human Review Row', 'Stop', 'stopAndError', { errorMessage: 'Needs review' })
          .wire('Stop', 0),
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
      'valid-to-review raw-reply-left-out',
    ],
    ['a reply mapped to nothing', () => lab().set('Normalise Attempt 2', 'raw', ''), 'valid-to-review'],
    ['another status', () => lab().set('Human Review Row', 'status', 'review'), 'wrong-review-row'],
    ['an attempt count of 1', () => lab().set('Normalise Attempt 2', 'attempt_count', 1), 'wrong-review-row'],
    [
      'the second reason twice',
      () => lab().set('Human Review Row', 'reason_attempt_1', '={{ $json.reason }}'),
      'wrong-review-row',
    ],
    [
      'a typed-in reason',
      () => lab().set('Human Review Row', 'reason_attempt_2', 'not valid JSON'),
      'typed-in-reason',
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
  ])('%s', async (_, draft, topic) => {
    expect(await outcomeOf(draft())).toBe(`fail ${topic}`);
  });
});

describe('a departure passes with a note, and fails when strict', () => {
  test.each<[string, () => Draft, string]>([
    [
      'an active workflow',
      () => Object.assign(lab(), { json: { ...lab().json, active: true } }),
      'live-workflow',
    ],
    ['a schedule', () => lab().put('Manual Trigger', 'scheduleTrigger'), 'live-workflow'],
    [
      'a second trigger',
      () => lab().put('Hook', 'webhook', { path: 'x' }).wire('Hook', 0, 'Synthetic Input'),
      'live-workflow',
    ],
    [
      'a webhook that brings the record',
      () => copyingInput(lab().put('Manual Trigger', 'webhook', { path: 'x' }), '$json.body'),
      'live-workflow',
    ],
    [
      'Retry On Fail',
      () => lab().change('Model Attempt 1', (node) => (node.retryOnFail = true)),
      'hidden-model-calls',
    ],
    [
      'memory on a chain',
      () => lab().attach('Memory', 'memoryBufferWindow', 'ai_memory', 'Model Attempt 1'),
      'broken-connection memory-or-tools',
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
    ['an unconnected action', () => lab().put('Mail', 'gmail'), 'external-action'],
    [
      'the second reply twice',
      () => lab().set('Normalise Attempt 2', 'raw_attempt_1', '={{ $json.text }}'),
      'raw-reply-left-out',
    ],
    [
      'a typed-in reply in the row',
      () => lab().set('Human Review Row', 'raw_attempt_2', LESSON_PROSE),
      'raw-reply-left-out',
    ],
    [
      'a lost reply, under other column names',
      () =>
        lab()
          .set('Human Review Row', 'raw_attempt_2', '')
          .replaceAll({ ...germanTables, raw_attempt_: 'antwort_' }),
      'raw-reply-left-out',
    ],
    ['a misspelt profile', () => lab().set('Synthetic Input', 'profile', 'lab-paper'), 'own-contract'],
    ['an unknown node beside it', () => lab().put('Odd', 'n8n-nodes-odd.thing'), 'external-action'],
    [
      'a contract of their own',
      () => lab().replaceAll({ lab_paper: 'ticket', needs_review: 'unclear' }),
      'own-contract',
    ],
    [
      'a typed-in source ID',
      () => lab().set('Normalise Attempt 2', 'item_id', 'PAPER-SYN-031'),
      'typed-in-id',
    ],
    [
      'a prompt without the record',
      () =>
        lab().change(
          'Model Attempt 1',
          ({ parameters }) => (parameters.text = '=Classify {{ $json.item_id }}'),
        ),
      'prompt-without-record',
    ],
    [
      'a retry that is not told the error',
      () =>
        lab().change(
          'Model Attempt 2',
          ({ parameters }) => (parameters.text = parameters.text.replace(/\{\{[^}]*reason[^}]*\}\}/, '')),
        ),
      'retry-without-error',
    ],
    [
      'no model attached',
      () =>
        Object.assign(lab(), {
          json: { ...lab().json, connections: { ...lab().json.connections, 'OpenAI Chat Model': {} } },
        }),
      'broken-connection',
    ],
    [
      'a column in their own spelling',
      () => lab().replaceAll({ raw_attempt_1: 'raw_attempt1' }),
      'own-column-name',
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

describe('what a machine cannot decide is reviewed, also when strict', () => {
  const withText = (text: string) => () => lab().set('Synthetic Input', 'source_text', text);
  test.each<[string, () => Draft, string]>([
    [
      'an unknown node on the route',
      () => lab().insertAfter('Synthetic Input', 'Odd', 'n8n-nodes-odd.thing'),
      'cannot-run',
    ],
    [
      'Python',
      () =>
        lab().put('Validate Attempt 1', 'code', { language: 'pythonNative', pythonCode: 'return _items' }),
      'cannot-run',
    ],
    ['no trigger', () => lab().change('Manual Trigger', (node) => (node.disabled = true)), 'cannot-run'],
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
    expect(await outcomeOf(draft)).toBe('review cannot-run live-workflow');
  });

  test('an unknown node does not hide a failure', async () => {
    expect(await outcomeOf(lab().put('Odd', 'n8n-nodes-odd.thing').wire('Attempt 2 Valid?', 1))).toBe(
      'fail no-review-row external-action',
    );
  });
});
