import { groupBy } from '../../common/group-by.ts';
import type { Diagram, DiagramNode, Link, Point } from './diagram.ts';
import { widthOf, wrapped } from './text.ts';

/** A node in the picture. Its point is the middle of its tile, and its name is written under that. */
export interface Box extends Point {
  readonly node: DiagramNode;
  /** Half the tile's side. */
  readonly radius: number;
  readonly nameLines: readonly string[];
  /** Left out where the name says the same. */
  readonly typeLine: string | undefined;
  /** Each output, by its index: how far below the middle it is, and its label. */
  readonly ports: ReadonlyMap<number, { readonly drop: number; readonly label?: string }>;
  /** The width of the longest of those labels. */
  readonly branchWidth: number;
  /** How far the tile and its labels reach from the middle. */
  readonly reach: {
    readonly left: number;
    readonly right: number;
    readonly up: number;
    readonly down: number;
  };
}

export interface Layout {
  readonly boxes: readonly Box[];
  readonly width: number;
  readonly height: number;
}

export const FONT = { name: 13, small: 11, line: 15 };
/** From the tile's edge to where branches have fanned out, and their labels start. */
export const FAN = 14;

const NAME_WIDTH = 104;
const BRANCH_WIDTH = 100;
const PORT_STEP = 20;
const GAP = { x: 14, y: 22 };
const MARGIN = 36;

/** The canvas is mostly air. It is drawn at this scale, and then opened up wherever labels need the room. */
const SCALE = 0.42;
const WIDEST_GAP = 110;

/** On n8n's canvas, where a node is 96 across, two nodes this close on an axis overlap on it. */
const SAME_ROW = 88;
const SAME_COLUMN = 48;

/**
 * Keeps the author's arrangement: what is left of, above or level with another node stays so.
 * Only nodes that cover one another are taken apart.
 */
export function layOut({ nodes, links }: Diagram): Layout {
  const measured = nodes.map(measure);
  const flow = links.filter(({ attaches }) => !attaches);
  const xs = columns(
    measured,
    groupBy(flow, ({ to }) => measured[to]),
  );
  const across = measured.map((box) => ({ ...box, x: xs.get(box)! }));
  const ys = rows(across);
  const boxes = across.map((box) => ({ ...box, y: ys.get(box)! }));
  return fitted(boxes);
}

function measure(node: DiagramNode): Box {
  const radius = node.isSubNode ? 18 : 23;
  const nameLines = wrapped(node.name, FONT.name, NAME_WIDTH, 3);
  const isTypeInName = node.name.toLowerCase().includes(node.type.toLowerCase());
  const [typeLine] = isTypeInName ? [] : wrapped(node.type, FONT.small, NAME_WIDTH, 1);
  const spread = ((node.outputs.length - 1) * PORT_STEP) / 2;
  const ports = node.outputs.map(({ index, label = '' }, at) => {
    const [short] = wrapped(label, FONT.small, BRANCH_WIDTH, 1);
    return [index, { drop: at * PORT_STEP - spread, label: short }] as const;
  });

  const nameWidths = nameLines.map((line) => widthOf(line, FONT.name));
  const half = Math.max(radius + 10, Math.max(...nameWidths, widthOf(typeLine ?? '', FONT.small)) / 2);
  const branchWidth = ports.reduce(
    (most, [, { label = '' }]) => Math.max(most, widthOf(label, FONT.small)),
    0,
  );
  const reach = {
    left: half,
    right: Math.max(half, branchWidth && radius + FAN + branchWidth),
    up: Math.max(radius, spread + 12),
    down: Math.max(radius, spread + 2) + 5 + (nameLines.length + (typeLine ? 1 : 0)) * FONT.line,
  };
  return {
    node,
    x: node.x,
    y: node.y,
    radius,
    nameLines,
    typeLine,
    ports: new Map(ports),
    branchWidth,
    reach,
  };
}

/** The boxes that share a coordinate, in order, each group with the scaled distance from the one before. */
function* lines(boxes: readonly Box[], axis: keyof Point): Generator<[distance: number, boxes: Box[]]> {
  const byCoordinate = groupBy(boxes, (box) => box[axis]);
  let previous: number | undefined;
  for (const [coordinate, line] of [...byCoordinate].sort(([a], [b]) => a - b)) {
    yield [Math.min(WIDEST_GAP, (coordinate - (previous ?? coordinate)) * SCALE), line];
    previous = coordinate;
  }
}

/** An axis is cut into lanes, so that a box finds its neighbours without a look at every other box. */
const LANE = 8;

export function lanes(from: number, to: number): number[] {
  const first = Math.floor(from / LANE);
  return Array.from({ length: Math.ceil((to - from) / LANE) }, (_, at) => first + at);
}

/** Moves each column right until it clears the boxes beside it, and leaves room for the wires that lead into it. */
function columns(boxes: readonly Box[], linksInto: ReadonlyMap<Box | undefined, Link[]>): Map<Box, number> {
  const xs = new Map<Box, number>();
  const lastInLane = new Map<number, Box>();
  const lanesOf = (box: Box): number[] => lanes(box.y, box.y + SAME_ROW);
  let x = 0;
  for (const [distance, column] of lines(boxes, 'x')) {
    x += distance;
    for (const box of column) {
      const beside = lanesOf(box).flatMap((lane) => lastInLane.get(lane) ?? []);
      const feeders = (linksInto.get(box) ?? []).map(({ from }) => boxes[from]!);
      for (const left of [...beside, ...feeders.filter((feeder) => box.x - feeder.x > SAME_ROW)]) {
        if (box.x - left.x >= SAME_COLUMN)
          x = Math.max(x, xs.get(left)! + left.reach.right + GAP.x + box.reach.left);
      }
    }
    for (const box of column) {
      xs.set(box, x);
      for (const lane of lanesOf(box)) lastInLane.set(lane, box);
    }
  }
  return xs;
}

/** Moves each row down until it clears the boxes above it. Boxes of one row that still collide are stacked. */
function rows(boxes: readonly Box[]): Map<Box, number> {
  const ys = new Map<Box, number>();
  const floors = new Map<number, number>();
  const lanesOf = ({ x, reach }: Box): number[] =>
    lanes(x - reach.left + LANE / 2, x + reach.right - LANE / 2);
  const clearAt = (box: Box): number =>
    Math.max(...lanesOf(box).map((lane) => floors.get(lane) ?? -Infinity)) + GAP.y + box.reach.up;
  let y = 0;
  for (const [distance, row] of lines(boxes, 'y')) {
    y = row.reduce((lowest, box) => Math.max(lowest, clearAt(box)), y + distance);
    for (const box of row) {
      const own = Math.max(y, clearAt(box));
      ys.set(box, own);
      for (const lane of lanesOf(box)) floors.set(lane, own + box.reach.down);
    }
  }
  return ys;
}

function fitted(boxes: readonly Box[]): Layout {
  const furthest = (edge: (box: Box) => number): number =>
    boxes.reduce((most, box) => Math.max(most, edge(box)), 0);
  const left = furthest(({ x, reach }) => reach.left - x) + MARGIN;
  const top = furthest(({ y, reach }) => reach.up - y) + MARGIN;
  return {
    boxes: boxes.map((box) => ({ ...box, x: Math.round(box.x + left), y: Math.round(box.y + top) })),
    width: Math.round(left + furthest(({ x, reach }) => x + reach.right) + MARGIN),
    height: Math.round(top + furthest(({ y, reach }) => y + reach.down) + MARGIN),
  };
}
