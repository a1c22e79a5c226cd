// The course of a wire that must not seem to touch any node but its own two.
import type { Point } from './diagram.ts';
import type { Box } from './layout.ts';

interface Area {
  readonly left: number;
  readonly right: number;
  readonly top: number;
  readonly bottom: number;
}

/** Between a wire and what it passes. */
const ROOM = 9;
/** In a crowded picture, only the nearest of the gaps between nodes are tried. */
const MOST_TRIED = { upright: 5, level: 16 };
/** A wire goes this much further to keep off a node's tile, or off its name. */
const COST = { tile: 100_000, name: 2000 };

const between = (a: Point, b: Point): Area => ({
  left: Math.min(a.x, b.x),
  right: Math.max(a.x, b.x),
  top: Math.min(a.y, b.y),
  bottom: Math.max(a.y, b.y),
});

const overlap = (a: Area, b: Area): boolean =>
  a.left < b.right && a.right > b.left && a.top < b.bottom && a.bottom > b.top;

function tileOf({ x, y, radius }: Box): Area {
  const half = radius + ROOM / 2;
  return { left: x - half, right: x + half, top: y - half, bottom: y + half };
}

function nameOf({ x, y, radius, reach }: Box): Area {
  return { left: x - reach.left, right: x + reach.left, top: y + radius, bottom: y + reach.down };
}

/** Level and upright lines around the other nodes. There are none if no node is between the wire's ends. */
export function detour(start: Point, end: Point, others: readonly Box[]): Point[] | undefined {
  const areas = others.flatMap((box) => [
    { ...tileOf(box), cost: COST.tile },
    { ...nameOf(box), cost: COST.name },
  ]);
  if (end.x >= start.x && !areas.some((area) => overlap(area, between(start, end)))) return undefined;

  const nearest = (values: number[], to: number, most: number): number[] =>
    [...new Set(values.map(Math.round))].sort((a, b) => Math.abs(a - to) - Math.abs(b - to)).slice(0, most);
  const sides = areas.flatMap(({ left, right }) => [left - ROOM, right + ROOM]);
  const outs = [
    start.x + ROOM,
    start.x + 2,
    ...nearest(
      sides.filter((x) => x > start.x),
      start.x,
      MOST_TRIED.upright,
    ),
  ];
  const ins = [
    end.x - 2 * ROOM,
    end.x - ROOM,
    ...nearest(
      sides.filter((x) => x < end.x - ROOM && x > 0),
      end.x,
      MOST_TRIED.upright,
    ),
  ];
  const span = { ...between(start, end), top: -Infinity, bottom: Infinity };
  const edges = areas
    .filter((area) => overlap(area, span))
    .flatMap(({ top, bottom }) => [top - ROOM, bottom + ROOM]);
  const underAll = Math.max(start.y, end.y, ...edges) + 8 * ROOM;
  const levels = [...nearest(edges, (start.y + end.y) / 2, MOST_TRIED.level), underAll];

  const costOf = (...points: Point[]): number =>
    points.slice(1).reduce((sum, point, at) => {
      const line = between(points[at]!, point);
      const length = line.right - line.left + line.bottom - line.top;
      return areas.reduce((all, area) => all + (overlap(area, line) ? area.cost : 0), sum + length);
    }, 0);
  const cheapest = (courses: Point[][]): Point[] =>
    courses.map((points) => ({ points, cost: costOf(...points) })).reduce((a, b) => (b.cost < a.cost ? b : a))
      .points;
  return cheapest(
    [...(end.x >= start.x ? [end.y, start.y] : []), ...levels].map((y) => [
      ...cheapest(outs.map((x) => [start, { x, y: start.y }, { x, y }])),
      ...cheapest(ins.map((x) => [{ x, y }, { x, y: end.y }, end])),
    ]),
  );
}
