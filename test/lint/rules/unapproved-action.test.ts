import { expect, test } from 'vitest';
import { findingsOf } from '../../support/lint.ts';
import { afterModel, agent, branch, code, condition, post, sendMail, sortBy } from '../../support/nodes.ts';
import { attach, put, reportedInLab, wire } from './lab-edits.ts';

const Send = sendMail("={{ $('Ask').item.json.text }}");
const Approve = sendMail('={{ $json.text }}', {
  operation: 'sendAndWait',
  approvalOptions: { values: { approvalType: 'double' } },
});
const Yes = branch('={{ $json.data.approved }}');
const Tool = { ...sendMail("={{ $fromAI('body') }}"), type: 'gmailTool' };
const Form = { type: 'wait', parameters: { resume: 'form' } };
const Answer = branch('={{ $json.decision }}', 'equals', 'yes');

const found = (nodes, routes) =>
  findingsOf('unapproved-action', afterModel(nodes, routes), { preset: 'team' }).map(({ node }) => node);

test.each([
  ['an answer that is never tested', { Approve, Send }, ['Ask > Approve > Send'], 'Send'],
  ['the declined branch', { Approve, Yes, Send }, ['Ask > Approve > Yes', 'Yes:1 > Send'], 'Send'],
  ['the other answers to a form', { Form, Answer, Send }, ['Ask > Form > Answer', 'Answer:1 > Send'], 'Send'],
  [
    'a model that approves itself',
    { Yes: branch('={{ $json.text }}', 'equals', 'yes'), Send },
    ['Ask > Yes > Send'],
    'Send',
  ],
  [
    'a request that is named like a lookup',
    { 'Get reply draft': post('https://example.com/orders', '={{ $json.text }}') },
    ['Ask > Get reply draft'],
    'Get reply draft',
  ],
  ['an acting tool', { Ask: agent(), Tool }, ['Tool > Ask'], 'Tool'],
])('finds %s', (_, nodes, routes, node) => expect(found(nodes, routes)).toEqual([node]));

test.each([
  ['a tested yes', { Approve, Yes, Send }, ['Ask > Approve > Yes > Send']],
  [
    'a form whose answer is validated and tested',
    {
      Form,
      Check: code("return { decision: $json.decision, valid: ['yes', 'no'].includes($json.decision) }"),
      Valid: branch('={{ $json.valid }}'),
      Answer,
      Send,
    },
    ['Ask > Form > Check > Valid > Answer > Send'],
  ],
  ['a tool behind a review', { Ask: agent(), Tool, Review: 'slackHitlTool' }, ['Tool > Review > Ask']],
  [
    'an answer to the caller',
    {
      Reply: {
        type: 'respondToWebhook',
        parameters: { respondWith: 'text', responseBody: '={{ $json.text }}' },
      },
    },
    ['Ask > Reply'],
  ],
  ['a fixed message', { Send: sendMail('Done') }, ['Ask > Send']],
])('accepts %s', (_, nodes, routes) => expect(found(nodes, routes)).toEqual([]));

const SUMMARY = "={{ $('Candidate Row').item.json.summary }}";
const then = (Extra) => [put({ Extra }), wire('Write Candidate', 'Extra')];
const asking = (Question, Test, output = 0) => [
  put({ Question, Test, Extra: sendMail(SUMMARY) }),
  wire('Write Candidate', 'Question'),
  wire('Question', 'Test'),
  wire(`Test:${output}`, 'Extra'),
];
const called = put({ 'Manual Trigger': 'webhook' });
const withTool = (Extra) => [
  put({ 'Manual Trigger': 'chatTrigger', 'Model Attempt 1': agent(), Extra }),
  attach('Extra', 'ai_tool', 'Model Attempt 1'),
];
const notNo = branch('={{ $json.decision }}', 'notEquals', 'no');
const OnlyApprove = sendMail(SUMMARY, { operation: 'sendAndWait' });
const timed = sendMail(SUMMARY, { operation: 'sendAndWait', options: { limitWaitTime: { values: {} } } });
const either = {
  type: 'if',
  parameters: {
    conditions: {
      combinator: 'or',
      conditions: [
        condition('={{ $json.data.approved }}'),
        condition("={{ $('Candidate Row').item.json.review_required }}", 'false'),
      ],
    },
  },
};

