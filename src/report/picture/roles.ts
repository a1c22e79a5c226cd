import { guardKind } from '../../analysis/guards.ts';
import type { WorkflowNode } from '../../export/workflow.ts';
import { describe } from '../../nodes/describe.ts';
import { effectOf } from '../../nodes/effect.ts';
import { callsModel } from '../../nodes/models.ts';
import { outputsOf } from '../../nodes/ports.ts';
import { codeOf } from '../../nodes/sites.ts';
import { isTable } from '../../nodes/tables.ts';
import { isTrigger } from '../../nodes/triggers.ts';

export type Role = keyof typeof ROLES;

/** What a node is to a reviewer. The first role that fits is the node's. */
export const ROLES = {
  trigger: { label: 'Trigger', fits: isTrigger },
  model: { label: 'Model', fits: (node) => callsModel(node) || describe(node).effect.kind === 'model' },
  approval: { label: 'Asks a person', fits: (node) => guardKind(node) === 'approval' },
  action: { label: 'Outside action', fits: (node) => effectOf(node).kind === 'act' },
  unknown: { label: 'Unknown node', fits: (node) => effectOf(node).kind === 'unknown' },
  check: { label: 'Check', fits: (node) => guardKind(node) === 'check' },
  queue: { label: 'Queue or table', fits: (node) => isTable(node) },
  read: { label: 'Outside read', fits: (node) => effectOf(node).kind === 'read' },
  code: { label: 'Code', fits: (node) => codeOf(node).length > 0 },
  branch: { label: 'Branch', fits: branches },
  step: { label: 'Other step', fits: () => true },
} satisfies Record<string, { label: string; fits: (node: WorkflowNode) => boolean }>;

export const ALL_ROLES = Object.keys(ROLES) as Role[];

export function roleOf(node: WorkflowNode): Role {
  return ALL_ROLES.find((role) => ROLES[role].fits(node))!;
}

function branches(node: WorkflowNode): boolean {
  const { ports, open } = outputsOf(node);
  return open
    ? node.outgoing.some(({ output }) => output > 0)
    : ports.filter(({ label }) => label !== 'error').length > 1;
}
