import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { rubricIn } from '../../src/cli/rubric-file.ts';
import { folderWith, ROOT } from '../support/cli.ts';
import { lab } from '../support/lab.ts';
import { gradeFiles } from './support.ts';

const shipped = (name: string) => readFileSync(join(ROOT, 'rubrics', name), 'utf8');
const ORDERS = shipped('orders.answer.json');
const rubricOf = (text: string, answer = ORDERS) =>
  rubricIn(
    join(
      folderWith({ 'r.yaml': text.replace(/^answer: .*/m, 'answer: a.json'), 'a.json': answer }),
      'r.yaml',
    ),
  );

test.each([
  ['the model answer', ORDERS, 'pass', 10],
  ['other names', ORDERS.replace('"Orders"', '"Bestellungen"').replaceAll('order_id', 'nummer'), 'pass', 10],
  ['one wrong status', ORDERS.replace('404', '200'), 'pass', 8],
  ['a wrong total', ORDERS.replace('price *', 'price +'), 'fail', 5],
])('%s gets partial credit', async (_, work, verdict, earned) => {
  const { submission } = await gradeFiles({ 'a.json': work }, false, await rubricOf(shipped('orders.yaml')));
  expect(submission).toMatchObject({ verdict, points: { earned, possible: 10 } });
});

test.each([
  ['status: 404', 'status: 410', 'does not get full marks'],
  ['rule: auto-mapping', 'rule: automapping', 'did you mean "auto-mapping"?'],
  ['id: answered', 'id: answered\n        needs: [store]', 'did you mean "stored"?'],
  ['response: { status: 400 }', 'reaches: [Bad Quantity]', 'kind of node, "Bad Quantity"'],
  ['total: <total> }]', 'total: <sum> }]', 'no column "sum"'],
])('a rubric with %s changed to %s is refused', async (old, now, why) => {
  await expect(rubricOf(shipped('orders.yaml').replace(old, now))).rejects.toThrow(why);
});

test('the exit check fits its model answer, and a copy can ask for three attempts', async () => {
  await rubricIn(join(ROOT, 'rubrics/exit-check.yaml'));
  const three = lab();
  for (const name of ['Model Attempt 2', 'Normalise Attempt 2', 'Validate Attempt 2', 'Attempt 2 Valid?'])
    three.json.nodes.push({
      ...structuredClone(three.node(name)),
      id: undefined,
      name: name.replace('2', '3'),
    });
  three.json.connections['OpenAI Chat Model'].ai_languageModel[0].push({
    node: 'Model Attempt 3',
    type: 'ai_languageModel',
    index: 0,
  });
  three
    .set('Normalise Attempt 3', 'attempt_count', 3)
    .wire('Attempt 2 Valid?', 1, 'Model Attempt 3')
    .wire('Model Attempt 3', 0, 'Normalise Attempt 3')
    .wire('Normalise Attempt 3', 0, 'Validate Attempt 3')
    .wire('Validate Attempt 3', 0, 'Attempt 3 Valid?')
    .wire('Attempt 3 Valid?', 0, 'Candidate Row')
    .wire('Attempt 3 Valid?', 1, 'Human Review Row');
  const copy = shipped('exit-check.yaml')
    .replace('models: 2', 'models: 3')
    .replace('modelCalls: 2', 'modelCalls: 3')
    .replace('attempt_count: { asText: 2 }', 'attempt_count: { asText: 3 }')
    .replace('model: [{ contains: <source_text> }', '$&, { contains: <source_text> }')
    .replace('              - { exists: true }\n', '$&$&');
  const { submission } = await gradeFiles({ 'a.json': lab() }, false, await rubricOf(copy, three.text));
  expect(submission.reasons.map(({ topic }) => topic)).toEqual(['attempt-count']);
});

const gradeOrders = async (work: string, rubric = shipped('orders.yaml'), answer = ORDERS) =>
  (await gradeFiles({ 'a.json': work }, false, await rubricOf(rubric, answer))).submission;

test.each(['send', 'act'])('an answer to the caller is not of the kind %s', async (kind) => {
  const rubric = shipped('orders.yaml').replace('response: { status: 400 }', `skips: [${kind}]`);
  expect(await gradeOrders(ORDERS, rubric)).toMatchObject({ verdict: 'pass', reasons: [] });
});

