import { expect, test } from 'vitest';
import { placeNodes } from '../../src/builder/layout.ts';
import { toWorkflow } from '../../src/export/workflow.ts';
import { fromSketch } from '../../src/nodes/sketch.ts';

function placed(sketch, kept: string[] = []) {
  const json = fromSketch(sketch);
  for (const node of json.nodes) if (!kept.includes(node.name)) delete node.position;
  return Object.fromEntries([...placeNodes(toWorkflow(json))].map(([{ name }, at]) => [name, at]));
}

const SKETCH = {
  nodes: {
    T: 'manualTrigger',
    If: 'if',
    Yes: 'noOp',
    Ask: 'chainLlm',
    Model: 'lmChatGroq',
    End: 'noOp',
    Also: 'noOp',
    Alone: 'noOp',
    Note: 'stickyNote',
  },
  routes: ['T > If > Yes > End', 'If:1 > Ask > End', 'Model > Ask', 'If > Also'],
};

test('items flow to the right, later outputs lie lower, and sub-nodes hang below', () => {
  const at = placed(SKETCH);
  for (const [from, to] of [
    ['T', 'If'],
    ['If', 'Ask'],
    ['Ask', 'End'],
    ['Yes', 'End'],
  ])
    expect(at[from][0]).toBeLessThan(at[to][0]);
  for (const [upper, lower] of [
    ['Yes', 'Ask'],
    ['Ask', 'Model'],
    ['Note', 'T'],
  ])
    expect(at[upper][1]).toBeLessThan(at[lower][1]);
});

test('no two nodes overlap', () => {
  const all = Object.values(placed(SKETCH));
  const overlapping = all.filter(([x, y], at) =>
    all.slice(0, at).some(([a, b]) => Math.abs(x - a) < 128 && Math.abs(y - b) < 128),
  );
  expect([all.length, overlapping]).toEqual([9, []]);
});

test('a new node goes after its source and clear of the others, which stay', () => {
  expect(
    placed({ nodes: { A: 'noOp', B: 'noOp', New: 'noOp' }, routes: ['A > B', 'A > New'] }, ['A', 'B']),
  ).toEqual({ New: [224, 192] });
});