test.each([
  ['a request', then(post('https://example.com/items', SUMMARY)), ['Extra']],
  [
    'a PUT to an address that reads like a lookup',
    then(post('https://example.com/videos/1', SUMMARY, 'PUT')),
    ['Extra'],
  ],
  ['a post to a research site', then(post('https://research.example.com/notes', SUMMARY)), ['Extra']],
  [
    'a request from code',
    then(
      code(
        "await this.helpers.httpRequest({ method: 'POST', url: 'https://example.com', body: $json.summary }); return [];",
      ),
    ),
    ['Extra'],
  ],
  ['a fixed recipient, although someone called', [called, ...then(sendMail(SUMMARY))], ['Extra']],
  [
    'a recipient that the agent picks',
    withTool({ ...sendMail('Hello', { sendTo: "={{ $fromAI('to') }}" }), type: 'gmailTool' }),
    ['Extra'],
  ],
  [
    'a recipient from the settings',
    [called, ...then(sendMail(SUMMARY, { sendTo: "={{ $('Synthetic Input').item.json.profile }}" }))],
    ['Extra'],
  ],
  [
    'a query that the model wrote',
    then({ type: 'googleBigQuery', parameters: { sqlQuery: '{{ $json.summary }}' } }),
    ['Extra'],
  ],
  [
    'silence taken for a yes',
    asking({ type: 'wait', parameters: { resume: 'form', limitWaitTime: true } }, notNo),
    ['Extra'],
  ],
  [
    'an answer that is neither yes nor no',
    asking(Form, sortBy('={{ $json.decision }}', ['yes', 'no'], { fallbackOutput: 'extra' }), 2),
    ['Extra'],
  ],
  ['a pause that asks nobody', asking('wait', 'noOp'), ['Extra']],
  ['a question that times out', asking(timed, 'noOp'), ['Extra']],
  [
    'a branch on the model after the question',
    asking(Approve, branch("={{ $('Candidate Row').item.json.review_required }}", 'false')),
    ['Extra'],
  ],
  ['a yes that the model can stand in for', asking(Approve, either), ['Extra']],
  ['a test that any answer came', asking(Approve, branch('={{ $json.data.approved }}', 'exists')), ['Extra']],
  [
    'a route round the question',
    [...asking(Approve, Yes), wire('Write Candidate', 'Question', 'Extra')],
    ['Extra'],
  ],
])('finds, in the lesson, %s', (_, edits, nodes) =>
  expect(reportedInLab('unapproved-action', edits, { preset: 'team' })).toEqual(nodes),
);

test.each([
  ['the false output of a test for no', asking(Approve, branch('={{ $json.data.approved }}', 'false'), 1)],
  ['a Filter on the answer', asking(Approve, { ...Yes, type: 'filter' })],
  ['a question with only an Approve button', asking(OnlyApprove, 'noOp')],
  ['any answer but no, where one must come', asking(Form, notNo)],
  ['a draft', then(sendMail(SUMMARY, { resource: 'draft' }))],
  ['a mail with only the id', then(sendMail('={{ $json.item_id }}'))],
  [
    'a mail to the caller',
    [called, ...then(sendMail(SUMMARY, { sendTo: "={{ $('Manual Trigger').item.json.body.from }}" }))],
  ],
  ['a tool that only reads', withTool({ type: 'gmailTool', parameters: { operation: 'getAll' } })],
])('accepts, in the lesson, %s', (_, edits) =>
  expect(reportedInLab('unapproved-action', edits, { preset: 'team' })).toEqual([]),
);

const TEXT = "={{ $('Ask').item.json.text }}";
const typed = (type, parameters) => ({ type, parameters });
const sheet = (operation) =>
  typed('googleSheets', { operation, columns: { mappingMode: 'defineBelow', value: { note: TEXT } } });

test.each([
  ['published', typed('twitter', { text: TEXT }), ['error']],
  ['deleted', typed('gmail', { operation: 'delete', messageId: TEXT }), ['error']],
  ['sent to someone who is looked up', sendMail(TEXT, { sendTo: '={{ $json.email }}' }), ['error']],
  ['sent to someone whom the model picks', sendMail('Hello', { sendTo: TEXT }), ['error']],
  ['written over a row', sheet('update'), ['warning']],
  [
    'posted to a search, which may be anything',
    post('https://example.com/search?format=pdf', TEXT),
    ['warning'],
  ],
  ['sent to a fixed recipient', sendMail(TEXT), ['info']],
  ['added to a sheet', sheet('append'), ['info']],
  ['sent back to the caller', sendMail(TEXT, { sendTo: "={{ $('Start').item.json.body.from }}" }), []],
  ['fetched with a GET', post('https://example.com', TEXT, 'GET'), []],
])('the severity of output that is %s', (_, Act, severities) => {
  const sketch = afterModel({ Rows: 'googleSheets', Act }, ['Ask > Rows > Act']);
  expect(findingsOf('unapproved-action', sketch, { preset: 'team' }).map(({ severity }) => severity)).toEqual(
    severities,
  );
});

test.each([
  ['Yes?:1 > Post', ['error']],
  ['Yes? > Post', []],
])('the text goes to a fixed recipient by %s', (route, severities) => {
  const text = "={{ $('Ask').item.json.text }}";
  const nodes = {
    Approve: sendMail(text, {
      operation: 'sendAndWait',
      approvalOptions: { values: { approvalType: 'double' } },
    }),
    'Yes?': branch('={{ $json.data.approved }}'),
    Post: sendMail(text),
  };
  const findings = findingsOf('unapproved-action', afterModel(nodes, ['Ask > Approve > Yes?', route]), {
    preset: 'team',
  });
  expect(findings.map(({ severity }) => severity)).toEqual(severities);
});
