import { expect, test } from 'vitest';
import { lint } from '../../../src/lint/lint.ts';
import { fromSketch } from '../../../src/nodes/sketch.ts';
import { findingsOf } from '../../support/lint.ts';
import {
  afterModel,
  agent,
  branch,
  chain,
  checkKind,
  code,
  editFields,
  insertRow,
  runsWorkflow,
  post,
  sendMail,
  sortBy,
} from '../../support/nodes.ts';
import { inGerman, put, reportedInLab, set, swap, validators, wire } from './lab-edits.ts';

const Check = checkKind;
const Valid = branch('={{ $json.valid }}');
const Save = insertRow({ kind: '={{ $json.record.kind }}' });
const typedJson = {
  type: 'set',
  parameters: { mode: 'raw', jsonOutput: '={ "id": {{ $itemIndex }}, "kind": "a {{ $json.text }}" }' },
};

const found = (nodes, routes) =>
  findingsOf('unchecked-model-output', afterModel(nodes, routes)).map(({ node }) => node);

test.each([
  ['a verdict that is never tested', { Check, Save }, ['Ask > Check > Save'], 'Save'],
  [
    'the failure branch used as the valid one',
    { Check, Valid, Save },
    ['Ask > Check > Valid', 'Valid:1 > Save'],
    'Save',
  ],
  [
    'a route round the branch',
    { Check, Valid, Save },
    ['Ask > Check > Valid > Save', 'Check > Save'],
    'Save',
  ],
  [
    'a branch on something else',
    { Check, Valid: branch('={{ $json.urgent }}'), Save },
    ['Ask > Check > Valid > Save'],
    'Save',
  ],
  [
    'a parse alone',
    {
      Check: code(
        'try { return { record: JSON.parse($json.text), valid: true } } catch { return { valid: false } }',
      ),
      Valid,
      Save,
    },
    ['Ask > Check > Valid > Save'],
    'Save',
  ],
  [
    'a reference',
    { Other: 'httpRequest', Save: insertRow({ kind: "={{ $('Ask').item.json.text }}" }) },
    ['Ask > Other > Save'],
    'Save',
  ],
  [
    'a batch loop',
    { Loop: 'splitInBatches', Save: insertRow({ kind: '={{ $json.text }}' }) },
    ['Start > Loop', 'Loop:1 > Ask > Loop > Save'],
    'Save',
  ],
  [
    'JSON that is typed round an expression',
    { Row: typedJson, Save: insertRow({ kind: '={{ $json.kind }}' }) },
    ['Ask > Row > Save'],
    'Save',
  ],
])('finds %s', (_, nodes, routes, node) => expect(found(nodes, routes)).toEqual([node]));

test.each([
  ['a tested verdict', { Check, Valid, Save }, ['Ask > Check > Valid > Save']],
  [
    'raw text for review',
    { Check, Valid, Queue: insertRow({ raw: '={{ $json.text }}' }) },
    ['Ask > Check > Valid', 'Valid:1 > Queue'],
  ],
  [
    'a check that throws',
    {
      Check: code(
        "const record = JSON.parse($json.text); if (record.kind !== 'a') throw new Error('kind'); return { record }",
      ),
      Save,
    },
    ['Ask > Check > Save'],
  ],
  [
    'a verdict set in place',
    {
      Check: code(
        "for (const it of $input.all()) { it.json.record = JSON.parse(it.json.text); it.json.valid = it.json.record.kind === 'a' } return $input.all()",
      ),
      Valid,
      Save,
    },
    ['Ask > Check > Valid > Save'],
  ],
  [
    'an output parser',
    {
      Ask: chain(undefined, { hasOutputParser: true }),
      Parser: 'outputParserStructured',
      Save: insertRow({ kind: '={{ $json.output.kind }}' }),
    },
    ['Parser > Ask > Save'],
  ],
  [
    'a field that is not from the model',
    { Row: editFields({ id: '1', raw: '={{ $json.text }}' }), Save: insertRow({ id: '={{ $json.id }}' }) },
    ['Ask > Row > Save'],
  ],
  [
    'a clean field of a copied item',
    {
      Row: editFields({ id: '1', raw: '={{ $json.text }}' }),
      Copy: code('return JSON.parse(JSON.stringify($json))'),
      Save: insertRow({ id: '={{ $json.id }}' }),
    },
    ['Ask > Row > Copy > Save'],
  ],
  [
    'a clean key of typed JSON',
    { Row: typedJson, Save: insertRow({ id: '={{ $json.id }}' }) },
    ['Ask > Row > Save'],
  ],
  [
    "a tool's typed figure",
    {
      Ask: agent(),
      Tool: { ...insertRow({ count: "={{ $fromAI('count', '', 'number') }}" }), type: 'dataTableTool' },
    },
    ['Tool > Ask'],
  ],
])('accepts %s', (_, nodes, routes) => expect(found(nodes, routes)).toEqual([]));

