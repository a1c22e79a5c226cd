import { expect, test } from 'vitest';
import { findingsOf } from '../../support/lint.ts';
import { afterModel, agent, branch, chain, code, editFields, sendMail } from '../../support/nodes.ts';
import { reportedInLab, swap } from './lab-edits.ts';

const found = (nodes, routes) =>
  findingsOf('unknown-field', afterModel(nodes, routes)).map(({ node }) => node);

test.each([
  ['a misspelt field', { Row: editFields({ a: '={{ $json.txet }}' }) }, ['Ask > Row'], 'Row'],
  ['a field of plain text', { Row: editFields({ a: '={{ $json.text.kind }}' }) }, ['Ask > Row'], 'Row'],
  ['a reference in code', { Row: code("return { a: $('Ask').first().json.output }") }, ['Ask > Row'], 'Row'],
  ['a branch on whether it exists', { Has: branch('={{ $json.output }}', 'exists') }, ['Ask > Has'], 'Has'],
])('finds %s', (_, nodes, routes, node) => expect(found(nodes, routes)).toEqual([node]));

test.each([
  ['a fallback', { Row: editFields({ a: '={{ $json.output ?? $json.text }}' }) }, ['Ask > Row']],
  ['a test in a script', { Has: branch('={{ !!$json.output }}') }, ['Ask > Has']],
  ['the length of a text', { Row: editFields({ a: '={{ $json.text.length }}' }) }, ['Ask > Row']],
])('accepts %s', (_, nodes, routes) => expect(found(nodes, routes)).toEqual([]));

test.each([
  [
    "an agent's field after a chain",
    [swap('Normalise Attempt 1', '$json.text', '$json.output')],
    ['Normalise Attempt 1'],
  ],
  ['a misspelt verdict', [swap('Attempt 2', '$json.valid', '$json.is_valid')], ['Attempt 2 Valid?']],
  [
    'a misspelt field in the validator',
    [swap('Validate Attempt 1', '$json.raw', '$json.text')],
    ['Validate Attempt 1'],
  ],
  [
    'a misspelt field in brackets',
    [swap('Write Candidate', '$json.summary', "$json['Summary']")],
    ['Write Candidate'],
  ],
  [
    'a misspelt field in a text',
    [swap('Candidate Row', '$json.item_id + ', '$json.id + ')],
    ['Candidate Row'],
  ],
  [
    'a field that Edit Fields left behind',
    [swap('Write Candidate', '$json.summary', '$json.record.summary')],
    ['Write Candidate'],
  ],
])('finds, in the lesson, %s', (_, edits, nodes) =>
  expect(reportedInLab('unknown-field', edits)).toEqual(nodes),
);

test.each([
  ['a field that only one route has', [swap('Candidate Row', '$json.reason', '$json.reason_attempt_1')]],
  ['a field inside what was parsed', [swap('Candidate Row', 'record.summary', 'record.title')]],
  ['a method of a text', [swap('Candidate Row', '$json.profile', '$json.profile.toUpperCase()')]],
  ['a default', [swap('Candidate Row', '$json.profile', "$ifEmpty($json.kind, 'lab')")]],
])('accepts, in the lesson, %s', (_, edits) => expect(reportedInLab('unknown-field', edits)).toEqual([]));

test('finds a field that code only has further inside', () => {
  const nodes = { Make: code('return { order: { id: 1 } };'), Row: editFields({ id: '={{ $json.id }}' }) };
  expect(found(nodes, ['Ask > Make > Row'])).toEqual(['Row']);
});

test('under team, the order of the nodes changes no count', () => {
  const One = editFields({ a: '={{ $json.kind }}' });
  const Both = editFields({ a: '={{ $json.kind }}', b: '={{ $json.title }}' });
  const counts = [
    { One, Both },
    { Both, One },
  ].map(
    (nodes) =>
      findingsOf('unknown-field', afterModel(nodes, ['Ask > One', 'Ask > Both']), { preset: 'team' }).length,
  );
  expect(counts).toEqual([1, 1]);
});

