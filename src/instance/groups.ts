import { objectsIn, type JsonObject } from '../common/json.ts';
import type { Workflow, WorkflowNode } from '../export/workflow.ts';

/** Nodes that the editor shows in one frame. */
interface Group {
  readonly json: JsonObject;
  readonly name: string;
  /** Undefined for an id that no node has. */
  readonly members: readonly (WorkflowNode | undefined)[];
}

export function groupsOf({ json, nodes }: Workflow): Group[] {
  const byId = new Map(nodes.map((node) => [node.json.id, node]));
  return objectsIn(json.nodeGroups).map(([group]) => ({
    json: group,
    name: typeof group.name === 'string' ? group.name : '',
    members: Array.isArray(group.nodeIds) ? group.nodeIds.map((id) => byId.get(id)) : [undefined],
  }));
}

/**
 * The stored groups that still fit the upload. n8n refuses an update unless each group is one connected piece with
 * one way in and one way out, which is certain only where its nodes are wired as before.
 */
export function groupsToKeep(stored: Workflow, upload: Workflow): JsonObject[] {
  const byId = new Map(upload.nodes.map((node) => [node.json.id, node]));
  return groupsOf(stored).flatMap(({ json, members }) => {
    const successors = members.map(
      (node) => node && (byId.get(node.json.id) ?? upload.byName.get(node.name)),
    );
    if (successors.includes(undefined) || members.length === 0) return [];
    const [before, after] = [members as WorkflowNode[], successors as WorkflowNode[]];
    return wiringOf(before) === wiringOf(after)
      ? { ...json, nodeIds: after.map((node) => node.json.id!) }
      : [];
  });
}

/** It does not matter which node outside the group a connection leads to. */
function wiringOf(members: readonly WorkflowNode[]): string {
  const places = new Map(members.map((node, at) => [node, at]));
  const wiring = members.map(({ type, incoming, outgoing }) => {
    const links = [...incoming, ...outgoing].map(
      ({ kind, from, to }) => `${kind} ${places.get(from) ?? 'outside'} ${places.get(to) ?? 'outside'}`,
    );
    return [type, [...new Set(links)].sort()];
  });
  return JSON.stringify(wiring);
}
