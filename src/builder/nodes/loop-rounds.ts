// Loop Over Items hands out the next batch only when an item comes back to it. If none does, the run succeeds, with the
// other batches and all that follows the loop left out.
import { isObject } from '../../common/json.ts';
import { mainOutputs } from '../../export/graph.ts';
import { BASE, onError, type WorkflowNode } from '../../export/workflow.ts';
import { outputNames } from '../connections.ts';

const LOOP_OUTPUT = 1;

/** The operations of Data Table that give no item when no row matches, or when one does. */
const MATCHING: readonly unknown[] = ['get', 'update', 'deleteRows', 'rowExists', 'rowNotExists'];

/** The node at which a round of this loop can lose its last item, if the nodes' settings show one. */
export function lastItemLostAt(loop: WorkflowNode): WorkflowNode | undefined {
  const losses = new Map<WorkflowNode, WorkflowNode | undefined>([[loop, undefined]]);

  function lossAfter(node: WorkflowNode, output: number): WorkflowNode | undefined {
    const targets = mainOutputs(node).filter((exit) => exit.output === output);
    const found = targets.map(({ to }) => lossFrom(to));
    // Each target gets every item, so one that leads back is enough.
    return found.includes(undefined) && found.length > 0 ? undefined : (found[0] ?? node);
  }

  function lossFrom(node: WorkflowNode): WorkflowNode | undefined {
    if (losses.has(node)) return losses.get(node);
    losses.set(node, undefined);
    const loss = canGiveNothing(node)
      ? node
      : outputsTaken(node)
          .map((output) => lossAfter(node, output))
          .find(Boolean);
    losses.set(node, loss);
    return loss;
  }

  return lossAfter(loop, LOOP_OUTPUT);
}

function canGiveNothing({ type, parameters, json }: WorkflowNode): boolean {
  if (json.alwaysOutputData || json.disabled) return false;
  if (type === `${BASE}switch`) return isObject(parameters.rules) && fallbackOf(parameters) === 'none';
  return type === `${BASE}filter` || (type === `${BASE}dataTable` && MATCHING.includes(parameters.operation));
}

function fallbackOf({ options, fallbackOutput }: WorkflowNode['parameters']): unknown {
  return (isObject(options) ? options.fallbackOutput : fallbackOutput) ?? 'none';
}

/** The outputs of which any one can be the only one with items. */
function outputsTaken(node: WorkflowNode): number[] {
  if (node.type === `${BASE}stopAndError`) return [];
  // With this setting, an empty first output is given an item.
  if (node.json.alwaysOutputData || node.json.disabled || node.type === `${BASE}splitInBatches`) return [0];
  const choices = [`${BASE}if`, `${BASE}switch`].includes(node.type);
  const all = [...outputNames(node).keys()];
  if (choices) return all;
  return onError(node) === 'continueErrorOutput' ? [0, all.length - 1] : [0];
}
