import { createHash } from 'node:crypto';
import { toNumber, type Json } from '../common/json.ts';
import { fingerprint, nodeSettings, ownParameters, workflowSettings } from '../compare/essence.ts';
import type { Workflow, WorkflowNode } from '../export/workflow.ts';
import type { Pushed } from './record.ts';

/** The editor moves every node onto its grid when it saves. */
const GRID = 16;

/**
 * Digests what a push would overwrite. n8n's `versionCounter` cannot serve: it also counts the choice of a
 * credential, which is kept, and a save that only writes out defaults.
 */
export function partsOf(workflow: Workflow, pinned: boolean): Pushed['parts'] {
  const { name, settings } = workflowSettings(workflow);
  const parts: [string, Json][] = [
    ['its name or settings', { name, settings }],
    ...workflow.nodes.map((node): [string, Json] => [`"${node.name}"`, contentOf(node, pinned)]),
  ];
  return parts.map(([label, content]) => [
    label,
    createHash('sha256').update(fingerprint(content)).digest('hex').slice(0, 12),
  ]);
}

function contentOf(node: WorkflowNode, pinned: boolean): Json {
  const { credentials: _kept, pinnedData, ...settings } = nodeSettings(node);
  const position = Array.isArray(node.json.position) ? node.json.position : [];
  return {
    settings,
    pinnedData: pinned ? pinnedData : undefined,
    parameters: ownParameters(node),
    position: position.map((coordinate) => Math.round(toNumber(coordinate) / GRID)),
    leadsTo: node.outgoing
      .map(({ kind, output, to, input }) => JSON.stringify([kind, output, to.name, input]))
      .sort(),
  };
}

/**
 * The parts that were added, changed or removed in n8n since the last push, and that the upload would undo. It has
 * them already if the author took the edits over, or if an earlier upload arrived and its answer did not.
 */
export function editedParts(stored: Workflow, last: Pushed, upload: Workflow): string[] {
  const before = new Map(last.parts);
  const now = new Map(partsOf(stored, last.pinned));
  const next = new Map(partsOf(upload, last.pinned));
  return [...new Set([...now.keys(), ...before.keys()])].filter(
    (label) => now.get(label) !== before.get(label) && now.get(label) !== next.get(label),
  );
}
