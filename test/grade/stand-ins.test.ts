import { expect, test } from 'vitest';
import { fields, lab, LESSON_PROSE, type Draft } from '../support/lab.ts';
import { outcomeOf } from './support.ts';

const prose = JSON.stringify(LESSON_PROSE);
const inBothPlaces = (type: string, parameters: object) =>
  lab().standIn(1, type, parameters).standIn(2, type, parameters);
const record = (item_id: string) => fields({ profile: 'lab_paper', item_id, source_text: 'Synthetic text.' });

test.each<[string, () => Draft]>([
  [
    'code that keeps its input',
    () =>
      inBothPlaces('code', {
        mode: 'runOnceForEachItem',
        jsCode: `return { json: { ...$json, text: ${prose} } }`,
      }),
  ],
  [
    'code with a variable',
    () => inBothPlaces('code', { jsCode: `const text = ${prose}; return [{ json: { text } }]` }),
  ],
  [
    'code after a model',
    () =>
      lab().insertAfter('Model Attempt 2', 'Inject', 'code', {
        jsCode: `for (const item of $input.all()) item.json.text = ${prose}; return $input.all()`,
      }),
  ],
  [
    'a reply that the input holds',
    () =>
      inBothPlaces('set', fields({ text: "={{ $('Synthetic Input').item.json.broken }}" })).change(
        'Synthetic Input',
        ({ parameters }) =>
          parameters.assignments.assignments.push({ name: 'broken', value: LESSON_PROSE, type: 'string' }),
      ),
  ],
  [
    'a switch for testing',
    () => lab().set('Normalise Attempt 1', 'raw', `={{ $json.live ? $json.text : ${prose} }}`),
  ],
  [
    'a valid reply with the ID filled in',
    () =>
      lab().standIn(
        1,
        'set',
        fields({
          text: '={"item_id":"{{ $json.item_id }}","summary":"Nothing at all is reported.","category":"relevant","review_required":false}',
        }),
      ),
  ],
  [
    'two records in two nodes',
    () =>
      lab()
        .put('Synthetic Input', 'noOp')
        .put('One', 'set', record('PAPER-SYN-001'))
        .put('Two', 'set', record('PAPER-SYN-002'))
        .wire('Manual Trigger', 0, 'One', 'Two')
        .wire('One', 0, 'Synthetic Input')
        .wire('Two', 0, 'Synthetic Input'),
  ],
])('%s passes', async (_, draft) => {
  expect(await outcomeOf(draft(), true)).toBe('pass');
});

test.each(['source_text', 'reason'])('%s in the place of the reply is a mistake', async (field) => {
  const draft = lab().set('Normalise Attempt 2', 'raw', `={{ $('Validate Attempt 1').item.json.${field} }}`);
  expect(await outcomeOf(draft)).toMatch(/^fail/);
});
