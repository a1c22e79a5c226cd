import { describe, expect, test } from 'vitest';
import { Draft, fields, lab, LESSON_PROSE } from '../support/lab.ts';
import { outcomeOf } from './support.ts';
import {
  asAgents,
  conditionOf,
  copyingInput,
  germanTables,
  overHttp,
  record,
  typed,
  withLog,
} from './variations.ts';

describe('another way to the same behaviour passes with no note', () => {
  test.each<[string, () => Draft]>([
    ['our lab export', lab],
    ['our company export', () => new Draft('company')],
    ['tables with other names', () => lab().replaceAll(germanTables)],
    [
      'columns with other names',
      () =>
        lab().replaceAll({
          ...germanTables,
          raw_attempt_: 'antwort_',
          reason_attempt_: 'grund_',
          attempt_count: 'versuche',
        }),
    ],
    [
      'tables by id',
      () =>
        ['Write Candidate', 'Write Human Review'].reduce(
          (draft, name, at) =>
            draft.change(
              name,
              ({ parameters }) => (parameters.dataTableId = { __rl: true, mode: 'id', value: `t${at}` }),
            ),
          lab(),
        ),
    ],
    [
      'Stop and Error after the review row',
      () => lab().insertAfter('Write Human Review', 'Stop', 'stopAndError', { errorMessage: 'Needs review' }),
    ],
    [
      'a raw reply that is stored as JSON',
      () => lab().set('Human Review Row', 'raw_attempt_1', '={{ JSON.stringify($json.raw_attempt_1) }}'),
    ],
    ...['Write Candidate', 'Write Human Review'].map((write): [string, () => Draft] => [
      `one more column in the table of ${write}`,
      () =>
        lab().change(write, ({ parameters: { columns } }) => {
          columns.value.owner = 'Desk';
          columns.schema.push({ id: 'owner', type: 'string' });
        }),
    ]),
    [
      'a remark in a field called output, after the check',
      () =>
        lab().insertAfter('Validate Attempt 1', 'Remark', 'set', {
          ...fields({ output: 'Checked just now' }),
          includeOtherFields: true,
        }),
    ],
    [
      'the injection after code that follows a model',
      () =>
        lab()
          .insertAfter('Model Attempt 2', 'Tidy', 'code', { jsCode: 'return $input.all()' })
          .insertAfter('Tidy', 'Inject', 'set', typed),
    ],
    ['a log table beside the queues', () => withLog(lab().replaceAll(germanTables))],
    [
      'Switch in place of If',
      () =>
        lab().put('Attempt 1 Valid?', 'switch', {
          rules: { values: [{ conditions: conditionOf('true') }] },
          options: { fallbackOutput: 'extra' },
        }),
    ],
    [
      'two Filters in place of If',
      () =>
        lab()
          .put('Attempt 2 Valid?', 'filter', { conditions: conditionOf('true') })
          .wire('Attempt 2 Valid?', 1)
          .put('Invalid', 'filter', { conditions: conditionOf('false') })
          .wire('Validate Attempt 2', 0, 'Attempt 2 Valid?', 'Invalid')
          .wire('Invalid', 0, 'Human Review Row'),
    ],
    ['Edit Fields in place of the first model', () => lab().standIn(1, 'set', typed)],
    ['Edit Fields in place of the second model', () => lab().standIn(2, 'set', typed)],
    [
      'Edit Fields in place of both',
      () =>
        lab()
          .standIn(1, 'set', typed)
          .standIn(2, 'set', fields({ text: 'Nope' })),
    ],
    [
      'Edit Fields in JSON mode',
      () => lab().standIn(1, 'set', { mode: 'raw', jsonOutput: '{\n "text": "No JSON here" }' }),
    ],
    [
      'Edit Fields with a field of its own name',
      () =>
        lab()
          .standIn(1, 'set', fields({ antwort: 'Das Papier scheint mir relevant.' }))
          .set('Normalise Attempt 1', 'raw', '={{ $json.antwort }}')
          .set('Normalise Attempt 1', 'raw_attempt_1', '={{ $json.antwort }}'),
    ],
    [
      'Code in place of a model',
      () => lab().standIn(1, 'code', { jsCode: `return [{ json: { text: 'Prose' } }];` }),
    ],
    [
      'the injection after the second model',
      () => lab().standIn(1, 'set', typed).insertAfter('Model Attempt 2', 'Inject', 'set', typed),
    ],
    [
      'the injection just before the validator',
      () =>
        lab().insertAfter('Normalise Attempt 2', 'Inject', 'set', {
          ...fields({ raw: LESSON_PROSE }),
          includeOtherFields: true,
        }),
    ],
    [
      'the injection before a disabled model',
      () =>
        lab()
          .change('Model Attempt 1', (node) => (node.disabled = true))
          .insertAfter('Synthetic Input', 'Inject', 'set', typed),
    ],
    [
      'a prompt kept in a field called text',
      () =>
        lab().insertAfter(
          'Synthetic Input',
          'Prompt',
          'set',
          fields({ text: 'Classify this record for me.' }),
        ),
    ],
    [
      'both models pinned',
      () =>
        lab().pin('Model Attempt 1', { text: LESSON_PROSE }).pin('Model Attempt 2', { text: LESSON_PROSE }),
    ],
    [
      'a pinned empty node in place of a model',
      () => lab().standIn(2, 'set', {}).pin('Model Attempt 2', { text: LESSON_PROSE }),
    ],
    ['a stale pin on a validator', () => lab().pin('Validate Attempt 1', { valid: true })],
    ['a pin on the input', () => lab().pin('Synthetic Input', record('MAIL-SYN-001', 'company_email'))],
    [
      'two records at once',
      () => copyingInput(lab()).pin('Manual Trigger', record('P-1'), record('M-2', 'company_email')),
    ],
    [
      'two records through Loop Over Items',
      () =>
        lab()
          .pin('Synthetic Input', record('P-1'), record('P-2'))
          .put('Loop', 'splitInBatches')
          .wire('Synthetic Input', 0, 'Loop')
          .wire('Loop', 1, 'Model Attempt 1')
          .wire('Write Candidate', 0, 'Loop')
          .wire('Write Human Review', 0, 'Loop'),
    ],
    [
      'a pause before the retry',
      () => lab().insertAfter('Attempt 1 Valid?', 'Pause', 'wait', { amount: 5, unit: 'minutes' }, 1),
    ],
    [
      'a node that is not computed, before the model',
      () => lab().insertAfter('Synthetic Input', 'Page', 'markdown', { html: 'x' }),
    ],
    ...[
      ['https://api.openai.com/v1/chat/completions', 'choices[0].message.content'],
      ['https://api.anthropic.com/v1/messages', 'content[0].text'],
      ['http://localhost:11434/api/chat', 'message.content'],
    ].map(([url, field]): [string, () => Draft] => [`requests to ${url}`, () => overHttp(url, field)]),
    ['agents with nothing attached', () => asAgents(lab())],
    ['Retry On Fail on a write', () => lab().change('Write Candidate', (node) => (node.retryOnFail = true))],
    ['a disabled schedule', () => lab().put('Nightly', 'scheduleTrigger', {}, { disabled: true })],
    [
      'one reason for every failure',
      () => lab().editCode(1, 'error.message', `'not valid'`).editCode(2, 'error.message', `'not valid'`),
    ],
  ])('%s', async (_, draft) => {
    expect(await outcomeOf(draft(), true)).toBe('pass');
  });
});
