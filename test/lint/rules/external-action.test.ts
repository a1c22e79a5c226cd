import { describe, expect, test } from 'vitest';
import { lint } from '../../../src/lint/lint.ts';
import { fromSketch, type Sketch } from '../../../src/nodes/sketch.ts';
import { findingsOf } from '../../support/lint.ts';
import { code as js, python } from '../../support/nodes.ts';

type Node = Sketch['nodes'][string];
const found = (node: Node) => findingsOf('external-action', { nodes: { Node: node } });

const sql = (query: string) => ({ type: 'postgres', parameters: { operation: 'executeQuery', query } });
const inline = (node: Node) => ({
  type: 'executeWorkflow',
  parameters: { source: 'parameter', workflowJson: JSON.stringify(fromSketch({ nodes: { Inner: node } })) },
});

describe('nodes', () => {
  test.each<[string, Node, string]>([
    ['a GET request', 'httpRequest', 'HTTP request'],
    ['an operation left at its default', 'gmail', 'Gmail (message: send)'],
    ['the default of an old version', { type: 'gmail', typeVersion: 1 }, 'Gmail (draft: create)'],
    ['a version newer than the catalog', { type: 'gmail', typeVersion: 99 }, 'message: send'],
    ['a tool', 'slackTool', 'Slack'],
    ['an approval tool', 'slackHitlTool', 'asks a person'],
    ['a disabled node', { type: 'executeCommand', disabled: true }, 'though disabled'],
    ['a community node', 'n8n-nodes-acme.thing', 'does not know'],
    ['an unknown operation', { type: 'slack', parameters: { operation: 'teleport' } }, 'does not know'],
    [
      'a read that its resource lacks',
      { type: 'slack', parameters: { operation: 'getMembers' } },
      'does not know',
    ],
    ['a response to a webhook', 'respondToWebhook', 'response'],
    ['an MCP client', 'mcpClientTool', 'MCP'],
    ['a stored sub-workflow', 'toolWorkflow', 'another workflow'],
    ['an inline sub-workflow that acts', inline('emailSend'), '"Inner" uses Send Email'],
    ['a write to a vector store', { type: 'vectorStorePinecone', parameters: { mode: 'insert' } }, 'insert'],
    ['a memory in a database', 'memoryPostgresChat', 'Postgres'],
    ['a file write', { type: 'readWriteFile', parameters: { operation: 'write' } }, 'write'],
    [
      'a built-in tool',
      { type: 'lmChatOpenAi', parameters: { builtInTools: { webSearch: {} } } },
      'webSearch',
    ],
  ])('finds %s', (_, node, words) => {
    expect(found(node).map(({ message }) => message)).toEqual([expect.stringContaining(words)]);
  });

  test.each<[string, Node]>([
    ['a read by default', 'googleSheets'],
    ['a read as a tool', { type: 'gmailTool', parameters: { operation: 'getAll' } }],
    ["n8n's own table", 'dataTable'],
    ['a chat model', 'lmChatAnthropic'],
    ['a trigger', 'gmailTrigger'],
    ['an inline sub-workflow that stays inside', inline('set')],
    [
      'a built-in tool that is off',
      { type: 'lmChatOpenAi', parameters: { builtInTools: { codeInterpreter: false } } },
    ],
  ])('passes %s', (_, node) => {
    expect(found(node)).toEqual([]);
  });
});

