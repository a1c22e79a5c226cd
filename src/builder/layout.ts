import { toNumber } from '../common/json.ts';
import { components, flowOrder, hostsOf, mainInputs, subNodes } from '../export/graph.ts';
import { isStickyNote, type Workflow, type WorkflowNode } from '../export/workflow.ts';
import { depthFirst } from './depth-first.ts';

export type Position = readonly [x: number, y: number];

/** In the editor's pixels, on its grid of 16. A node's room includes its label and the gap to the next. */
const COLUMN = 224;
const WIDE_COLUMN = 352;
const ROW = 192;
const SUB_NODE_COLUMN = 160;
const CELL = 32;

/**
 * Finds a place for each node that has no `position`, and moves no other. Items flow to the right, later outputs lie
 * lower, sub-nodes hang under the nodes that use them, notes go on top, and nothing overlaps.
 */
export function placeNodes(workflow: Workflow): Map<WorkflowNode, Position> {
  const unplaced = new Set(workflow.nodes.filter((node) => !positionOf(node)));
  if (unplaced.size === 0) return new Map();
  const canvas = new Canvas();
  for (const node of workflow.nodes)
    if (!unplaced.has(node) && !isStickyNote(node)) canvas.put(node, positionOf(node)!);

  const inFlow = (node: WorkflowNode): boolean =>
    unplaced.has(node) && !isStickyNote(node) && hostsOf(node).length === 0;
  for (const node of readingOrder(workflow).filter(inFlow)) canvas.putNear(node, afterSources(node, canvas));

  const subNodesFirst = components(workflow.nodes, (node) =>
    node.outgoing.filter(({ kind }) => kind !== 'main'),
  ).flat();
  for (const node of subNodesFirst.reverse()) {
    if (unplaced.has(node) && hostsOf(node).length > 0) canvas.putNear(node, underHosts(node, canvas));
  }

  const top = [...canvas.positions.values()].reduce((least, [, y]) => Math.min(least, y), 0);
  let left = 0;
  for (const note of [...unplaced].filter((node) => !canvas.positions.has(node))) {
    canvas.positions.set(note, [left, top - (toNumber(note.parameters.height) || 160) - 2 * CELL]);
    left += (toNumber(note.parameters.width) || 240) + CELL;
  }
  return new Map([...unplaced].map((node) => [node, canvas.positions.get(node)!]));
}

function positionOf({ json: { position } }: WorkflowNode): Position | undefined {
  return Array.isArray(position) ? [toNumber(position[0]), toNumber(position[1])] : undefined;
}

function widthOf(node: WorkflowNode): number {
  if (subNodes(node).length > 0) return WIDE_COLUMN;
  return hostsOf(node).length > 0 ? SUB_NODE_COLUMN : COLUMN;
}

/** By distance from a trigger, and then as the file lists them. */
function readingOrder(workflow: Workflow): WorkflowNode[] {
  const depths = new Map<WorkflowNode, number>();
  for (const node of depthFirst(flowOrder(workflow).flat()).nodes) {
    const deepest = mainInputs(node).reduce((most, { from }) => Math.max(most, depths.get(from) ?? -1), -1);
    depths.set(node, deepest + 1);
  }
  return workflow.nodes.toSorted((a, b) => depths.get(a)! - depths.get(b)!);
}

function afterSources(node: WorkflowNode, { positions }: Canvas): Position {
  const wishes = mainInputs(node).flatMap(({ from, output }): Position[] => {
    const at = positions.get(from);
    return at ? [[at[0] + widthOf(from), at[1] + output * ROW]] : [];
  });
  return wishes.length > 0
    ? wishes.reduce(([x, y], [right, lower]) => [Math.max(x, right), Math.min(y, lower)])
    : [0, 0];
}

function underHosts(node: WorkflowNode, { positions }: Canvas): Position {
  const wishes = hostsOf(node).map((host): Position => {
    const [x, y] = positions.get(host) ?? [0, 0];
    return [x + subNodes(host).indexOf(node) * SUB_NODE_COLUMN, y + ROW + CELL];
  });
  return wishes.reduce(([x, y], [left, lower]) => [Math.min(x, left), Math.max(y, lower)]);
}

class Canvas {
  readonly positions = new Map<WorkflowNode, Position>();
  readonly #taken = new Set<string>();
  /** Where the last search from each place ended, so that a wide fan does not search its column again and again. */
  readonly #searchedTo = new Map<string, number>();

  put(node: WorkflowNode, position: Position): void {
    this.positions.set(node, position);
    for (const cell of cellsUnder(node, position)) this.#taken.add(cell);
  }

  /** At that place, or the first free one below it. */
  putNear(node: WorkflowNode, [x, wanted]: Position): void {
    let y = this.#searchedTo.get(`${x},${wanted}`) ?? wanted;
    while (cellsUnder(node, [x, y]).some((cell) => this.#taken.has(cell))) y += ROW;
    this.#searchedTo.set(`${x},${wanted}`, y);
    this.put(node, [x, y]);
  }
}

function cellsUnder(node: WorkflowNode, [x, y]: Position): string[] {
  const cells: string[] = [];
  const width = widthOf(node) - 2 * CELL;
  for (let across = 0; across <= width; across += CELL) {
    for (let down = 0; down < ROW - CELL; down += CELL)
      cells.push(`${Math.floor((x + across) / CELL)},${Math.floor((y + down) / CELL)}`);
  }
  return cells;
}
