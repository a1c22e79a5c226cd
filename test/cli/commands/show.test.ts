import { expect, test } from 'vitest';
import { flowlatch, folderWith } from '../../support/cli.ts';
import { exportText } from '../../support/lint.ts';
import { chainWith } from '../../support/nodes.ts';
import { openAiKey } from '../../support/secrets.ts';

const nodes = {
  Hourly: 'scheduleTrigger',
  Inbox: {
    type: 'gmail',
    parameters: { operation: 'getAll' },
    credentials: { gmailOAuth2: { id: '1', name: 'Desk' } },
  },
  Model: { type: 'lmChatOpenAi', parameters: { model: { __rl: true, mode: 'id', value: 'gpt-4.1-mini' } } },
  Ask: chainWith({ retryOnFail: true, maxTries: 2 }),
  Post: { type: 'httpRequest', parameters: { url: 'https://api.example.com/items' } },
  Save: {
    type: 'dataTable',
    parameters: { dataTableId: { mode: 'name', value: 'Queue' }, columns: { value: { tries: 1 } } },
  },
};
const routes = ['Hourly > Inbox > Ask > Post > Save', 'Model > Ask'];
const show = (sketch, ...args) =>
  flowlatch(['show', '-', ...args], { input: exportText({ nodes, routes, ...sketch }) });
const usage = ['--items-per-day', '200', '--tokens-per-call', '1500'];

test("answers a reviewer's questions", () => {
  const { code, stdout } = show({ rest: { name: 'Triage' } }, ...usage);
  expect(code).toBe(0);
  expect(stdout).toMatch(/^Do not import: /);
  expect(stdout.slice(stdout.indexOf('Triage'))).toMatchInlineSnapshot(`
    "Triage (6 nodes, not active)

    Starts with    "Hourly": Schedule Trigger, started by the clock
    Models         "Ask": gpt-4.1-mini (OpenAI Chat Model); up to 2 calls, as Retry On Fail makes up to 2 tries
    Reads outside  "Inbox": uses Gmail (message: getAll)
    Acts outside   "Post": makes an HTTP request
    Writes in n8n  "Save": uses Data table (row: insert)
    Hosts          api.example.com, for "Post"
    Credentials    gmailOAuth2 "Desk", for "Inbox"
                   openAiApi, for "Model"
    Data Tables    Queue (by name)
                     tries: number
    Model calls    at most 2 for one item
    Usage ceiling  200 items a day × 2 = 400 calls a day
                   400 calls × 1,500 tokens = 600,000 tokens a day
    "
  `);
});

test('gives the same as JSON', () => {
  expect(JSON.parse(show({}, '--format', 'json', ...usage).stdout)).toMatchObject({
    version: 1,
    maxModelCalls: 2,
    hosts: [{ host: 'api.example.com', nodes: ['Post'] }],
    tables: [{ name: 'Queue', columns: [{ name: 'tries', type: 'number' }] }],
    ceiling: { callsPerDay: 400, tokensPerDay: 600_000 },
  });
});

test('lists the model of an agent that is a tool under that agent alone', () => {
  const sketch = {
    nodes: {
      Hourly: nodes.Hourly,
      Boss: 'agent',
      Helper: 'agentTool',
      Model: nodes.Model,
      Other: 'lmChatGroq',
    },
    routes: ['Hourly > Boss', 'Model > Boss', 'Other > Helper > Boss'],
  };
  expect(JSON.parse(show(sketch, '--format', 'json').stdout).models).toMatchObject([
    { node: 'Boss', models: [{ provider: 'OpenAI Chat Model' }] },
    { node: 'Helper', models: [{ provider: 'Groq Chat Model' }] },
  ]);
});

test('says who can start it, and that a list of credentials may be incomplete', () => {
  const Closed = { type: 'webhook', parameters: { authentication: 'headerAuth' } };
  const sketch = { nodes: { Open: 'webhook', Closed, Thing: 'n8n-nodes-acme.thing' }, routes: [] };
  expect(JSON.parse(show(sketch, '--format', 'json').stdout)).toMatchObject({
    triggers: [{ isOpen: true, startedBy: 'anyone who has its address' }, { isOpen: false }],
    credentialsUnknownFor: ['Thing'],
  });
  expect(show(sketch).stdout).toMatch(/may be incomplete.*"Thing"/);
});

test('says why there is no bound', () => {
  expect(
    JSON.parse(show({ routes: [...routes, 'Save > Ask'] }, '--format', 'json', ...usage).stdout),
  ).toMatchObject({
    maxModelCalls: null,
    callNotes: [expect.stringContaining('"Ask" is called on every turn')],
    ceiling: { callsPerDay: null, tokensPerDay: null },
  });
});

test.each([
  [
    'a community node',
    { nodes: { ...nodes, Scrape: 'n8n-nodes-example.scrape' }, routes: [...routes, 'Save > Scrape'] },
    '"Scrape" may call a model',
  ],
  ['an error workflow that was not given', { rest: { settings: { errorWorkflow: 'e1' } } }, 'was not given'],
])('claims no ceiling with %s, and counts the rest', (_, sketch, why) => {
  expect(JSON.parse(show(sketch, '--format', 'json', ...usage).stdout)).toMatchObject({
    maxModelCalls: null,
    callNotes: [expect.stringContaining(why), 'the rest of the workflow makes at most 2'],
    ceiling: { callsPerDay: null },
  });
});

test.each([
  ['no model', { Failed: 'errorTrigger' }, [], 2],
  ['a model', { Failed: 'errorTrigger', Ask: nodes.Ask }, ['Failed > Ask'], null],
])('has a ceiling only if the error workflow calls no model: %s', (_, onError, wiring, most) => {
  const cwd = folderWith({
    'main.json': exportText({ nodes, routes, rest: { settings: { errorWorkflow: 'e1' } } }),
    'error.json': exportText({ nodes: onError, routes: wiring, rest: { id: 'e1' } }),
  });
  const { stdout } = flowlatch(['show', 'main.json', 'error.json', '--format', 'json'], { cwd });
  expect(JSON.parse(stdout).maxModelCalls).toBe(most);
});

test.each(['text', 'json'])('prints no secret and no control character as %s', (format) => {
  const key = openAiKey();
  const { stdout } = show({ rest: { name: `\u001B[2JTriage ${key}` } }, '--format', format);
  expect(stdout).toContain('Triage');
  expect(stdout).not.toContain(key.slice(-12));
  expect(stdout).not.toContain('\u001B');
});

test.each([[['--items-per-day', 'many']], [['--tokens-per-call', '5']]])('refuses %j', (args) => {
  expect(show({}, ...args)).toMatchObject({ code: 2, stdout: '', stderr: expect.stringContaining(args[0]) });
});
