import type { Link, Point } from './diagram.ts';
import { FAN, FONT, lanes, type Box } from './layout.ts';
import { widthOf } from './text.ts';

const TURN = 10;
const ARROWHEAD = 'm-5-4l5 4l-5 4';

/** How far from a row's middle a wire passes its tiles. */
const CLEARANCE = 36;

/** Gives the SVG path of each link. */
export function wiring(boxes: readonly Box[]): (link: Link) => string {
  const nextInRow = neighboursToTheRight(boxes);
  return ({ from, to, output, attaches }) => {
    const source = boxes[from]!;
    const target = boxes[to]!;
    if (attaches) return attachment(source, target);
    const { path, end: start } = stubOf(source, output);
    const end = { x: target.x - target.radius - 3, y: target.y };
    if (end.x < start.x) return path + backward(start, end, source, target) + ARROWHEAD;
    const obstacle = nextInRow.get(source);
    const isBlocked = obstacle && obstacle.x + obstacle.radius < end.x - TURN;
    return path + (isBlocked ? around(start, end, obstacle) : forward(start, end)) + ARROWHEAD;
  };
}

function neighboursToTheRight(boxes: readonly Box[]): Map<Box, Box | undefined> {
  const neighbours = new Map<Box, Box | undefined>();
  const nearest = new Map<number, Box>();
  for (const box of boxes.toSorted((a, b) => b.x - a.x)) {
    const ahead = lanes(box.y - TURN, box.y + TURN).flatMap((lane) => nearest.get(lane) ?? []);
    neighbours.set(box, ahead.sort((a, b) => a.x - b.x)[0]);
    for (const lane of lanes(box.y - box.radius, box.y + box.radius)) nearest.set(lane, box);
  }
  return neighbours;
}

/** A wire that ran behind a node would seem to pass through it, and hide that it skips that node. */
function around(start: Point, end: Point, obstacle: Box): string {
  const isFarBelow = end.y > obstacle.y + obstacle.reach.down;
  const level = isFarBelow ? end.y : Math.min(end.y, obstacle.y - CLEARANCE);
  const x = obstacle.x - (isFarBelow ? obstacle.reach.left : obstacle.radius);
  const beside = { x: Math.round(Math.max(start.x + TURN, x)), y: level };
  return forward(start, beside) + forward(beside, end, 40);
}

/** The start of an output's wire, which its label sits on. */
export function stubOf({ x, y, radius, ports }: Box, output: number): { path: string; end: Point } {
  const { drop = 0, label } = ports.get(output) ?? {};
  const edge = { x: x + radius, y };
  if (!label && drop === 0) return { path: `M${edge.x} ${y}`, end: edge };
  const end = { x: Math.round(edge.x + FAN + widthOf(label ?? '', FONT.small)), y: y + drop };
  return { path: `M${edge.x} ${y}c${FAN / 2} 0 2 ${drop} ${FAN} ${drop}H${end.x}`, end };
}

/** A long wire changes rows only near its end, so that it does not cut through the nodes on the way. */
function forward(start: Point, end: Point, shortestBend = 90): string {
  const bend = Math.min(end.x - start.x, Math.max(shortestBend, Math.abs(end.y - start.y) / 2));
  const from = Math.round(end.x - bend);
  const pull = Math.round(Math.max(bend * 0.6, Math.min(24, Math.abs(end.y - start.y))));
  return `H${from}C${from + pull} ${start.y} ${end.x - pull} ${end.y} ${end.x} ${end.y}`;
}

/** A wire that leads back runs between the two rows, or else under both of its nodes. */
function backward(start: Point, end: Point, source: Box, target: Box): string {
  const under = ({ y, reach }: Box): number => y + reach.down + TURN;
  const [upper, lower] = source.y < target.y ? [source, target] : [target, source];
  const overLower = lower.y - lower.reach.up - TURN;
  const level = overLower >= under(upper) ? overLower : Math.max(under(source), under(target));
  const right = Math.max(start.x + TURN, source.x + source.reach.left + 4);
  const left = Math.min(end.x - TURN - 4, target.x - target.reach.left - 4);
  return rounded([
    start,
    { x: right, y: start.y },
    { x: right, y: level },
    { x: left, y: level },
    { x: left, y: end.y },
    end,
  ]);
}

/** Level and upright lines from the first point through the others, with round corners. */
function rounded(points: readonly Point[]): string {
  const toward = (corner: Point, other: Point): string => {
    const step = (distance: number): number => Math.max(-TURN, Math.min(TURN, distance / 2));
    return pair({ x: corner.x + step(other.x - corner.x), y: corner.y + step(other.y - corner.y) });
  };
  const corners = points
    .slice(1, -1)
    .map(
      (corner, at) => `L${toward(corner, points[at]!)}Q${pair(corner)} ${toward(corner, points[at + 2]!)}`,
    );
  return `${corners.join('')}L${pair(points.at(-1)!)}`;
}

function pair({ x, y }: Point): string {
  return `${Math.round(x)} ${Math.round(y)}`;
}

/** A sub-node hangs from under its host's name. One that is not below its host is joined tile to tile. */
function attachment(sub: Box, host: Box): string {
  const top = sub.y - sub.radius;
  const hook = host.y + host.reach.down + 2;
  if (top <= hook)
    return `M${pair(sub)}Q${pair({ x: (sub.x + host.x) / 2, y: Math.min(sub.y, host.y) - 50 })} ${pair(host)}`;
  const middle = Math.round((top + hook) / 2);
  return `M${sub.x} ${top}C${sub.x} ${middle} ${host.x} ${middle} ${host.x} ${hook}`;
}
