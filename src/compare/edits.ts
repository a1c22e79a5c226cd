// The differences between two versions of a workflow, in a form that can be applied. Nothing here is masked.
import {
  isObject,
  objectsIn,
  toNumber,
  valueAt,
  type Json,
  type JsonObject,
  type JsonPath,
} from '../common/json.ts';
import { isStickyNote, toWorkflow, type Workflow, type WorkflowNode } from '../export/workflow.ts';
import { fingerprint, nodeSettings, ownParameters, workflowSettings } from './essence.ts';

export interface Edit {
  /** Absent for the workflow's own keys. */
  readonly node?: string;
  /** Empty for a whole node. A node's `connections` and `pinData` count as keys of its own. */
  readonly path: JsonPath;
  readonly before: Json | undefined;
  readonly after: Json | undefined;
}

const KEPT_BY_NAME = ['connections', 'pinData'];

/** The editor moves every node onto its grid when it saves. */
const GRID = 16;

export function placeOnGrid({ json: { position } }: WorkflowNode): number[] {
  return Array.isArray(position) ? position.map((coordinate) => Math.round(toNumber(coordinate) / GRID)) : [];
}

export function targetsOf({ outgoing }: WorkflowNode): string[] {
  return outgoing.map(({ kind, output, to, input }) => JSON.stringify([kind, output, to.name, input])).sort();
}

/** The edits that make a difference to n8n or to the canvas. A node is known by its name. */
export function editsBetween(from: Workflow, to: Workflow): Edit[] {
  const names = new Set([...from.byName.keys(), ...to.byName.keys()]);
  return [...workflowEdits(from, to), ...[...names].flatMap((name) => nodeEdits(name, from, to))];
}

function workflowEdits(from: Workflow, to: Workflow): Edit[] {
  const [old, current] = [from, to].map((workflow): JsonObject => ({
    ...workflowSettings(workflow),
    nodeGroups: objectsIn(workflow.json.nodeGroups).map(([group]) => ({ ...group, id: undefined })),
  })) as [JsonObject, JsonObject];
  const settings = keysOf(old.settings, current.settings).map((key) => ['settings', key]);
  return [['name'], ['description'], ['tags'], ['nodeGroups'], ...settings]
    .filter((path) => !areSame(valueAt(old, path), valueAt(current, path)))
    .map((path) => ({ path, before: valueAt(from.json, path), after: valueAt(to.json, path) }));
}

function nodeEdits(node: string, from: Workflow, to: Workflow): Edit[] {
  const [old, current] = [from.byName.get(node), to.byName.get(node)];
  const keptByName = (key: string, meaning: (one: WorkflowNode) => Json | undefined): Edit[] => {
    const [before, after] = [from, to].map(({ json }) => valueAt(json, [key, node]));
    const isSame = old && current ? areSame(meaning(old), meaning(current)) : areSame(before, after);
    return isSame ? [] : [{ node, path: [key], before, after }];
  };
  const around = [
    ...keptByName('connections', targetsOf),
    ...keptByName('pinData', ({ workflow }) => valueAt(workflow.json, ['pinData', node])),
  ];
  if (!old || !current || old.type !== current.type)
    return [{ node, path: [], before: old?.json, after: current?.json }, ...around];
  const moved = areSame(placeOnGrid(old), placeOnGrid(current))
    ? []
    : [{ node, path: ['position'], before: old.json.position, after: current.json.position }];
  return [...contentEdits(old, current), ...moved, ...around];
}

/** A save in the editor also writes out some defaults and drops others. Undoing such a change makes no difference. */
function contentEdits(old: WorkflowNode, current: WorkflowNode): Edit[] {
  const all = leafEdits({ ...old.json, position: undefined }, { ...current.json, position: undefined }, []);
  if (all.length === 0) return [];
  const meaning = meaningOf(current.json);
  if (meaningOf(old.json) === meaning) return [];
  let json = current.json;
  return all.flatMap((edit) => {
    const undone = withValueAt(json, edit.path, edit.before) as JsonObject;
    if (meaningOf(undone) !== meaning) return { ...edit, node: old.name };
    json = undone;
    return [];
  });
}

function meaningOf(json: JsonObject): string {
  const node = toWorkflow({ nodes: [json] }).nodes[0]!;
  const parameters = isStickyNote(node) ? node.parameters : ownParameters(node);
  return fingerprint([nodeSettings(node), parameters, !!json.notesInFlow, json.webhookId ?? null]);
}

function leafEdits(before: Json | undefined, after: Json | undefined, path: JsonPath): Edit[] {
  if (before === after) return [];
  const inside = (key: string | number): Edit[] =>
    leafEdits(valueAt(before, [key]), valueAt(after, [key]), [...path, key]);
  if (Array.isArray(before) && Array.isArray(after) && before.length === after.length)
    return before.flatMap((_, at) => inside(at));
  if (!isObject(before) || !isObject(after)) return areSame(before, after) ? [] : [{ path, before, after }];
  if (before.__rl || after.__rl) {
    // The rest of a locator is the editor's cache.
    if (before.value === after.value && before.mode === after.mode) return [];
    return before.cachedResultName || after.cachedResultName || before.mode !== after.mode
      ? [{ path, before, after }]
      : inside('value');
  }
  const isCredential = path.length === 2 && path[0] === 'credentials';
  if (isCredential) return areSame(before, after) ? [] : [{ path, before, after }];
  return keysOf(before, after).flatMap(inside);
}

function keysOf(one: Json | undefined, other: Json | undefined): string[] {
  return [...new Set([...Object.keys(one ?? {}), ...Object.keys(other ?? {})])];
}

function areSame(one: Json | undefined, other: Json | undefined): boolean {
  return one === other || fingerprint(one) === fingerprint(other);
}

export function undoing(edit: Edit): Edit {
  return { ...edit, before: edit.after, after: edit.before };
}

export function withEdits({ json }: Workflow, edits: readonly Edit[]): Workflow {
  return toWorkflow(edits.reduce(withEdit, json));
}

function withEdit(json: JsonObject, { node, path, after }: Edit): JsonObject {
  if (node === undefined) return withValueAt(json, path, after) as JsonObject;
  if (KEPT_BY_NAME.includes(path[0] as string))
    return withValueAt(json, [path[0]!, node], after) as JsonObject;
  const nodes = objectsIn(json.nodes).map(([one]) => one);
  const at = nodes.findLastIndex(({ name }) => name === node);
  const changed = withValueAt(nodes[at], path, after);
  return {
    ...json,
    nodes: (nodes as Json[]).toSpliced(at < 0 ? nodes.length : at, 1, ...(changed ? [changed] : [])),
  };
}

/** A copy that shares all that is not on the path. Undefined removes a key. */
function withValueAt(
  root: Json | undefined,
  [key, ...rest]: JsonPath,
  value: Json | undefined,
): Json | undefined {
  if (key === undefined) return value;
  const inner = withValueAt(valueAt(root, [key]), rest, value);
  if (Array.isArray(root)) return root.with(key as number, inner ?? null);
  const entries = Object.entries({ ...(isObject(root) && root), [key]: inner });
  return Object.fromEntries(entries.filter(([, member]) => member !== undefined));
}

/** Such as `"Ask": options.temperature`. */
export function editText({ node, path, before, after }: Edit): string {
  if (node === undefined) return `the workflow's ${path.join('.')}`;
  if (path.length === 0)
    return `"${node}" was ${(!before && 'added') || (!after && 'removed') || 'replaced'}`;
  return `"${node}": ${(path[0] === 'parameters' && path.length > 1 ? path.slice(1) : path).join('.')}`;
}
