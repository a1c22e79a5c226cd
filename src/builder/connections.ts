import { UserError } from '../common/user-error.ts';
import { connectionsJson, type ConnectionsJson, type Wire } from '../export/connections.ts';
import { onError, type Workflow, type WorkflowNode } from '../export/workflow.ts';
import { outputsOf } from '../nodes/ports.ts';
import type { Link, Step } from './step.ts';

/** The names that `on()` takes for a node's outputs, in order. */
export function outputNames(node: WorkflowNode, exits?: readonly string[]): (string | undefined)[] {
  const { ports, open } = outputsOf(node);
  if (!exits && !open) return ports.map(({ label }) => label);
  const own = exits ?? (ports.length > 0 ? ports.map(({ label }) => label) : [undefined]);
  return onError(node) === 'continueErrorOutput' ? [...own, 'error'] : [...own];
}

/** Writes links as n8n's `connections`, and refuses a branch that is left open by accident. */
export function toConnections(
  steps: readonly Step[],
  links: readonly Link[],
  { byName }: Workflow,
): ConnectionsJson {
  const exitsOf = new Map(steps.map(({ name, definition }) => [name, definition.exits]));
  const unused = new Map(steps.map(({ name, definition }) => [name, new Set(definition.exits?.keys())]));
  const wires: Wire[] = [];
  for (const { from, to, kind, output, input } of links) {
    const index = typeof output === 'number' ? output : indexOf(output, byName.get(from)!, exitsOf.get(from));
    unused.get(from)!.delete(index);
    if (to !== undefined) wires.push({ from, to, kind, output: index, input });
  }
  for (const [name, [index]] of unused) {
    if (index === undefined) continue;
    const exit = exitsOf.get(name)![index];
    throw new UserError(
      `node "${name}": its "${exit}" output leads nowhere, so those items would vanish. Give it a branch, or \`open\` if that is meant`,
    );
  }
  return connectionsJson(wires);
}

export function sortTargets(
  connections: ConnectionsJson,
  from: string,
  order: readonly (readonly string[])[],
): void {
  order.forEach((names, output) => {
    const targets = connections[from]?.main?.[output] ?? [];
    // One node can be listed twice, for two of its inputs.
    const places = new Map(names.map((name): [string, number[]] => [name, []]));
    names.forEach((name, at) => places.get(name)!.push(at));
    const rank = new Map(targets.map((target) => [target, places.get(target.node)?.shift() ?? names.length]));
    targets.sort((a, b) => rank.get(a)! - rank.get(b)!);
  });
}

function indexOf(output: string, node: WorkflowNode, exits?: readonly string[]): number {
  const names = outputNames(node, exits);
  if (names.includes(output)) return names.indexOf(output);
  const advice =
    output === 'error'
      ? "set onError: 'continueErrorOutput'"
      : `give ${[...names.filter(Boolean), 'its number'].join(' or ')}`;
  throw new UserError(`node "${node.name}": it has no output named "${output}": ${advice}`);
}