describe('JavaScript', () => {
  test.each([
    ['await fetch(url)', 'fetch'],
    ['const send = fetch; send(url)', 'fetch'],
    ['globalThis["fetch"](url)', 'globalThis'],
    ['globalThis["fet" + "ch"](url)', 'globalThis'],
    ['await this.helpers.request({})', 'this.helpers'],
    ['const { httpRequest } = this.helpers', 'httpRequest'],
    ['const { helpers: h } = this; use(h)', 'helpers: h'],
    ['const me = this; await me.helpers.httpRequest({})', 'me.helpers.httpRequest'],
    ['require("node:child_process")', 'require'],
    ['require(name)', 'require'],
    ['await import("https")', 'import(\\"https\\")'],
    ['eval(text)', 'eval'],
    ['if (a) {} else fetch(url)', 'fetch'],
    ['for (const name in process) {}', 'process'],
    ['const \\u0061 = \\u0066etch', '\\\\u0066etch'],
    ['(() => {}).constructor(text)()', '(() => {}).constructor'],
    ['{ const fetch = 1; } fetch(url)', 'fetch'],
  ])('finds %s', (source, marked) => {
    expect(found(js(source))).toMatchObject([{ marked }]);
  });

  test.each([
    '// fetch(url)\nconst text = "require(\'fs\')"',
    'const fetch = (key) => $json[key]; fetch("a")',
    'function f({ process }) { return process.run() }',
    'cache.fetch(1); const a = { fetch: 1, helpers: [] }; a.helpers.push(1)',
    'require("crypto").createHash("md5")',
    'await this.helpers.getBinaryDataBuffer(0, "data")',
    'const { prepareBinaryData } = this.helpers',
    'process.env.STAGE; Object.prototype.toString.call(1); value.constructor.name',
  ])('passes %s', (source) => {
    expect(found(js(source))).toEqual([]);
  });

  test('passes code that is left over in the other language', () => {
    expect(
      found({ type: 'code', parameters: { pythonCode: 'import requests', jsCode: 'return []' } }),
    ).toEqual([]);
  });
});

describe('Python', () => {
  test.each([
    'import json, requests',
    'pd.read_csv("https://example.com/a")',
    'frame.to_csv("/tmp/a", index=False)',
    'from urllib import request',
    'from urllib.request import (\n  urlopen)',
    'if x: import subprocess as s',
    'open("/tmp/a", "w")',
    'text = f"{__import__(name)}"',
  ])('finds %s', (source) => {
    expect(found(python(source))).toHaveLength(1);
  });

  test.each([
    'import re, json',
    'text = frame.to_csv(index=False)',
    'from urllib.parse import quote',
    '# import requests',
    'a = """\nimport os\n"""',
    'zipped.open(1)',
  ])('passes %s', (source) => {
    expect(found(python(source))).toEqual([]);
  });
});

describe('SQL', () => {
  test.each([
    'DELETE FROM queue',
    'SELECT 1; DROP TABLE queue',
    'WITH gone AS (DELETE FROM queue RETURNING *) SELECT * FROM gone',
    'SELECT * INTO copy FROM queue',
    'SELECT send_mail(id) FROM queue',
    "SELECT * FROM queue WHERE id = '{{ $json.id }}'",
  ])('finds %s', (query) => {
    expect(found(sql(query))).toHaveLength(1);
  });

  test.each([
    "SELECT count(*) FROM queue WHERE status IN ('delete', 'update') -- drop",
    "select strftime('%Y', at) from queue where name like 'a\\_%'",
    'select "update" from queue where id = $1;',
  ])('passes %s', (query) => {
    expect(found(sql(query))).toEqual([]);
  });
});

test.each([
  js("new (require('langchain/tools').RequestsPostTool)()"),
  js('const all = { ...this.helpers }; all[name]()'),
  js('class Caller { go() { return fetch(url); } }'),
  js('function unused() { return fetch(url); }'),
  { type: 'agent', typeVersion: 1.6, parameters: { agent: 'sqlAgent' } },
])('finds %j', (node) => expect(found(node)).toHaveLength(1));

test('an error workflow acts, unless it is given and does not', () => {
  const main = fromSketch({
    nodes: { Start: 'manualTrigger' },
    rest: { settings: { errorWorkflow: 'handler' } },
  });
  const handler = (Step) => fromSketch({ nodes: { Failed: 'errorTrigger', Step }, rest: { id: 'handler' } });
  const atSettings = (...file) =>
    lint(JSON.stringify(file)).findings.filter(({ rule, node }) => rule === 'external-action' && !node)
      .length;
  expect([
    atSettings(main),
    atSettings(main, handler('gmail')),
    atSettings(main, handler('dataTable')),
  ]).toEqual([1, 1, 0]);
});

test('an error workflow may be given by its number, as in old exports', () => {
  const main = fromSketch({ nodes: { Start: 'manualTrigger' }, rest: { settings: { errorWorkflow: 7 } } });
  expect(lint(JSON.stringify(main)).findings.map(({ rule }) => rule)).toContain('external-action');
});
