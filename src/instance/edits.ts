import { createHash } from 'node:crypto';
import { isObject, valueAt, type Json } from '../common/json.ts';
import { placeOnGrid, targetsOf } from '../compare/edits.ts';
import { fingerprint, nodeSettings, ownParameters, workflowSettings } from '../compare/essence.ts';
import type { Workflow, WorkflowNode } from '../export/workflow.ts';
import { groupsOf } from './groups.ts';
import type { Pushed } from './record.ts';

export const NAME_AND_SETTINGS = 'its name or settings';

/** Parts that belong to the editor, and stay as they are there, unless the file has or had its own. */
export const OPTIONAL_PARTS = { description: 'its description', nodeGroups: 'its node groups' } as const;

/** What the digests of a push cover. */
type Coverage = Pick<Pushed, 'pinned' | 'manualTables'>;

/**
 * Digests what a push would overwrite. n8n's `versionCounter` cannot serve: it also counts the choice of a
 * credential, which is kept, and a save that only writes out defaults.
 */
export function partsOf(workflow: Workflow, coverage: Coverage): Pushed['parts'] {
  const { name, settings, description } = workflowSettings(workflow);
  const groups = groupsOf(workflow).map(({ json, members }) => [
    json.name ?? '',
    json.description ?? '',
    members.map((node) => node?.name ?? '').sort(),
  ]);
  const parts: [string, Json | undefined][] = [
    [NAME_AND_SETTINGS, { name, settings }],
    [OPTIONAL_PARTS.description, description],
    [OPTIONAL_PARTS.nodeGroups, groups.length > 0 ? groups : undefined],
    ...workflow.nodes.map((node): [string, Json] => [`"${node.name}"`, contentOf(node, coverage)]),
  ];
  return parts
    .filter(([, content]) => content !== undefined)
    .map(([label, content]) => [
      label,
      createHash('sha256').update(fingerprint(content)).digest('hex').slice(0, 12),
    ]);
}

function contentOf(node: WorkflowNode, { pinned, manualTables }: Coverage): Json {
  const { credentials: _kept, pinnedData, ...settings } = nodeSettings(node);
  return {
    settings,
    pinnedData: pinned ? pinnedData : undefined,
    parameters: { ...ownParameters(node), ...(manualTables && { dataTableId: undefined }) },
    position: placeOnGrid(node),
    leadsTo: targetsOf(node),
  };
}

/**
 * The parts that were added, changed or removed in n8n since the last push, and that the upload would undo. It has
 * them already if the author took the edits over, or if an earlier upload arrived and its answer did not.
 */
export function editedParts(stored: Workflow, last: Pushed, upload: Workflow): string[] {
  const before = new Map(last.parts);
  const now = new Map(partsOf(stored, last));
  const next = new Map(partsOf(upload, last));
  const edited = [...new Set([...now.keys(), ...before.keys()])].filter(
    (label) => now.get(label) !== before.get(label) && now.get(label) !== next.get(label),
  );
  return [...edited, ...(last.pinned ? [] : replacedPins(stored, upload))];
}

/** A file's first pins take the place of all that were made in the editor. */
function replacedPins({ json: { pinData } }: Workflow, { json: { pinData: next } }: Workflow): string[] {
  if (!next || !isObject(pinData)) return [];
  return Object.keys(pinData)
    .filter((name) => fingerprint(pinData[name]) !== fingerprint(valueAt(next, [name])))
    .map((name) => `the data pinned on "${name}"`);
}