test('under team, gives one finding for one cause', () => {
  const Row = editFields({ a: '={{ $json.kind }}', b: '={{ $json.title }}' });
  const sketch = afterModel({ Row, Again: Row }, ['Ask > Row', 'Ask > Again']);
  expect(findingsOf('unknown-field', sketch)).toHaveLength(4);
  expect(findingsOf('unknown-field', sketch, { preset: 'team' }).map(({ message }) => message)).toEqual([
    '"Row" reads kind, title, which its input does not have',
  ]);
});

const typed = (type, parameters = {}) => ({ type, parameters });
const form = (field) => typed('formTrigger', { formFields: { values: [field] } });
const Parser = typed('outputParserStructured', {
  jsonSchemaExample: '{"total": 1, "lines": [{"name": "a"}]}',
});
const reading = (source) => editFields({ a: `={{ ${source} }}` });
const advice = (nodes, routes) =>
  findingsOf('unknown-field', afterModel(nodes, routes)).map(({ fix }) => fix);

test.each([
  ['$json.output.totl', 'write total'],
  ['$json.total', 'write .output before total'],
  ['$json.output.lines.map((line) => line.nam)', 'write name'],
])('knows what a parser gives: %s', (source, words) => {
  const nodes = { Ask: chain(undefined, { hasOutputParser: true }), Parser, Row: reading(source) };
  expect(advice(nodes, ['Parser > Ask > Row'])).toEqual([expect.stringContaining(words)]);
});

test.each([
  [
    { Start: form({ fieldLabel: 'Your topic' }), Row: reading('$json.topic') },
    'Start > Row',
    'write Your topic',
  ],
  [
    { Start: form({ fieldLabel: 'invoice', fieldType: 'file' }), Row: 'extractFromFile' },
    'Start > Row',
    'invoice',
  ],
  [
    { Yes: sendMail('Go?', { operation: 'sendAndWait' }), Row: reading('$json.text') },
    'Ask > Yes > Row',
    "write $('Ask').item.json",
  ],
  [
    { Model: typed('lmChatOllama', { options: { format: 'json' } }), Row: reading('$json.text') },
    'Ask > Row',
    'JSON mode',
  ],
  [{ Row: code('const data = $input.first().json; return { a: data.txt }') }, 'Ask > Row', 'write text'],
])('says what was meant (%#)', (nodes, route, words) => {
  expect(advice(nodes, [route])).toEqual([expect.stringContaining(words)]);
});

test.each([
  'const data = $json.body ? $json.body : $json; return { a: data.text }',
  'if ($json.output) return { a: $json.output.kind }; return {}',
  'const { output = {} } = $json; return output',
])('accepts code that is ready for either: %s', (source) => {
  expect(found({ Row: code(source) }, ['Ask > Row'])).toEqual([]);
});

const readsAfter = (Before, read) =>
  findingsOf('unknown-field', {
    nodes: {
      Start: 'manualTrigger',
      Set: editFields({ total: '1' }),
      Before,
      Use: editFields({ a: `={{ ${read} }}` }),
    },
    routes: ['Start > Set > Before > Use'],
  }).map(({ fix }) => fix);

test.each([
  ['a mail', { type: 'gmail', parameters: { sendTo: 'desk@example.com' } }, 'threadId'],
  ['a post to Slack', 'slack', 'message_timestamp'],
  ['a message by Telegram', 'telegram', 'result'],
  [
    'a row in a sheet',
    {
      type: 'googleSheets',
      parameters: { operation: 'append', columns: { mappingMode: 'defineBelow', value: { Sum: '1' } } },
    },
    'Sum',
  ],
  ['a command', 'executeCommand', 'stdout'],
  [
    'a full response',
    { type: 'httpRequest', parameters: { options: { response: { response: { fullResponse: true } } } } },
    'statusCode',
  ],
  [
    'HTML',
    {
      type: 'html',
      parameters: { operation: 'extractHtmlContent', extractionValues: { values: [{ key: 'title' }] } },
    },
    'title',
  ],
])('%s replaces the item', (_, Before, field) => {
  expect(readsAfter(Before, '$json.total')).toEqual([expect.stringContaining("$('Set').item.json")]);
  expect(readsAfter(Before, `$json.${field}`)).toEqual([]);
});

