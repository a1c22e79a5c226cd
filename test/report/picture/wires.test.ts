import { expect, test } from 'vitest';
import { diagramOf } from '../../../src/report/picture/diagram.ts';
import { layOut } from '../../../src/report/picture/layout.ts';
import { wiring } from '../../../src/report/picture/wires.ts';
import { workflowOf } from '../../support/lint.ts';

test('a wire that leads back passes under the nodes between its rows', () => {
  const at = (x: number, y: number) => ({ type: 'noOp', position: [x, y] });
  const nodes = { A: at(0, 0), B: at(224, 192), C: at(448, 288) };
  const diagram = diagramOf(workflowOf({ nodes, routes: ['A > B > C > A'] }), (text) => text);
  const { boxes } = layOut(diagram);
  const path = wiring(boxes, diagram.links).paths.get(diagram.links.find(({ to }) => to === 0)!);
  const cornerHeights = [...path.matchAll(/Q-?\d+ (-?\d+)/g)].map(([, y]) => Number(y));
  expect(cornerHeights[1]).toBeGreaterThan(boxes[1]!.y + boxes[1]!.reach.down);
});
