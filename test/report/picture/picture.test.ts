import { expect, test } from 'vitest';
import { diagramOf } from '../../../src/report/picture/diagram.ts';
import { routeFinder } from '../../../src/report/picture/highlight.ts';
import { layOut } from '../../../src/report/picture/layout.ts';
import { picture } from '../../../src/report/picture/picture.ts';
import { wiring } from '../../../src/report/picture/wires.ts';
import { workflowOf } from '../../support/lint.ts';

const diagram = (sketch) => diagramOf(workflowOf(sketch), (text) => text);
const FORK = { nodes: { 'Valid?': 'if', Save: 'dataTable' }, routes: ['Valid?:0 > Save', 'Valid?:1 > Save'] };

test.each([
  ['trigger', 'webhook'],
  ['model', 'chainLlm'],
  [
    'model',
    {
      type: 'httpRequest',
      parameters: { method: 'POST', url: 'https://api.openai.com/v1/chat/completions' },
    },
  ],
  ['check', 'outputParserStructured'],
  ['approval', { type: 'gmail', parameters: { operation: 'sendAndWait' } }],
  ['action', 'gmail'],
  ['read', { type: 'gmail', parameters: { operation: 'getAll' } }],
  ['queue', 'dataTable'],
  ['unknown', 'acme.thing'],
  ['branch', 'if'],
  ['step', { type: 'set', onError: 'continueErrorOutput' }],
])('tells a %s apart (%#)', (role, node) => {
  expect(diagram({ nodes: { Node: node } }).nodes[0].role).toBe(role);
});

test('a route follows the branch that it names', () => {
  const links = routeFinder(diagram(FORK))([
    { node: 'Valid?', output: 1 },
    { node: 'Save' },
    { node: 'Gone' },
  ]);
  expect(links).toMatchObject([{ from: 0, to: 1, output: 1 }]);
});

test('labels branches, and marks a node with its gravest finding', () => {
  const highlights = ['error', 'info'].map((tone) => ({ tone, node: 'Save', text: `an ${tone}` }));
  const { markup } = picture('p', diagram(FORK), highlights);
  expect(markup).toMatch(/class="output"[^>]*>true<.*class="output"[^>]*>false</s);
  expect(markup).toMatch(/class="node error".*<title>Save \(.*\)\nan error\nan info<\/title>/s);
});

test('a wire that skips a node leaves its row', () => {
  const skipping = diagram({ nodes: { A: 'noOp', B: 'noOp', C: 'noOp' }, routes: ['A > B', 'A > C'] });
  const { boxes } = layOut(skipping);
  const { paths } = wiring(boxes, skipping.links);
  const heightsOf = (link) => [...paths.get(link).matchAll(/\d+ (\d+)(?=H)/g)].map(([, y]) => Number(y));
  expect(heightsOf(skipping.links[0])).toEqual([boxes[1].y]);
  expect(heightsOf(skipping.links[1])[0]).toBeLessThan(boxes[1].y - boxes[1].radius);
});
