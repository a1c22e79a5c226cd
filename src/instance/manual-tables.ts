// Where the API has no Data Tables, as in n8n 1.123, the user creates them and chooses them in the editor. Such an n8n
// may have only version 1 of the node, which knows a table by its id alone.
import { valueAt, type Json, type JsonObject } from '../common/json.ts';
import type { Workflow, WorkflowNode } from '../export/workflow.ts';
import { parameter } from '../nodes/catalog/parameters.ts';
import { tableOf, tablesOf } from '../nodes/tables.ts';
import { twinOf } from './identity.ts';
import { columnsText } from './tables.ts';

const wishOf = (node: WorkflowNode): string => JSON.stringify([node.name, tableOf(node)?.name]);

/** Which table the file names in each node. */
export function tableWishes({ nodes }: Workflow): string[] {
  return nodes.filter(tableOf).map(wishOf);
}

/** What changes in a node that uses a table. The choice in the editor is kept, until the file names another table. */
export function asVersion1(
  node: WorkflowNode,
  stored: Workflow | undefined,
  lastWishes: readonly string[],
): JsonObject {
  const table = tableOf(node);
  if (!table) return {};
  const chosen = lastWishes.includes(wishOf(node)) ? twinOf(node, stored)?.parameters.dataTableId : undefined;
  const open: Json = { __rl: true, mode: 'list', value: '', cachedResultName: table.name };
  const written = table.by === 'name' ? open : node.parameters.dataTableId;
  const isChosen = table.by !== 'expression' && valueAt(chosen, ['value']);
  return { typeVersion: 1, parameters: { ...node.parameters, dataTableId: isChosen ? chosen : written } };
}

export function manualTableObjections({ steps }: Workflow): string[] {
  return steps.flatMap((node) => {
    const computesName =
      tableOf(node)?.by === 'expression' && valueAt(node.parameters, ['dataTableId', 'mode']) === 'name';
    const managesTables = tableOf(node) && parameter(node, 'resource') === 'table';
    if (node.disabled || !(computesName || managesTables)) return [];
    return `"${node.name}" ${managesTables ? 'manages a table' : 'computes the name of its table'}, which needs a newer n8n`;
  });
}

/** What is left to do in the editor. An id from the file may be another instance's, and cannot be looked up. */
export function manualTableAdvice(workflow: Workflow, saved: Workflow): string[] {
  return tablesOf(workflow).flatMap(({ name, by, columns, nodes }) => {
    const ids = nodes.map((node) => valueAt(twinOf(node, saved)?.parameters, ['dataTableId', 'value']));
    const open = nodes.filter((node, at) => !ids[at] || ids[at] === tableOf(node)!.id);
    if (by === 'expression' || open.length === 0) return [];
    const names = open.map((node) => `"${node.name}"`).join(', ');
    return `this n8n's API has no Data Tables. See that the table "${name}" exists, and is chosen in ${names}. Its columns: ${columnsText(columns) || 'any'}`;
  });
}