test('a wrong status is told at the node that answered', async () => {
  const { reasons } = await gradeOrders(ORDERS.replace('404', '200'));
  expect(reasons).toMatchObject([{ node: 'Unknown Item', message: expect.stringMatching(/and is 200$/) }]);
});

test('a value of the input is never to be typed in', async () => {
  const rubric = shipped('orders.yaml').replaceAll('<id>', 'A-1');
  const { reasons } = await gradeOrders(ORDERS.replace("={{ $('Order').item.json.body.id }}", 'B-2'), rubric);
  expect(reasons.map(({ fix }) => fix)).toEqual([
    `Open "Store Order" and set order_id to {{ $('Order').item.json.body.id }}, as an Expression.`,
  ]);
});

/** The orders exercise, with one more node after the answer to a good order. */
function telling(type: string, typeVersion: number, parameters: object, rest = {}) {
  const json = JSON.parse(ORDERS);
  json.nodes.push({ name: 'Tell', type, typeVersion, parameters, ...rest });
  json.connections.Created = { main: [[{ node: 'Tell', type: 'main', index: 0 }]] };
  return JSON.stringify(json);
}
const requesting = (method: string) =>
  telling('n8n-nodes-base.httpRequest', 4.2, { method, url: 'https://example.com/messages' });
const messaging = (rest = {}) =>
  telling('n8n-nodes-base.telegram', 1.2, { chatId: '1', text: 'An order' }, rest);
const asking = (demand: string) =>
  shipped('orders.yaml').replace('passAt: 0.7', '').replace('response: { status: 201', `${demand}, $&`);

test.each([
  ['POST', 'review'],
  ['GET', 'fail'],
])('a %s in place of the message that a rubric asks for gets %s', async (method, verdict) => {
  expect((await gradeOrders(requesting(method), asking('reaches: [send]'), messaging())).verdict).toBe(
    verdict,
  );
});

const NEVER_SENDS = shipped('orders.yaml')
  .replace('passAt: 0.7', '')
  .replace('id: answered', '$&\n        never: { reaches: [send] }');

test.each([
  ['skips', 'a message', 'fail', asking('skips: [send]'), messaging()],
  ['skips', 'a POST', 'review', asking('skips: [send]'), requesting('POST')],
  ['skips', 'a community node', 'review', asking('skips: [send]'), telling('n8n-nodes-x.x', 1, {})],
  ['skips', 'a GET', 'pass', asking('skips: [send]'), requesting('GET')],
  ['never', 'a POST', 'review', NEVER_SENDS, requesting('POST')],
  [
    'skips',
    'a POST that the rubric has a name for',
    'pass',
    `${asking('skips: [send]')}nodes: { log: { does: request, mentions: example } }\n`,
    requesting('POST'),
  ],
])('where `%s` forbids a message, %s gets %s', async (_, __, verdict, rubric, work) => {
  expect((await gradeOrders(work, rubric)).verdict).toBe(verdict);
});

test.each([
  ['skips: [act]', ORDERS, 'pass'],
  ['reaches: [act]', messaging(), 'fail'],
  ['reaches: [read]', requesting('HEAD'), 'pass'],
])('a GET reads and does not act, under %s', async (demand, answer, verdict) => {
  expect((await gradeOrders(requesting('GET'), asking(demand), answer)).verdict).toBe(verdict);
});

test.each(['reaches: [send]', 'sent: [{ node: send }]', 'has: [send]'])(
  'a deactivated node is named under %s',
  async (demand) => {
    const { verdict, reasons } = await gradeOrders(
      messaging({ disabled: true }),
      asking(demand),
      messaging(),
    );
    expect([verdict, reasons]).toMatchObject([
      'fail',
      [{ node: 'Tell', message: expect.stringContaining('"Tell" is deactivated') }],
    ]);
  },
);

test('an execution is advised only where the rubric takes one', async () => {
  const { reasons } = await gradeOrders(requesting('POST'), asking('reaches: [send]'), messaging());
  expect(reasons).toMatchObject([{ topic: 'cannot-run', fix: expect.not.stringContaining('execution') }]);
  const stopped = lab().change('Manual Trigger', (node) => (node.disabled = true));
  expect((await gradeFiles({ 'a.json': stopped })).submission.reasons[0]!.fix).toContain('execution');
});
