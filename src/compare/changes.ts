import type { Mask } from '../analysis/secrets/mask.ts';
import { valueAt, type JsonObject } from '../common/json.ts';
import { flowOrder } from '../export/graph.ts';
import type { WorkflowNode } from '../export/workflow.ts';
import { knownType } from '../nodes/catalog/catalog.ts';
import { byName } from '../nodes/catalog/parameters.ts';
import { typeLabel } from '../nodes/catalog/type-label.ts';
import { isTrigger } from '../nodes/triggers.ts';
import type { Change, FieldChange } from './comparison.ts';
import { defaultParameter, nodeSettings, ownParameters, ownSettings, workflowSettings } from './essence.ts';
import { changedFields, type Reading } from './fields.ts';
import { currentName, type Matching } from './match.ts';
import { sameAfter } from './references.ts';
import { rewirings } from './wiring.ts';

/** The workflow's own settings, then its nodes as items flow through them, then the nodes that are gone, then wiring. */
export function changesOf(matching: Matching, mask: Mask): Change[] {
  const { before, after, successors, predecessors } = matching;
  const renames = [...successors].filter(([old, node]) => old.name !== node.name);
  const reading = { mask, same: sameAfter(new Map(renames.map(([old, node]) => [old.name, node.name]))) };
  const settings = changedFields(workflowSettings(before), workflowSettings(after), reading);
  const removed = before.nodes.filter((old) => !successors.has(old));
  return [
    ...settings.map((field): Change => ({ kind: 'changed', node: null, ...field })),
    ...flowOrder(after)
      .flat()
      .flatMap((node) => nodeChanges(predecessors.get(node), node, reading)),
    ...removed.map((old): Change => ({
      kind: 'removed',
      node: mask(currentName(old, matching)),
      type: mask(typeLabel(old)),
    })),
    ...rewirings(matching, mask),
  ];
}

function nodeChanges(old: WorkflowNode | undefined, current: WorkflowNode, reading: Reading): Change[] {
  const node = reading.mask(current.name);
  if (!old) {
    const fields = [ownParameters(current), ownSettings(current)].flatMap((values) =>
      changedFields({}, values, reading),
    );
    return [{ kind: 'added', node, type: reading.mask(typeLabel(current)), fields: fields.filter(isSet) }];
  }
  const fields = [
    ...changedFields(nodeSettings(old), nodeSettings(current), reading),
    ...changedIds(old, current, reading),
    ...changedParameters(old, current, reading),
  ];
  const changes = fields.map((field): Change => ({ kind: 'changed', node, ...field }));
  return old.name === current.name
    ? changes
    : [{ kind: 'renamed', node, from: reading.mask(old.name) }, ...changes];
}

/**
 * Ids differ from one instance to the next. Within one, a credential of the same name and another id is another
 * account, and another `webhookId` gives a trigger that has no path of its own another address.
 */
function changedIds(old: WorkflowNode, current: WorkflowNode, reading: Reading): FieldChange[] {
  const [before, after] = [old, current].map(({ workflow }) =>
    valueAt(workflow.json, ['meta', 'instanceId']),
  );
  if (!before || before !== after) return [];
  const isSame = (path: string[]): boolean => valueAt(old.json, path) === valueAt(current.json, path);
  const paths = Object.keys(current.json.credentials ?? {})
    .filter((type) => isSame(['credentials', type, 'name']))
    .map((type) => ['credentials', type, 'id']);
  if (isTrigger(current) && !current.parameters.path) paths.push(['webhookId']);
  return paths.flatMap((path) => {
    const [from, to] = [old, current].map(({ json }) => valueAt(json, path));
    const field = path.length > 1 ? `${path[1]}CredentialId` : 'webhookId';
    return from && to ? changedFields({ [field]: from }, { [field]: to }, reading) : [];
  });
}

function isSet({ after }: FieldChange): boolean {
  return after !== '' && JSON.stringify(after) !== '{}';
}

/** Compares what n8n would use. A new version of a node can change a default that neither file writes out. */
function changedParameters(old: WorkflowNode, current: WorkflowNode, reading: Reading): FieldChange[] {
  if (writtenForm(old) === writtenForm(current)) return [];
  const declared = byName(knownType(current)?.description.parameters ?? []).keys();
  const hasDefaults = (name: string): boolean =>
    [old, current].every((node) => defaultParameter(node, name) !== undefined);
  const names = new Set([
    ...Object.keys(ownParameters(current)),
    ...Object.keys(ownParameters(old)),
    ...(old.type === current.type ? [...declared].filter(hasDefaults) : []),
  ]);
  const inEffect = (node: WorkflowNode): JsonObject =>
    Object.fromEntries(
      [...names].map((name) => [name, valueAt(ownParameters(node), [name]) ?? defaultParameter(node, name)]),
    );
  return changedFields(inEffect(old), inEffect(current), reading);
}

function writtenForm({ type, version, parameters }: WorkflowNode): string {
  return JSON.stringify([type, version, parameters]);
}
