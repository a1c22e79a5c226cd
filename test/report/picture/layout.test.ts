import fc from 'fast-check';
import { expect, test } from 'vitest';
import { diagramOf } from '../../../src/report/picture/diagram.ts';
import { layOut } from '../../../src/report/picture/layout.ts';
import { wrapped } from '../../../src/report/picture/text.ts';
import { workflowOf } from '../../support/lint.ts';

const layoutOf = (sketch) => layOut(diagramOf(workflowOf(sketch), (text) => text));
const edgesOf = ({ x, y, reach }) => ({
  left: x - reach.left,
  right: x + reach.right,
  top: y - reach.up,
  bottom: y + reach.down,
});
const pairsOf = (list) => list.flatMap((a, at) => list.slice(at + 1).map((b) => [a, b]));

const coordinate = fc.integer({ min: -20, max: 20 }).map((step) => step * 16);
const canvases = fc
  .array(
    fc.tuple(
      fc.string({ maxLength: 60 }),
      fc.constantFrom('noOp', 'if', 'lmChatOpenAi'),
      coordinate,
      coordinate,
    ),
    { minLength: 2, maxLength: 30 },
  )
  .map((nodes) => ({
    nodes: Object.fromEntries(
      nodes.map(([name, type, ...position], at) => [`${name} ${at}`, { type, position }]),
    ),
  }));

test('however crowded the canvas, no node or label covers another, and all are inside the picture', () => {
  const LANE = 8;
  const isTidy = (sketch) => {
    const { boxes, width, height } = layoutOf(sketch);
    const edges = boxes.map(edgesOf);
    const areApart = ([a, b]) =>
      Math.min(a.right, b.right) - Math.max(a.left, b.left) <= 2 * LANE ||
      a.bottom <= b.top ||
      b.bottom <= a.top;
    expect(pairsOf(edges).filter((pair) => !areApart(pair))).toEqual([]);
    expect(
      edges.filter(({ left, top, right, bottom }) => left < 0 || top < 0 || right > width || bottom > height),
    ).toEqual([]);
  };
  fc.assert(fc.property(canvases, isTidy), { seed: 1 });
});

test("the author's rows, columns and order are kept", () => {
  const positions = [
    [-400, 0],
    [0, 0],
    [5000, 0],
    [0, 300],
    [160, 300],
  ];
  const { boxes } = layoutOf({
    nodes: Object.fromEntries(positions.map((position, at) => [`Node ${at}`, { type: 'noOp', position }])),
  });
  const order = (points) => pairsOf(points).map(([a, b]) => [Math.sign(a.x - b.x), Math.sign(a.y - b.y)]);
  expect(order(boxes)).toEqual(order(positions.map(([x, y]) => ({ x, y }))));
});

test('nodes without positions follow the flow', () => {
  const lost = (type) => ({ type, position: null });
  const nodes = { Ask: lost('chainLlm'), Model: lost('lmChatOpenAi'), Start: lost('manualTrigger') };
  const [ask, model, start] = layoutOf({ nodes, routes: ['Start > Ask', 'Model > Ask'] }).boxes;
  expect(start.x).toBeLessThan(ask.x);
  expect(model.y).toBeGreaterThan(ask.y);
});

test('positions far out of range still give a small picture', () => {
  const nodes = {
    A: { type: 'noOp', position: [-1e308, 1e300] },
    B: { type: 'noOp', position: [1e308, -1e300] },
  };
  const { width, height } = layoutOf({ nodes });
  expect(Math.max(width, height)).toBeLessThan(500);
});

test.each([
  ['Validate Attempt 1', ['Validate', 'Attempt 1']],
  ['extractInvoiceLineItems', ['extractInvoice', 'LineItems']],
  ['W'.repeat(1e6), ['WWWWWWWW', 'WWWWWWWW', 'WWWWWWW…']],
])('a name is broken where a reader would break it (%#)', (name, lines) => {
  expect(wrapped(name, 13, 104, 3)).toEqual(lines);
});
