// A workflow as a file that changes only when the workflow does.
import { isObject, objectsIn, type Json, type JsonObject } from '../../common/json.ts';
import { inKeyOrder } from '../../common/key-order.ts';
import { toWorkflow, type Workflow } from '../../export/workflow.ts';
import { tagsOf } from '../tags.ts';
import { has } from '../upload.ts';

/** Without dates, versions, owners, whether it is active, and what its runs remember. */
export function authored(workflow: Workflow): Workflow {
  const { id, name, nodes, connections, settings } = workflow.json;
  const optional = ['description', 'nodeGroups', 'pinData'].filter((key) => has(workflow, key));
  const tags = tagsOf(workflow).map((tag) => ({ name: tag }));
  return toWorkflow({
    id,
    name,
    nodes,
    connections,
    settings: settings ?? {},
    ...Object.fromEntries(optional.map((key) => [key, workflow.json[key]])),
    ...(tags.length > 0 && { tags }),
  });
}

/** n8n's order of nodes and keys follows the order of the clicks that made them. Parameters keep theirs. */
export function sorted({ json }: Workflow): JsonObject {
  const nodes = objectsIn(json.nodes)
    .map(([node]) => ({ name: node.name, type: node.type, ...(byKey(node) as JsonObject) }))
    .sort((a, b) => ((a.name as string) < (b.name as string) ? -1 : 1));
  return { ...json, nodes, connections: byKey(json.connections), settings: byKey(json.settings) };
}

function byKey(value: Json | undefined): Json | undefined {
  return isObject(value) ? inKeyOrder('', value) : value;
}

const LONGEST_STEM = 50;

/** Such as `sort-tickets.Wk3a91.json`. */
export function fileNameOf(name: string, id: string): string {
  const words = name
    .normalize()
    .toLowerCase()
    .match(/[\p{L}\p{N}]+/gu) ?? ['workflow'];
  const stem = Array.from(words.join('-')).slice(0, LONGEST_STEM).join('');
  return `${stem}.${id.replace(/[^\w-]/g, '_')}.json`;
}
