import { secretsIn } from '../../analysis/secrets/secrets.ts';
import { isObject, type Json } from '../../common/json.ts';
import { UserError } from '../../common/user-error.ts';
import type { Workflow } from '../../export/workflow.ts';

/** Refuses a workflow that holds a secret, or that n8n would not accept either. */
export function checkImportable(workflow: Workflow): void {
  const [secret] = secretsIn(workflow);
  if (secret) {
    const node =
      secret.path[0] === 'nodes' ? workflow.nodes.find(({ path }) => path[1] === secret.path[1]) : undefined;
    const place = node ? `"${node.name}"` : `its ${secret.path[0]}`;
    throw new UserError(
      `${place} holds ${secret.kind}, which must not go into source. Move it into an n8n credential and download the workflow again. \`flowlatch lint\` shows every secret`,
    );
  }
  const fault = structureFault(workflow);
  if (fault) throw new UserError(`${fault}, so n8n would refuse it too`);
}

function structureFault({ json, nodes, byName, looseConnections }: Workflow): string | undefined {
  const nameless = nodes.find(({ name }) => !name);
  if (nameless) return `entry ${Number(nameless.path[1]) + 1} of its nodes has no name`;
  const twin = nodes.find((node) => byName.get(node.name) !== node);
  if (twin) return `two nodes are named "${twin.name}"`;
  const odd = nodes.find(({ json: { parameters } }) => parameters != null && !isObject(parameters));
  if (odd) return `the parameters of "${odd.name}" are not an object`;
  const [loose] = looseConnections;
  if (loose)
    return `"${loose.from}" is connected to "${loose.to}", but no node is named "${byName.has(loose.from) ? loose.to : loose.from}"`;
  const malformed = Object.entries(json.connections ?? {}).find(([, kinds]) => !isWellFormed(kinds as Json));
  return malformed && `the connections of "${malformed[0]}" are malformed`;
}

/** By kind, a list of outputs, each of them null or a list of targets. */
function isWellFormed(kinds: Json): boolean {
  const isTarget = (target: Json): boolean =>
    isObject(target) &&
    typeof target.node === 'string' &&
    /^\d+$/.test(JSON.stringify(target.index ?? 0).replaceAll('"', ''));
  const isOutput = (output: Json): boolean =>
    output === null || (Array.isArray(output) && output.every(isTarget));
  return (
    isObject(kinds) &&
    Object.values(kinds).every((outputs) => Array.isArray(outputs) && outputs.every(isOutput))
  );
}