test("a provider's node has its reply under its own name", () => {
  expect(readsAfter('anthropic', '$json.text')).toEqual(['read it from content or merged_response']);
  expect(readsAfter('anthropic', '$json.content[0].text')).toEqual([]);
});

test.each([
  ["$('Set').item.total", ['write .json before the field']],
  ["$('Set').json.total", ['write .item.json, or .first().json']],
  ["$('Set').all().json.total", ['pick one, as in [0].json, or go through the list']],
  ['$node.Set.json.total', []],
  ["$('Set').item.total ?? 0", []],
])('%s skips a step, or does not', (read, fixes) => {
  expect(readsAfter('noOp', read)).toEqual(fixes);
});

test.each([
  ['errorTrigger', 'execution', 'error'],
  [{ type: 'telegramTrigger', parameters: { updates: ['message'] } }, 'message', 'text'],
  [
    { type: 'executeWorkflowTrigger', parameters: { workflowInputs: { values: [{ name: 'name' }] } } },
    'name',
    'query',
  ],
])('%o gives %s and no %s', (Start, there, missing) => {
  const nodes = { Start, Use: editFields({ a: `={{ [$json.${there}, $json.${missing}] }}` }) };
  expect(findingsOf('unknown-field', { nodes, routes: ['Start > Use'] }).map(({ marked }) => marked)).toEqual(
    [`$json.${missing}`],
  );
});

test.each([
  ['json.total', ['write $json, if that is what is meant']],
  ['$jsom.total', ['write $json, if that is what is meant']],
  ['company', [expect.stringContaining('write $json.company')]],
  ["typeof company === 'string' ? company : DateTime.now() + $vars.a + [1].map((one) => one)", []],
])('a variable in %s', (read, fixes) => {
  expect(readsAfter('noOp', read)).toEqual(fixes);
});

test.each([
  ['{ const sum = 1; } return { sum };', 1],
  ['{ var sum = 1; } return { sum, b: later() }; function later() { return 1; }', 0],
  ['sum = 1; return { sum };', 0],
])('a variable in the code %s', (jsCode, count) => {
  expect(readsAfter({ type: 'code', parameters: { jsCode } }, '1')).toHaveLength(count);
});

test.each([
  ['=Order: {{ $json }}', 1],
  ['=Orders: {{ [$json] }}', 1],
  ['={{ $json }}', 0],
  ['=Order: {{ JSON.stringify($json) }} at {{ $now }}', 0],
])('an object in %s', (text, count) => {
  const nodes = { Start: 'manualTrigger', Set: editFields({ total: '1' }), Use: editFields({ text }) };
  expect(findingsOf('unknown-field', { nodes, routes: ['Start > Set > Use'] })).toHaveLength(count);
});

const jsonText = '={ "order": {{ $json }} }';

test.each([
  ['a prompt', chain('=Sum up: {{ $json }}'), 1],
  [
    'a JSON body',
    { type: 'httpRequest', parameters: { sendBody: true, specifyBody: 'json', jsonBody: jsonText } },
    1,
  ],
  ['the JSON of Edit Fields', { type: 'set', parameters: { mode: 'raw', jsonOutput: jsonText } }, 0],
  ['a text with a date', editFields({ a: '=On {{ new Date() }}, {{ new Error("no") }} in {{ /a/ }}' }), 0],
])('a row of unknown shape in %s', (_, Use, count) => {
  const nodes = { Start: 'manualTrigger', Rows: 'googleSheets', Use };
  expect(findingsOf('unknown-field', { nodes, routes: ['Start > Rows > Use'] })).toHaveLength(count);
});

const meeting = {
  Start: { type: 'webhook', parameters: { httpMethod: 'POST' } },
  Order: editFields({ total: '={{ $json.body.total }}' }),
  'Large?': branch('={{ $json.total }}', 'gt', 100),
  Tell: sendMail('A large order'),
};
const MEETING = ['Start > Order > Large? > Tell > Meet', 'Large?:1 > Meet'];
const Log = editFields({ a: '={{ $json.total }}' });

