import { expect, test } from 'vitest';
import { mermaid } from '../../src/report/mermaid.ts';
import { diagramOf } from '../../src/report/picture/diagram.ts';
import { workflowOf } from '../support/lint.ts';

const linesOf = (sketch) =>
  mermaid(diagramOf(workflowOf(sketch), (text) => text))
    .split('\n')
    .map((line) => line.trim());

test('shapes, branches and sub-nodes', () => {
  const nodes = {
    Ask: 'chainLlm',
    Model: 'lmChatOpenAi',
    'Urgent?': 'if',
    Notify: 'gmail',
    Note: 'stickyNote',
  };
  expect(linesOf({ nodes, routes: ['Model > Ask > Urgent?:1 > Notify'] }).slice(0, 9)).toEqual([
    '```mermaid',
    'flowchart LR',
    'n0(("Ask<br>(model)")):::model',
    'n1(("Model<br>(model)")):::model',
    'n2{"Urgent?"}',
    'n3>"Notify<br>(outside action)"]:::action',
    'n1 -.- n0',
    'n0 --> n2',
    'n2 -->|"false"| n3',
  ]);
});

test('a name cannot leave its label', () => {
  expect(linesOf({ nodes: { '"]\n```<b> é': 'noOp' } })[2]).toBe('n0("#34;#93; #96;#96;#96;#60;b#62; é")');
});
