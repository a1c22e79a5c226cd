import type { JsonObject } from '../common/json.ts';
import { UserError } from '../common/user-error.ts';
import type { ConnectionsJson } from '../export/connections.ts';
import { toWorkflow } from '../export/workflow.ts';
import { sortTargets, toConnections } from './connections.ts';
import { refusingLosses } from './expression.ts';
import { placeNodes } from './layout.ts';
import { checkKeys } from './options.ts';
import { reference, type Referred } from './references.ts';
import { unroll, type Link, type Step, type Trail } from './step.ts';
import { noteUsed } from './strays.ts';
import { writeNodes, type Placement } from './write-nodes.ts';

export interface WorkflowOptions {
  /** n8n's workflow settings. By default, `{ executionOrder: 'v1' }`. */
  readonly settings?: JsonObject;
  /** The workflow that n8n runs when this one fails. */
  readonly errorWorkflow?: Referred;
  readonly pinData?: JsonObject;
  /** By node name. */
  readonly canvas?: Readonly<Record<string, Placement>>;
  /** Further keys of the export, such as `description`, written as they are. */
  readonly untypedKeys?: JsonObject;
}

/** An export, as n8n imports it. */
export type BuiltWorkflow = {
  name: string;
  nodes: JsonObject[];
  connections: ConnectionsJson;
  active: false;
  settings: JsonObject;
  pinData: JsonObject;
};

type Piece = { readonly trail: Trail };

export const DEFAULT_SETTINGS = { executionOrder: 'v1' } as const;

const USAGE = 'workflow() takes a name, and then a chain or a list of chains';

/** Builds a disabled workflow from the ends of its chains. It holds each node that leads to one of them. */
export function workflow(
  name: string,
  ends: Piece | readonly Piece[],
  options: WorkflowOptions = {},
): BuiltWorkflow {
  if (typeof name !== 'string') throw new UserError(USAGE);
  checkKeys(
    options,
    ['settings', 'errorWorkflow', 'pinData', 'canvas', 'untypedKeys'],
    'workflow() has no option',
  );
  const { pinData = {}, untypedKeys } = options;
  const settings = {
    ...(options.settings ?? DEFAULT_SETTINGS),
    ...('errorWorkflow' in options && { errorWorkflow: reference(options.errorWorkflow!).value }),
  };
  const canvas = new Map(Object.entries(options.canvas ?? {}));
  const last = [ends].flat().map(trailOf);
  noteUsed(last);
  const { steps, links: all } = unroll(last);
  const links = all.filter(({ entryOf }) => !entryOf);
  checkNames(steps, links, canvas.keys());

  const nodes = writeNodes(name, steps, links, canvas);
  const connections = toConnections(steps, links, toWorkflow({ nodes }));
  for (const [from, { order }] of canvas) if (order) sortTargets(connections, from, order);
  const graph = toWorkflow({ nodes, connections });
  // A node with the editor's id was imported, and is built back as it was.
  for (const [at, node] of graph.nodes.entries())
    if (!canvas.get(node.name)?.id) steps[at]!.definition.check?.(node);
  for (const [node, position] of placeNodes(graph)) node.json.position = [...position];
  // Through JSON, so that keys without a value are gone.
  return JSON.parse(
    JSON.stringify(
      { name, nodes, connections, settings, pinData, ...untypedKeys, active: false },
      refusingLosses,
    ),
  ) as BuiltWorkflow;
}

function trailOf(piece: Piece | undefined): Trail {
  if (piece?.trail) return piece.trail;
  throw new UserError(USAGE);
}

function checkNames(steps: readonly Step[], links: readonly Link[], placed: Iterable<string>): void {
  const names = new Set<string>();
  for (const { name } of steps) {
    if (names.has(name))
      throw new UserError(
        `node "${name}": another node has this name. Rename one, or use join() to lead two routes to one node`,
      );
    names.add(name);
  }
  for (const { from, to = from } of links) {
    const missing = [from, to].find((name) => !names.has(name));
    if (missing !== undefined)
      throw new UserError(`node "${from}": it is connected to "${to}", but no node is named "${missing}"`);
  }
  for (const name of placed) {
    if (!names.has(name))
      throw new UserError(
        `node "${name}": it is in \`canvas\`, but in none of the chains given to workflow(). If you renamed or removed the node, do the same there`,
      );
  }
}
