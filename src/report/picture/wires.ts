import { detour } from './detour.ts';
import type { Link, Point } from './diagram.ts';
import { FAN, lanes, type Box } from './layout.ts';

const TURN = 10;
const WIDEST_BEND = 72;
const ARROWHEAD = 'm-5-4l5 4l-5 4';

/** How far from a row's middle a wire passes its tiles. */
const CLEARANCE = 38;

/** Each wire that leads back looks at every node, so in a picture too large to follow a wire by eye it does not. */
const MOST_OBSTACLES = 500;

/** Between two wires that lead back side by side. */
const SPACING = 8;
const MOST_KEPT_APART = 60;

/** A straight stretch of a wire that leads back: where it is on one axis, and its extent on the other. */
interface Stretch {
  readonly at: number;
  readonly from: number;
  readonly to: number;
}

/** The stretches that are drawn so far. */
interface Taken {
  readonly level: Stretch[];
  readonly upright: Stretch[];
}

/**
 * The SVG path of each link, and how far the picture must reach for them.
 * A wire that ran behind a node would seem to pass through it, so it takes a free row. Those of `run`, which say
 * what really happened, also keep off the nodes between the rows.
 */
export function wiring(
  boxes: readonly Box[],
  links: readonly Link[],
  run: ReadonlySet<Link> = new Set(),
): { paths: Map<Link, string>; right: number; bottom: number } {
  const previousInRow = neighbours(boxes.toSorted((a, b) => a.x - b.x));
  const nextInRow = neighbours(boxes.toSorted((a, b) => b.x - a.x));
  const obstacles = boxes.length <= MOST_OBSTACLES ? boxes.toSorted((a, b) => a.y - b.y) : [];
  const taken: Taken = { level: [], upright: [] };
  const corners: Point[] = [];
  const pathOf = (link: Link): string => {
    const { from, to, output, attaches } = link;
    const source = boxes[from]!;
    const target = boxes[to]!;
    if (attaches) return attachment(source, target);
    const { path, end: start } = stubOf(source, output);
    const end = { x: target.x - target.radius - 3, y: target.y };
    const isInTheWay = (box: Box | undefined): boolean => !!box && box.x > start.x && box.x < end.x;
    const course = (): string => {
      const around =
        run.has(link) &&
        detour(
          start,
          end,
          obstacles.filter((box) => end.x < start.x || (box !== source && box !== target)),
        );
      if (around) {
        corners.push(...around);
        return rounded(around);
      }
      if (end.x < start.x) return backward(start, end, source, target, obstacles, taken);
      if (!isInTheWay(previousInRow.get(target))) return turningEarly(start, end);
      if (!isInTheWay(nextInRow.get(source))) return turningLate(start, end);
      return over(start, end, nextInRow.get(source)!, previousInRow.get(target)!);
    };
    return path + course() + ARROWHEAD;
  };
  const paths = new Map(links.map((link) => [link, pathOf(link)]));
  const edgeOf = (all: readonly Stretch[], axis: keyof Point): number =>
    Math.ceil(Math.max(0, ...all.map(({ at }) => at), ...corners.map((corner) => corner[axis])) + TURN);
  return { paths, right: edgeOf(taken.upright, 'x'), bottom: edgeOf(taken.level, 'y') };
}

/** For each box, the last one before it in the list that is in its row. */
function neighbours(boxes: readonly Box[]): Map<Box, Box | undefined> {
  const found = new Map<Box, Box | undefined>();
  const lastInLane = new Map<number, Box>();
  for (const box of boxes) {
    const distance = (other: Box): number => Math.abs(other.x - box.x);
    const inRow = lanes(box.y - TURN, box.y + TURN).flatMap((lane) => lastInLane.get(lane) ?? []);
    found.set(box, inRow.sort((a, b) => distance(a) - distance(b))[0]);
    for (const lane of lanes(box.y - box.radius, box.y + box.radius)) lastInLane.set(lane, box);
  }
  return found;
}

