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

test.each([
  ['POST', 'review'],
  ['GET', 'fail'],
])('a %s in place of the message that a rubric asks for gets %s', async (method, verdict) => {
  const endingIn = (type: string, typeVersion: number, parameters: object) => {
    const json = JSON.parse(ORDERS);
    json.nodes.push({ name: 'Tell', type: `n8n-nodes-base.${type}`, typeVersion, parameters });
    json.connections.Created = { main: [[{ node: 'Tell', type: 'main', index: 0 }]] };
    return JSON.stringify(json);
  };
  const rubric = shipped('orders.yaml')
    .replace('passAt: 0.7', '')
    .replace('response: { status: 201', 'reaches: [send], $&');
  const answer = endingIn('telegram', 1.2, { chatId: '1', text: 'An order' });
  const work = endingIn('httpRequest', 4.2, { method, url: 'https://example.com/messages' });
  expect((await gradeOrders(work, rubric, answer)).verdict).toBe(verdict);
});
