import { randomUUID } from 'node:crypto';
import { withDerived } from '../builder/parameters/derived.ts';
import { misfitsOf } from '../builder/parameters/fit.ts';
import { isObject, type Json, type JsonObject } from '../common/json.ts';
import { UserError } from '../common/user-error.ts';
import { withReferencesRenamed } from '../compare/references.ts';
import { BASE, LANGCHAIN, toWorkflow, type Workflow, type WorkflowNode } from '../export/workflow.ts';
import { lookUp } from '../nodes/catalog/catalog.ts';
import { fullType } from '../nodes/catalog/full-type.ts';
import { codeOf } from '../nodes/sites.ts';
import { isExpression } from '../script/segments.ts';
import { fixedChoiceOf } from './details.ts';
import { nodeNamed, wiresOf, withWires } from './draft.ts';
import { unknownType } from './node-types.ts';
import { topLevelChanges } from './parameter-paths.ts';

/** A null removes a parameter or a setting. */
export interface NodeChanges {
  readonly parameters?: JsonObject;
  readonly settings?: JsonObject;
  readonly version?: number;
}

export function addNode(draft: Workflow, name: string, written: string, changes: NodeChanges): Workflow {
  refuseTaken(draft, name);
  const type = fullType(written);
  const known = lookUp(type);
  const isCommunityType = type.includes('.') && !type.startsWith(BASE) && !type.startsWith(LANGCHAIN);
  if (!known && !isCommunityType) throw unknownType(written);
  const parameters = known ? fixedChoiceOf(known) : {};
  const node = { id: randomUUID(), name, type, typeVersion: known?.version ?? 1, parameters };
  const nodes = [...draft.nodes.map(({ json }) => json), node];
  return updateNode(toWorkflow({ ...draft.json, nodes }), name, changes);
}

export function updateNode(
  draft: Workflow,
  name: string,
  { parameters: given = {}, settings, version }: NodeChanges,
): Workflow {
  const old = nodeNamed(draft, name);
  const known = lookUp(old.type, version ?? old.version);
  const isName = (key: string): boolean =>
    Object.hasOwn(old.parameters, key) || !!known?.description.parameters.some((one) => one.name === key);
  const parameters = topLevelChanges(old.parameters, given, isName);
  const json = merged(old.json, {
    ...settings,
    typeVersion: version,
    parameters: merged(old.parameters, known ? withDerived(known, parameters) : parameters),
  });
  const next = toWorkflow({
    ...draft.json,
    nodes: draft.nodes.map((node) => (node === old ? json : node.json)),
  });

  const node = nodeNamed(next, name);
  if (known && version !== undefined && known.version !== version) {
    throw new UserError(`"${name}": its type has no version ${version}. The nearest is ${known.version}`);
  }
  // n8n ignores a misspelt parameter in silence. What the file already had is not this edit's fault.
  const misfit =
    known &&
    misfitsOf(known, { ...node.parameters, ...fixedChoiceOf(known) }).find((one) =>
      Object.hasOwn(parameters, one.name),
    );
  if (misfit) throw new UserError(`"${name}": ${misfit.reason}`);
  return next;
}

function merged(old: JsonObject, changes: JsonObject): JsonObject {
  const given = Object.entries(changes).filter(([, value]) => value !== undefined);
  const entries = new Map([...Object.entries(old), ...given]);
  for (const [key, value] of given) if (value === null) entries.delete(key);
  return Object.fromEntries(entries);
}

export function renameNode(draft: Workflow, name: string, newName: string): Workflow {
  const renamed = nodeNamed(draft, name);
  refuseTaken(draft, newName);
  const nameOf = (other: string): string => (other === name ? newName : other);
  const nodes = draft.nodes.map((node) => ({
    ...node.json,
    ...(node === renamed && { name: newName }),
    parameters: withReferences(node, (other) => (other === name ? newName : undefined)),
  }));
  const pinData = withPins(draft, (pins) => pins.map(([pinned, items]) => [nameOf(pinned), items]));
  const wires = wiresOf(draft).map((wire) => ({ ...wire, from: nameOf(wire.from), to: nameOf(wire.to) }));
  return withWires(toWorkflow({ ...draft.json, nodes, pinData }), wires);
}

/** Plain text that merely looks like a reference stays as it is. */
function withReferences(node: WorkflowNode, newNameOf: (name: string) => string | undefined): Json {
  const codeFields = new Set(codeOf(node).map(({ keys }) => keys.at(-1)));
  return JSON.parse(JSON.stringify(node.parameters), (key, value: Json) =>
    typeof value === 'string' && (isExpression(value) || value.includes('{{') || codeFields.has(key))
      ? withReferencesRenamed(value, newNameOf)
      : value,
  ) as Json;
}

export function removeNode(draft: Workflow, name: string): Workflow {
  const removed = nodeNamed(draft, name);
  const nodes = draft.nodes.filter((node) => node !== removed).map(({ json }) => json);
  // Of two nodes with one name, the other keeps the connections.
  if (nodes.some((node) => node.name === name)) return toWorkflow({ ...draft.json, nodes });
  const pinData = withPins(draft, (pins) => pins.filter(([pinned]) => pinned !== name));
  const wires = wiresOf(draft).filter(({ from, to }) => from !== name && to !== name);
  return withWires(toWorkflow({ ...draft.json, nodes, pinData }), wires);
}

type Pins = [node: string, items: Json | undefined][];

function withPins({ json: { pinData } }: Workflow, change: (pins: Pins) => Pins): Json | undefined {
  return isObject(pinData) ? Object.fromEntries(change(Object.entries(pinData))) : pinData;
}

function refuseTaken({ byName }: Workflow, name: string): void {
  if (byName.has(name)) throw new UserError(`the draft already has a node "${name}": choose another name`);
}
