import { describe, expect, test } from 'vitest';
import { readExport, workflowsIn } from '../../src/export/read.ts';
import { fromSketch } from '../../src/nodes/sketch.ts';

const workflow = {
  name: 'Prüfung',
  ...fromSketch({ nodes: { Start: 'manualTrigger', End: 'noOp' }, routes: ['Start > End'] }),
};
const text = JSON.stringify(workflow, null, 2);

describe('reads', () => {
  test.each([
    ['a download', text, 1],
    ['a list', JSON.stringify([workflow, workflow]), 2],
    ['an API page', JSON.stringify({ data: [workflow, workflow], nextCursor: null }), 2],
    ['a template', JSON.stringify({ workflow: { nodes: [{ name: 'n8n-nodes-base.noOp' }], workflow } }), 1],
    ['an execution', JSON.stringify({ data: { workflowData: workflow } }), 1],
    ['two documents', `${text}\n${text}`, 2],
    ['UTF-8 with a mark', Buffer.from(`\uFEFF${text.replaceAll('\n', '\r\n')}`), 1],
    ['UTF-16', Buffer.from(`\uFEFF${text}`, 'utf16le'), 1],
  ])('%s', (_, source, count) => {
    const read = readExport(source);
    expect(read.fault).toBeUndefined();
    expect(workflowsIn(read).map(({ name, connections }) => [name, connections.length])).toEqual(
      Array.from({ length: count }, () => ['Prüfung', 1]),
    );
  });

  test('the oddities of real files', () => {
    const nodes = [
      { type: 'n8n-nodes-base.stickyNote' },
      { name: '__proto__', type: 'a', typeVersion: '2.1' },
    ];
    const connections =
      '{ "__proto__": { "main": [null, [{ "node": "__proto__" }, { "node": "constructor" }]] } }';
    const [odd] = workflowsIn(
      readExport(`{ "nodes": ${JSON.stringify(nodes)}, "connections": ${connections} }`),
    );
    expect(odd!.nodes.map(({ name, version }) => [name, version])).toEqual([
      ['', 1],
      ['__proto__', 2.1],
    ]);
    expect(odd!.connections).toMatchObject([{ output: 1 }]);
    expect(odd!.looseConnections).toMatchObject([{ to: 'constructor' }]);
  });
});

test.each([
  ['an empty file', ' \n', 'unreadable', 'empty'],
  ['a file cut short', text.slice(0, 90), 'unreadable', 'cut short'],
  ['a missing comma', text.replace(',', ''), 'unreadable', 'comma expected'],
  ['a comma too many', text.replace(/\s*}$/, ',\n}'), 'unreadable', 'delete the comma'],
  ['a comment', `// mine\n${text}`, 'unreadable', 'has a comment'],
  ['a fenced answer', `\`\`\`json\n${text}\n\`\`\``, 'unreadable', 'Markdown fence'],
  ['a saved web page', '<!doctype html>', 'unreadable', 'web page'],
  ['a node without a type', '{ "nodes": [{ "name": "A" }], "connections": {} }', 'unreadable', 'entry 1'],
  [
    'a list with one damaged workflow',
    JSON.stringify([workflow, { nodes: 1, connections: {} }]),
    'unreadable',
    'not a list',
  ],
  ['credentials', '[{ "name": "A", "type": "openAiApi", "data": "x" }]', 'other', 'credentials'],
  ['a manifest', '{ "name": "a" }', 'other', 'not an n8n workflow'],
  ['a graph of another kind', '{ "nodes": [{ "id": 1 }], "links": [] }', 'other', 'not an n8n workflow'],
  ['settings with comments', '{ // strict\n "a": 1, }', 'other', 'not an n8n workflow'],
])('explains %s', (_, source, kind, words) => {
  expect(readExport(source).fault).toMatchObject({ kind, cause: expect.stringContaining(words) });
});

test('reads the workflow before trailing text, and points at that text', () => {
  const read = readExport(`${text}\nEnjoy!`);
  expect(workflowsIn(read)).toHaveLength(1);
  expect(read.fault).toMatchObject({ kind: 'unreadable', offset: text.length + 1 });
});

test.each([
  ['a chat answer', `Here is your workflow:\n\n${text}\n\nEnjoy!`, 'as a chat answer does'],
  ['a PNG', Buffer.from('89504e470d0a1a0a', 'hex'), 'a picture'],
  ['a JPEG', Buffer.from('ffd8ffe000104a464946', 'hex'), 'a picture'],
  ['a link', 'https://n8n.example.com/workflow/12\n', 'a link'],
  ['an answer that opens with a quotation', `"Triage" is ready:\n${text}`, 'as a chat answer does'],
  [
    'an answer that opens with a link',
    `[The docs](https://example.com) say:\n${text}`,
    'as a chat answer does',
  ],
  ["a model's reasoning", `<think>Hm.</think>\n${text}`, 'as a chat answer does'],
  ['a Markdown link', '[My workflow](https://n8n.example.com/workflow/12)', 'a link'],
  ["Python's print", "{'nodes': [], 'connections': {}}", 'as Python prints them'],
  ['prose', 'See my e-mail.', 'no JSON in it'],
])('names %s in plain words', (_, source, words) => {
  expect(readExport(source).fault?.cause).toContain(words);
});
