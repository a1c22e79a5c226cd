import { expect, test } from 'vitest';
import { flow, node, set } from '../run/support/nodes.ts';
import { flowlatch, folderWith } from '../support/cli.ts';
import { asking } from '../run/support/answer-cases.ts';

function outcomeOf(workflow, scenario) {
  const cwd = folderWith({
    'w.json': JSON.stringify({ ...workflow, pinData: {} }),
    'a.scenarios.json': JSON.stringify({ workflow: 'w.json', scenarios: [{ name: 'one', ...scenario }] }),
  });
  return JSON.parse(flowlatch(['test', '--format', 'json'], { cwd }).stdout).files[0].scenarios[0];
}

const THREE_TRIGGERS = flow(
  {
    Start: node('formTrigger'),
    Chat: node('chatTrigger'),
    Hook: node('webhook', { path: 'a' }),
    Use: set({ type: '={{ $binary.cv?.mimeType }}' }),
  },
  { routes: ['Start > Use', 'Chat > Use', 'Hook > Use'] },
);

test.each([
  [{ chatInput: 'Hello' }, 'Chat'],
  [{ query: { id: '1' } }, 'Hook'],
])('the input %j goes to its kind of trigger', (input, trigger) => {
  expect(outcomeOf(THREE_TRIGGERS, { input, expect: { reaches: [trigger] } }).status).toBe('passed');
});

test('input that could be for several triggers asks for one', () => {
  expect(outcomeOf(THREE_TRIGGERS, { input: { a: 1 } }).obstacle.message).toContain('"Start" or "Chat"');
});

test('input can hold a file', () => {
  const input = { $binary: { cv: { data: 'SGk=', mimeType: 'text/plain' } } };
  const outputs = { Use: { type: 'text/plain' } };
  expect(outcomeOf(THREE_TRIGGERS, { start: 'Start', input, expect: { outputs } }).status).toBe('passed');
});

test("a tool's input and a setting picked from a list are checked", () => {
  const Store = node('vectorStoreQdrant', {
    mode: 'retrieve-as-tool',
    qdrantCollection: { __rl: true, mode: 'id', value: 'docs' },
  });
  const { workflow, replies } = asking(
    node('agent', { promptType: 'define', text: 'Find' }),
    [{ tool: 'Store', input: { input: 'refund' } }, 'Done'],
    {},
  );
  workflow.nodes.push({
    ...Store,
    name: 'Store',
    type: `@n8n/n8n-nodes-langchain.${Store.type}`,
    typeVersion: 1.3,
  });
  workflow.connections.Store = { ai_tool: [[{ node: 'Ask', type: 'ai_tool', index: 0 }]] };
  const failuresFor = (qdrantCollection, input) => {
    const sent = [{ node: 'Store', parameters: { qdrantCollection }, input: { input } }];
    return outcomeOf(workflow, { replies, expect: { sent } }).failures.map(({ what }) => what);
  };
  expect(failuresFor('docs', 'refund')).toEqual([]);
  expect(failuresFor('notes', 'price')).toEqual([
    'call 1 of "Store", qdrantCollection',
    'input of call 1 of "Store", input',
  ]);
});

test('a sub-workflow that is not given is asked for by its id', () => {
  const workflowId = { __rl: true, mode: 'id', value: 'w1' };
  const workflow = flow({ Call: node('executeWorkflow', { workflowId }), Use: set({ a: '={{ $json.a }}' }) });
  expect(outcomeOf(workflow, {}).obstacle.message).toContain('the id "w1" under `workflows`');
});

test.each([
  ['Look up the order', 'Look_up_the_order', 'passed'],
  ['Look up the order', 'Lookuptheorder', 'failed'],
  ['Поиск заказа', 'Погода', 'failed'],
])('the tool "%s" is reached only by a name that runs it: %s', (name, tool, status) => {
  const { workflow, replies } = asking(
    node('agent', { promptType: 'define', text: 'Find' }),
    [{ tool, input: { input: 'A-1' } }, 'Done'],
    { [name]: node('toolCode', { jsCode: 'return query;' }) },
  );
  expect(outcomeOf(workflow, { replies, expect: { reaches: [name] } }).status).toBe(status);
});
