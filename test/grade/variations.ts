// Edits that several tests make.
import { AI, fields, lab, LESSON_PROSE, type Draft } from '../support/lab.ts';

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

export const overHttp = (url: string, field: string) =>
  [1, 2].reduce((draft, n) => {
    const content = draft
      .node(`Model Attempt ${n}`)
      .parameters.text.match(/(?<=\{\{).*?(?=\}\})/g)
      .join(' + ');
    const jsonBody = `={ "model": "m", "messages": [{ "role": "user", "content": {{ JSON.stringify(${content}) }} }] }`;
    return draft
      .standIn(n, 'httpRequest', { method: 'POST', url, sendBody: true, specifyBody: 'json', jsonBody })
      .change(`Model Attempt ${n}`, (node) => (node.typeVersion = 4.2))
      .set(`Normalise Attempt ${n}`, 'raw', `={{ $json.${field} }}`)
      .set(`Normalise Attempt ${n}`, `raw_attempt_${n}`, `={{ $json.${field} }}`);
  }, lab());
