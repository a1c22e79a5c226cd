import { placeNodes } from '../builder/layout.ts';
import { exportText } from '../builder/templates/templates.ts';
import { workflow } from '../builder/workflow.ts';
import { fact } from '../common/fact.ts';
import { UserError } from '../common/user-error.ts';
import { connectionsJson, type Wire } from '../export/connections.ts';
import { readExport, type Export } from '../export/read.ts';
import { toWorkflow, type Workflow, type WorkflowNode } from '../export/workflow.ts';
import { outputLabel } from '../nodes/ports.ts';

// A draft is a `Workflow` that is never changed: each edit makes a new one, so a refused edit leaves no trace.

export function emptyDraft(name: string): Workflow {
  return toWorkflow(workflow(name, []));
}

export function nodeNamed({ byName }: Workflow, name: string): WorkflowNode {
  const node = byName.get(name);
  if (node) return node;
  const names = [...byName.keys()].map((other) => `"${other}"`).join(', ');
  throw new UserError(`the draft has no node "${name}": it has ${names || 'none yet'}`);
}

export function wiresOf({ connections, looseConnections }: Workflow): Wire[] {
  return [
    ...connections.map((wire) => ({ ...wire, from: wire.from.name, to: wire.to.name })),
    ...looseConnections,
  ];
}

/** What tells a connection from the node's others: its branch, or its kind. */
export function exitLabel(
  from: WorkflowNode,
  { kind, output }: Pick<Wire, 'kind' | 'output'>,
): string | undefined {
  return kind === 'main' ? outputLabel(from, output) : kind;
}

export function withWires({ json }: Workflow, wires: readonly Wire[]): Workflow {
  return toWorkflow({ ...json, connections: connectionsJson(wires) });
}

/** The draft as an export. New nodes get their places only now, when their connections are known. */
export const asExport: (draft: Workflow) => Export = fact((draft) => {
  const places = placeNodes(draft);
  const nodes = draft.nodes.map((node) =>
    places.has(node) ? { ...node.json, position: [...places.get(node)!] } : node.json,
  );
  return readExport(exportText({ ...draft.json, nodes }));
});
