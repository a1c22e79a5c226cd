import { expect, test } from 'vitest';
import { findingsOf } from '../../support/lint.ts';
import { code } from '../../support/nodes.ts';

const found = (node) =>
  findingsOf('disabled-in-n8n', { nodes: { Start: 'manualTrigger', Node: node }, routes: ['Start > Node'] });

test.each([
  ['executeCommand', 'Execute Command'],
  ['n8n-nodes-base.start', 'removed'],
  [code('return { key: $env.KEY };'), '$env'],
  [code('const { KEY } = $env;'), '$env'],
  [code('return { key: process.env.KEY };'), 'process.env'],
  [code("const fs = require('fs');"), 'module'],
  [{ type: 'code', parameters: { language: 'python', pythonCode: 'return _input.all()' } }, 'Python'],
  [{ type: 'readWriteFile', parameters: { fileSelector: '/tmp/a.csv' } }, '.n8n-files'],
])('finds %j', (node, cause) => {
  expect(found(node)).toMatchObject([{ severity: 'warning', message: expect.stringContaining(cause) }]);
});

test.each([
  code("// $env.KEY\nreturn { text: '$env.KEY' };"),
  code("const { createHash } = require('crypto');"),
  { ...code('return $env.KEY;'), disabled: true },
  { type: 'readWriteFile', parameters: { fileSelector: '/home/node/.n8n-files/a.csv' } },
  { type: 'readWriteFile', parameters: { fileSelector: '={{ $json.path }}' } },
])('passes %j', (node) => expect(found(node)).toEqual([]));

test('reports a cause once, at a node that runs', () => {
  const nodes = { Start: 'manualTrigger', Spare: code('$env.A'), Used: code('$env.B') };
  expect(findingsOf('disabled-in-n8n', { nodes, routes: ['Start > Used'] })).toMatchObject([
    { node: 'Used', severity: 'warning' },
  ]);
});
