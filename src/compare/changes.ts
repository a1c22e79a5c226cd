import type { Mask } from '../analysis/secrets/mask.ts';
import { valueAt, type JsonObject } from '../common/json.ts';
import { flowOrder } from '../export/graph.ts';
import type { WorkflowNode } from '../export/workflow.ts';
import { knownType } from '../nodes/catalog/catalog.ts';
import { byName } from '../nodes/catalog/parameters.ts';
import { typeLabel } from '../nodes/catalog/type-label.ts';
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
    ...changedParameters(old, current, reading),
  ];
  const changes = fields.map((field): Change => ({ kind: 'changed', node, ...field }));
  return old.name === current.name
    ? changes
    : [{ kind: 'renamed', node, from: reading.mask(old.name) }, ...changes];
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