const WRITE = ['Write Candidate'];
const BOTH = [...WRITE, 'Write Human Review'];
const swapped = [wire('Attempt 2 Valid?', 'Human Review Row'), wire('Attempt 2 Valid?:1', 'Candidate Row')];
const early = (Extra) => [put({ Extra }), wire('Normalise Attempt 1', 'Validate Attempt 1', 'Extra')];
const Reply = {
  type: 'respondToWebhook',
  parameters: { respondWith: 'text', responseBody: '={{ $json.raw }}' },
};
const verdictIs = (test: string) =>
  validators(`const record = JSON.parse($json.raw); return { ...$json, record, valid: ${test} };`);

test.each([
  ['a retry whose verdict is not tested', [wire('Validate Attempt 2', 'Candidate Row')], WRITE],
  [
    'a retry judged by the first verdict',
    [swap('Attempt 2', '$json.valid', "$('Validate Attempt 1').item.json.valid")],
    BOTH,
  ],
  ['swapped outputs', swapped, WRITE],
  ['swapped outputs, in any language', [...inGerman, ...swapped], WRITE],
  ['both outputs to the candidate', [wire('Attempt 2 Valid?:1', 'Candidate Row')], WRITE],
  ['a disabled If', [set('Attempt 1 Valid?', { disabled: true })], BOTH],
  ['an If that every item passes', [swap('Attempt 1', '$json.valid', 'true')], BOTH],
  ['a verdict that is always true', [verdictIs('true')], BOTH],
  [
    'a test that only asks whether a reply came',
    [put({ 'Attempt 1 Valid?': branch('={{ $json.raw }}', 'notEmpty') })],
    BOTH,
  ],
  [
    'a test that a reply has a length',
    [put({ 'Attempt 1 Valid?': branch('={{ $json.raw.length > 0 }}') })],
    BOTH,
  ],
  ['a log before the check', early(insertRow({ text: '={{ $json.raw }}' })), ['Extra']],
  ['a mail before the check', early(sendMail('={{ $json.raw }}')), ['Extra']],
  ['a request before the check', early(post('https://example.com/items', '={{ $json.raw }}')), ['Extra']],
  ['an answer to the caller before the check', early(Reply), ['Extra']],
])('finds, in the lesson, %s', (_, edits, nodes) =>
  expect(reportedInLab('unchecked-model-output', edits)).toEqual(nodes),
);

test.each([
  ['a verdict in another language', inGerman],
  ['a verdict from one expression', [verdictIs("['relevant', 'not_relevant'].includes(record.category)")]],
  [
    'a Switch on the reason',
    [put({ 'Attempt 2 Valid?': sortBy('={{ $json.reason }}', ['OK'], { fallbackOutput: 'extra' }) })],
  ],
  [
    'a validator that throws',
    [
      validators(
        "const record = JSON.parse($json.raw); if (record.item_id !== $json.item_id) throw new Error('id'); return { ...$json, record };",
      ),
      wire('Validate Attempt 1', 'Candidate Row'),
      wire('Attempt 2 Valid?:1'),
    ],
  ],
  ['a log of the source before the check', early(insertRow({ id: '={{ $json.item_id }}' }))],
  [
    'a mail about a failure',
    [put({ Alert: sendMail('={{ $json.raw_attempt_2 }}') }), wire('Write Human Review', 'Alert')],
  ],
])('accepts, in the lesson, %s', (_, edits) =>
  expect(reportedInLab('unchecked-model-output', edits)).toEqual([]),
);

test('under team, leaves an action to unapproved-action only while that is on', () => {
  const edits = early(sendMail('={{ $json.raw }}'));
  const under = (rules) => reportedInLab('unchecked-model-output', edits, { preset: 'team', rules });
  expect(under({})).toEqual([]);
  expect(under({ 'unapproved-action': 'off' })).toEqual(['Extra']);
});

