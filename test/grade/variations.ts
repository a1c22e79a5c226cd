// Edits that several tests make.
import { AI, fields, lab, LESSON_PROSE, type Draft } from './support.ts';

export const typed = fields({ text: LESSON_PROSE });
export const record = (id: string, profile = 'lab_paper') => ({
  profile,
  item_id: id,
  source_text: 'Synthetic text about nothing.',
});
export const conditionOf = (operation: string) => {
  const { conditions } = lab().node('Attempt 1 Valid?').parameters;
  conditions.conditions[0].operator.operation = operation;
  return conditions;
};
export const copyingInput = (draft: Draft, from = '$json') =>
  ['profile', 'item_id', 'source_text'].reduce(
    (next, field) => next.set('Synthetic Input', field, `={{ ${from}.${field} }}`),
    draft,
  );
export const germanTables = { 'AI review queue': 'Prüfliste', 'AI candidate queue': 'Vorschläge' };
export const asAgents = (draft: Draft) =>
  [1, 2].reduce(
    (next, n) =>
      next
        .change(`Model Attempt ${n}`, (node) => Object.assign(node, { type: `${AI}agent`, typeVersion: 2.2 }))
        .set(`Normalise Attempt ${n}`, 'raw', '={{ $json.output }}')
        .set(`Normalise Attempt ${n}`, `raw_attempt_${n}`, '={{ $json.output }}'),
    draft,
  );
const log = {
  dataTableId: { __rl: true, mode: 'name', value: 'Audit' },
  columns: {
    mappingMode: 'defineBelow',
    value: { item_id: '={{ $json.item_id }}' },
    schema: [{ id: 'item_id', type: 'string' }],
  },
};
export const withLog = (draft: Draft) =>
  draft.put('Log', 'dataTable', log).wire('Synthetic Input', 0, 'Model Attempt 1', 'Log');
