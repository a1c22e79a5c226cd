import { expect, test } from 'vitest';
import { lint } from '../../src/lint/lint.ts';
import { run } from '../../src/run/index.ts';
import { lab, type Loose } from '../support/lab.ts';

const edited = (edit: (parameters: Loose) => unknown) =>
  lab().change('Write Candidate', ({ parameters }) => edit(parameters)).text;
const warned = (text: string) =>
  lint(text)
    .findings.filter(({ rule }) => rule === 'invalid-parameter')
    .map(({ node }) => node);

test.each<[string, (parameters: Loose) => unknown]>([
  ['a number that is text', ({ columns }) => (columns.value.attempt_count = '{{ $json.attempt_count }}')],
  ['a boolean that is text', ({ columns }) => (columns.value.review_required = 'yes')],
  ['an upsert with no condition', (parameters) => (parameters.operation = 'upsert')],
  ['an update with no condition', (parameters) => (parameters.operation = 'update')],
  ['a delete with no condition', (parameters) => (parameters.operation = 'deleteRows')],
])('%s starts no run, even off the route, and is a warning', async (_, edit) => {
  expect(await run(edited(edit), { replies: ['Prose.'] })).toMatchObject({
    error: { node: 'Write Candidate' },
    modelCalls: 0,
  });
  expect(warned(edited(edit))).toEqual(['Write Candidate']);
});

test.each<[string, (parameters: Loose) => unknown]>([
  [
    'text that converts',
    ({ columns }) => Object.assign(columns.value, { attempt_count: '2', review_required: 'TRUE' }),
  ],
  [
    'a mapping that the operation hides',
    (parameters) => {
      parameters.operation = 'get';
      parameters.columns.value.attempt_count = 'two';
    },
  ],
])('%s is no obstacle', async (_, edit) => {
  expect((await run(edited(edit), { replies: ['Prose.'] })).status).toBe('success');
  expect(warned(edited(edit))).toEqual([]);
});
