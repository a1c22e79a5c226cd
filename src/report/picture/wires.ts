import type { Link, Point } from './diagram.ts';
import { FAN, FONT, type Box } from './layout.ts';
import { widthOf } from './text.ts';

const TURN = 10;
const ARROWHEAD = 'm-5-4l5 4l-5 4';

/** The SVG path of a link. */
export function wireOf({ from, to, output, attaches }: Link, boxes: readonly Box[]): string {
  const source = boxes[from]!;
  const target = boxes[to]!;
  if (attaches) return attachment(source, target);
  const { path, end: start } = stubOf(source, output);
  const end = { x: target.x - target.radius - 3, y: target.y };
  return path + (end.x >= start.x ? forward(start, end) : backward(start, end, source, target)) + ARROWHEAD;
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
function forward(start: Point, end: Point): string {
  const bend = Math.min(end.x - start.x, Math.max(90, Math.abs(end.y - start.y) / 2));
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