/** The start of an output's wire, which its label sits on. All of a node's are as long as its longest label. */
export function stubOf(
  { x, y, radius, ports, branchWidth }: Box,
  output: number,
): { path: string; end: Point } {
  const edge = { x: x + radius, y };
  if (branchWidth === 0) return { path: `M${pair(edge)}`, end: edge };
  const drop = ports.get(output)?.drop ?? 0;
  const end = { x: Math.round(edge.x + FAN + branchWidth), y: y + drop };
  return { path: `M${pair(edge)}c${FAN / 2} 0 2 ${drop} ${FAN} ${drop}H${end.x}`, end };
}

function turningEarly(start: Point, end: Point): string {
  return `${bend(start, { x: Math.min(end.x, start.x + WIDEST_BEND), y: end.y })}H${Math.round(end.x)}`;
}

function turningLate(start: Point, end: Point): string {
  const x = Math.max(start.x, end.x - WIDEST_BEND);
  return `H${Math.round(x)}${bend({ x, y: start.y }, end)}`;
}

/** Where both rows are taken, the wire runs just above the lower of them. */
function over(start: Point, end: Point, first: Box, last: Box): string {
  const y = Math.max(first.y, last.y) - CLEARANCE;
  const up = { x: Math.min(end.x, start.x + WIDEST_BEND / 2), y };
  const down = { x: Math.max(up.x, end.x - WIDEST_BEND / 2), y };
  return `${bend(start, up)}H${Math.round(down.x)}${bend(down, end)}`;
}

function bend(start: Point, end: Point): string {
  const pull = Math.max((end.x - start.x) * 0.6, Math.min(24, Math.abs(end.y - start.y)));
  return `C${pair({ x: start.x + pull, y: start.y })} ${pair({ x: end.x - pull, y: end.y })} ${pair(end)}`;
}

/** A wire that leads back runs between the two rows, or else under both of its nodes, and under any node or such wire in its way. */
function backward(
  start: Point,
  end: Point,
  source: Box,
  target: Box,
  topDown: readonly Box[],
  taken: Taken,
): string {
  const under = ({ y, reach }: Box): number => y + reach.down + TURN;
  const [upper, lower] = source.y < target.y ? [source, target] : [target, source];
  const overLower = lower.y - lower.reach.up - TURN;
  let level = overLower >= under(upper) ? overLower : Math.max(under(source), under(target));
  const nearRight = Math.max(start.x + TURN, source.x + source.reach.left + 4);
  const nearLeft = Math.min(end.x - TURN - 4, target.x - target.reach.left - 4);
  for (let before; level !== before;) {
    before = level;
    for (const box of topDown) {
      const isCrossed =
        box.x > nearLeft && box.x < nearRight && level > box.y - box.radius && level < box.y + box.reach.down;
      if (isCrossed) level = under(box);
    }
    level = clearOf(taken.level, { at: level, from: nearLeft, to: nearRight }, SPACING);
  }
  const upright = (at: number, y: number): Stretch => ({
    at,
    from: Math.min(y, level),
    to: Math.max(y, level),
  });
  const right = clearOf(taken.upright, upright(nearRight, start.y), SPACING);
  // Wires to one node may join where the picture has no more room.
  const left = Math.max(2, clearOf(taken.upright, upright(nearLeft, end.y), -SPACING));
  if (taken.level.length < MOST_KEPT_APART) {
    taken.level.push({ at: level, from: left, to: right });
    taken.upright.push(upright(right, start.y), upright(left, end.y));
  }
  return rounded([
    start,
    { x: right, y: start.y },
    { x: right, y: level },
    { x: left, y: level },
    { x: left, y: end.y },
    end,
  ]);
}

/** Moves a stretch aside, a step at a time, until it lies on no other. */
function clearOf(others: readonly Stretch[], { at, from, to }: Stretch, step: number): number {
  const beside = others.filter((other) => other.from < to && other.to > from);
  let clear = at;
  while (beside.some((other) => Math.abs(other.at - clear) < SPACING - 1)) clear += step;
  return clear;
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
