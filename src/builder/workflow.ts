import type { JsonObject } from '../workflow/json.ts';
import type { ConnectionsJson } from '../workflow/connections.ts';
import { UserError } from '../workflow/user-error.ts';
import { toWorkflow } from '../workflow/workflow.ts';
import { sortTargets, toConnections } from './connections.ts';
import { stableId } from './ids.ts';
import { placeNodes } from './layout.ts';
import { Routes, sourcesFirst } from './routes.ts';
import { toParameters, type RowMarks, type Scope } from './scope.ts';
import { SLOTS, TAB_SETTINGS, type TabSettings } from './settings.ts';
import type { Shape } from './shape.ts';
import { unroll, type Link, type Step, type Trail } from './step.ts';
import { noteUsed } from './strays.ts';

/** What the editor keeps about a node besides what it does. Whatever is left out is worked out. */
export interface Placement {
  /** `[x, y]`. */
  readonly at?: readonly number[];
  readonly id?: string;
  /** For each field or condition in turn: its id, or all its marks. */
  readonly rows?: readonly (string | RowMarks)[];
  /** For each output, the order of the nodes that it leads to. Execution order `v0` runs them so. */
  readonly order?: readonly (readonly string[])[];
}

export interface WorkflowOptions {
  /** n8n's workflow settings. By default, `{ executionOrder: 'v1' }`. */
  readonly settings?: JsonObject;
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

/** Builds a disabled workflow from the ends of its chains. It holds each node that leads to one of them. */
export function workflow(
  name: string,
  ends: Piece | readonly Piece[],
  options: WorkflowOptions = {},
): BuiltWorkflow {
  const { settings = { executionOrder: 'v1' }, pinData = {}, untypedKeys } = options;
  const canvas = new Map(Object.entries(options.canvas ?? {}));
  const last = [ends].flat().map(trailOf);
  noteUsed(last);
  const { steps, links: all } = unroll(last);
  const links = all.filter(({ entryOf }) => !entryOf);
  checkNames(steps, links, canvas.keys());

  const nodes = writeNodes(name, steps, links, canvas);

  const connections = toConnections(steps, links, toWorkflow({ nodes }));
  for (const [from, { order }] of canvas) if (order) sortTargets(connections, from, order);
  for (const [node, position] of placeNodes(toWorkflow({ nodes, connections })))
    node.json.position = [...position];
  // Through JSON, so that keys without a value are gone.
  return JSON.parse(
    JSON.stringify({ name, nodes, connections, settings, pinData, ...untypedKeys, active: false }),
  ) as BuiltWorkflow;
}

function trailOf(piece: Piece | undefined): Trail {
  if (piece?.trail) return piece.trail;
  throw new UserError('workflow() takes a name, and then a chain or a list of chains');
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

function writeNodes(
  title: string,
  steps: readonly Step[],
  links: readonly Link[],
  canvas: ReadonlyMap<string, Placement>,
): JsonObject[] {
  const stepNamed = new Map(steps.map((step) => [step.name, step]));
  const sources = new Map(steps.map(({ name }): [string, Link[]] => [name, []]));
  for (const link of links) if (link.kind === 'main' && !link.byName) sources.get(link.to!)!.push(link);

  const routes = new Routes();
  const written = new Map<string, JsonObject>();
  for (const name of sourcesFirst(sources)) {
    const step = stepNamed.get(name)!;
    const { at, id = stableId(title, name), rows } = canvas.get(name) ?? {};
    const scope: Scope = {
      input: routes.arrive(name, sources.get(name)!),
      earlier(other): Shape {
        // A sub-node runs as part of whichever node uses it.
        const shape = step.isSubNode && stepNamed.has(other) ? 'unknown' : routes.shapeBefore(name, other);
        if (shape) return shape;
        throw new UserError(`it reads "${other}", but no node of that name runs before it`);
      },
      marks(row) {
        const marks = rows?.[row] ?? stableId(title, name, row);
        return typeof marks === 'string' ? { id: marks } : marks;
      },
    };
    const { parameters, shape } = naming(name, () => writeParameters(step, scope));
    const { type, version: typeVersion } = step.definition;
    routes.leave(name, shape, step.definition.exits);
    written.set(name, {
      parameters,
      type,
      typeVersion,
      position: at && [...at],
      id,
      name,
      ...naming(name, () => settingsOf(step)),
    });
  }
  return steps.map(({ name }) => written.get(name)!);
}

function writeParameters(
  { definition, settings }: Step,
  scope: Scope,
): { parameters: JsonObject; shape: Shape } {
  const { parameters, shape } = definition.write(scope);
  return { parameters: { ...parameters, ...toParameters(settings.untypedParameters ?? {}, scope) }, shape };
}

/** The settings that any node takes. */
const SETTINGS = [
  ...Object.keys(TAB_SETTINGS),
  ...Object.keys(SLOTS),
  'credentials',
  'onError',
  'untypedParameters',
  'untypedSettings',
];

function settingsOf({ definition, settings }: Step): JsonObject {
  const own = definition.options ?? [];
  const unknown = Object.keys(settings).find((key) => !SETTINGS.includes(key) && !own.includes(key));
  if (unknown)
    throw new UserError(`it has no setting "${unknown}": it has ${[...own, ...SETTINGS].join(', ')}`);
  const { credentials, onError, untypedSettings } = settings;
  // With a null id, n8n looks a credential up by name. With no id at all, it takes any of the type.
  const references = Object.entries(credentials ?? {}).map(([type, name]) => [
    type,
    typeof name === 'string' ? { id: null, name } : name,
  ]);
  return {
    ...Object.fromEntries(Object.keys(TAB_SETTINGS).map((key) => [key, settings[key as keyof TabSettings]])),
    onError,
    credentials: credentials && (Object.fromEntries(references) as JsonObject),
    ...untypedSettings,
  };
}

function naming<Result>(name: string, work: () => Result): Result {
  try {
    return work();
  } catch (error) {
    throw new UserError(`node "${name}": ${error instanceof Error ? error.message : String(error)}`, {
      cause: error,
    });
  }
}