test('under team, accepts an answer to the caller', () =>
  expect(reportedInLab('unchecked-model-output', early(Reply), { preset: 'team' })).toEqual([]));

const Store = insertRow({ kind: '={{ $json.kind }}' });
const Keep = editFields({ kind: '={{ $json.text }}' });
const typed = (type, parameters = {}) => ({ type, parameters });

test.each([
  'limit',
  'sort',
  'removeDuplicates',
  'merge',
  'wait',
  'summarize',
  'xml',
  typed('crypto', { value: 'a' }),
  typed('markdown', { html: 'a' }),
  typed('dateTime', { options: { includeInputFields: true } }),
  typed('renameKeys', { keys: { key: [{ currentKey: 'a', newKey: 'b' }] } }),
  typed('splitOut', { fieldToSplitOut: 'kind' }),
  typed('aggregate', { fieldsToAggregate: { fieldToAggregate: [{ fieldToAggregate: 'kind' }] } }),
  code("// if (!valid) throw new Error('checked')\nreturn $input.all()"),
  code("if ($json.kind === 'a') console.log('a'); return $input.all()"),
])('follows a reply through %j', (Step) => {
  expect(found({ Keep, Step, Store }, ['Ask > Keep > Step > Store'])).toEqual(['Store']);
});

test('follows a renamed field, and forgets its old name', () => {
  const Step = typed('renameKeys', { keys: { key: [{ currentKey: 'text', newKey: 'kind' }] } });
  const Old = insertRow({ kind: '={{ $json.text }}' });
  expect(found({ Step, Store, Old }, ['Ask > Step > Store', 'Step > Old'])).toEqual(['Store']);
});

test.each([
  "const kinds = ['a', 'b']; return { kind: kinds.includes($json.text) ? $json.text : 'other' }",
  "let kind = $json.text; if (!['a', 'b'].includes(kind)) kind = 'other'; return { kind }",
  "return $input.all().filter(({ json }) => ['a'].includes(json.text)).map(({ json }) => ({ json: { kind: json.text } }))",
  "const out = []; for (const { json } of items) { if (json.text !== 'a') continue; out.push({ json: { kind: json.text } }); } return out",
  "return { kind: { a: 'first', b: 'second' }[$json.text] }",
])('accepts %s', (source) => {
  expect(found({ Step: code(source), Store }, ['Ask > Step > Store'])).toEqual([]);
});

test.each(['n8n-nodes-acme.tidy', code('', { language: 'pythonNative', pythonCode: 'return _items' })])(
  'is in doubt after %j',
  (Step) => {
    expect(
      findingsOf('unchecked-model-output', afterModel({ Step, Store }, ['Ask > Step > Store'])),
    ).toMatchObject([{ severity: 'warning', message: expect.stringContaining('unless "Step" checks it') }]);
  },
);

test('follows a reply out of a workflow in the same file', () => {
  const child = fromSketch({
    ...afterModel({ Start: 'executeWorkflowTrigger', Keep }, ['Ask > Keep']),
    rest: { id: 'child' },
  });
  const parent = fromSketch({
    nodes: { Start: 'manualTrigger', Run: runsWorkflow('child'), Store },
    routes: ['Start > Run > Store'],
  });
  const { findings } = lint(JSON.stringify([parent, child]));
  expect(findings.filter(({ rule }) => rule === 'unchecked-model-output')).toMatchObject([{ node: 'Store' }]);
});

test('after a failed check, tells evidence from a reply that is used as if it had passed', () => {
  const Verdict = code(`const record = JSON.parse($json.text); const valid = ['a'].includes(record.kind);
    return { valid, raw: $json.text, kind: record.kind, reason: 'No such kind: ' + record.kind };`);
  const failing = (field, ...more) =>
    found({ Verdict, Valid, Catalog: insertRow({ cell: `={{ $json.${field} }}` }, 'Review log') }, [
      'Ask > Verdict > Valid:1 > Catalog',
      ...more,
    ]);
  expect([failing('raw'), failing('reason')]).toEqual([[], []]);
  expect([failing('kind'), failing('raw', 'Valid > Catalog')]).toEqual([['Catalog'], ['Catalog']]);
});