test.each([
  ['a read', { Meet: Log }, [], ['Meet']],
  ['a read in code', { Meet: code('return { a: $json.total };') }, [], ['Meet']],
  ['a read one step on', { Meet: 'noOp', Log }, ['Meet > Log'], ['Log']],
  ['a fallback', { Meet: editFields({ a: '={{ $json.total ?? 0 }}' }) }, [], []],
  [
    'a read behind a test',
    { Meet: editFields({ a: "={{ $('Tell').isExecuted ? 0 : $json.total }}" }) },
    [],
    [],
  ],
  ['a field for each route', { Meet: editFields({ a: '={{ $json.total }}{{ $json.threadId }}' }) }, [], []],
  ['a branch on the field', { Meet: branch('={{ $json.total }}', 'gt', 0), Log }, ['Meet > Log'], []],
  ['a Merge', { Meet: 'merge', Log }, ['Meet > Log'], []],
])('where a receipt and the item meet: %s', (_, nodes, routes, expected) => {
  const findings = findingsOf('unknown-field', {
    nodes: { ...meeting, ...nodes },
    routes: [...MEETING, ...routes],
  });
  expect(findings.map(({ node }) => node)).toEqual(expected);
  for (const { message } of findings)
    expect(message).toContain('reads total, which the items that come from "Tell"');
});

test.each([
  [{}, '$json.body.id', 1],
  [{ multipleMethods: true, httpMethod: ['GET', 'HEAD'] }, '$json.body.id', 1],
  [{ multipleMethods: true }, '$json.body.id', 0],
  [{ httpMethod: 'POST' }, '$json.body.id', 0],
  [{}, '$json.body.id ?? $json.query.id', 0],
  [{}, 'JSON.stringify($json)', 0],
])('a webhook with %j, and a read of %s', (parameters, read, count) => {
  const nodes = { Start: { type: 'webhook', parameters }, Use: editFields({ a: `={{ ${read} }}` }) };
  expect(findingsOf('unknown-field', { nodes, routes: ['Start > Use'] })).toHaveLength(count);
});

test.each([
  ['a bot', { type: 'telegramTrigger', parameters: { updates: ['message'] } }, 1],
  ['a chat', 'chatTrigger', 0],
  ['a field of that name', editFields({ sessionId: '7' }), 0],
])('a memory that takes its session from %s', (_, Start, count) => {
  const nodes = { Start, Ask: agent('Hello'), Memory: 'memoryBufferWindow' };
  expect(findingsOf('unknown-field', { nodes, routes: ['Start > Ask', 'Memory > Ask'] })).toHaveLength(count);
});

const writing = (field) => chain(`=Write {{ $('Start').item.json.body }}. {{ $json.${field} }}`);
const Again = branch('={{ $runIndex }}', 'lt', 2);

test.each([
  [
    'feedback that only a later turn has',
    { Ask: writing('feedback'), Again, Note: editFields({ feedback: 'Shorter' }) },
    ['Ask > Again > Note > Ask'],
    [],
  ],
  ['a field that only the first turn has', { Ask: writing('body'), Again }, ['Ask > Again > Ask'], ['Ask']],
  [
    'an error that only failed items have',
    { Ask: { ...chain(), onError: 'continueErrorOutput' }, Log: editFields({ a: '={{ $json.error }}' }) },
    ['Ask > Log', 'Ask:1 > Log'],
    [],
  ],
  ['a manual trigger for trying it out', { Try: 'manualTrigger' }, ['Try > Ask'], []],
  ['a schedule beside the webhook', { Daily: 'scheduleTrigger' }, ['Daily > Ask'], ['Ask']],
  [
    'the memory of a disabled agent',
    { Ask: { ...agent(), disabled: true }, Memory: 'memoryBufferWindow' },
    ['Memory > Ask'],
    [],
  ],
])('a read with %s', (_, nodes, routes, expected) => expect(found(nodes, routes)).toEqual(expected));
