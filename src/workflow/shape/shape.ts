import { fact } from '../fact.ts';
import { mainInputs } from '../graph.ts';
import { valueAt } from '../json.ts';
import { isBatchLoop } from '../loops.ts';
import { inputsFeeding } from '../rounds.ts';
import { onError, type Connection, type WorkflowNode } from '../workflow.ts';
import { anyOf, type Field, type Shape } from './fields.ts';
import { passesItemsOn } from './passing.ts';
import { RECIPES, unchanged, type Recipe } from './recipes.ts';

type Outlet = Pick<Connection, 'from' | 'output'>;

/** The fields that can arrive at a node, by any route. */
export const shapeArriving: (node: WorkflowNode) => Shape = fact((node) =>
  anyOf(mainInputs(node).map(shapeAt)),
);

/** The fields of the items that a reference to the node reads. */
export const shapeLeaving: (node: WorkflowNode) => Shape = fact((node) => {
  const outputs = isBatchLoop(node) || onError(node) === 'continueErrorOutput' ? [0, 1] : [0];
  return anyOf(outputs.map((output) => shapeAt({ from: node, output })));
});

/** The fields that arrive at a node, in order. Undefined unless they are known, and the same on every item. */
export function knownFields(node: WorkflowNode): { name: string; type: Field['type'] }[] | undefined {
  const fields = [...(shapeArriving(node) ?? [])];
  if (fields.length === 0 || fields.some(([, { sometimes }]) => sometimes)) return undefined;
  return fields.map(([name, { type }]) => ({ name, type }));
}

const ownRecipe = fact((node: WorkflowNode): Recipe => {
  if (passesItemsOn(node)) return unchanged;
  // Pinned data stands in for whatever a trigger would bring.
  const isPinnedStart = mainInputs(node).length === 0 && valueAt(node.workflow.json, ['pinData', node.name]);
  return isPinnedStart ? undefined : RECIPES.get(node.type)?.(node);
});

function recipeAt({ from, output }: Outlet): Recipe {
  const mode = from.disabled ? 'stopWorkflow' : onError(from);
  // A failed item carries an error, or its input, or both, depending on the node.
  const mayHaveFailed = mode === 'continueRegularOutput' || (mode === 'continueErrorOutput' && output > 0);
  return mayHaveFailed ? undefined : ownRecipe(from);
}

const shapesByOutput = fact<WorkflowNode, Map<number, Shape>>(() => new Map());

/** Works upstream only as far as the answer depends on. It keeps its own stack, since a chain can be long. */
function shapeAt(outlet: Outlet): Shape {
  const pending = [{ outlet, isExpanded: false }];
  for (let step = pending.pop(); step; step = pending.pop()) {
    const { from, output } = step.outlet;
    const shapes = shapesByOutput(from);
    if (!step.isExpanded && shapes.has(output)) continue;
    const recipe = recipeAt(step.outlet);
    if (typeof recipe !== 'function') shapes.set(output, recipe);
    else if (step.isExpanded) shapes.set(output, recipe(anyOf(inputsFeeding(from, output).map(settled))));
    else {
      // A shape that depends on itself, round a loop, stays unknown.
      shapes.set(output, undefined);
      pending.push({ outlet: step.outlet, isExpanded: true });
      for (const input of inputsFeeding(from, output)) pending.push({ outlet: input, isExpanded: false });
    }
  }
  return settled(outlet);
}

function settled({ from, output }: Outlet): Shape {
  return shapesByOutput(from).get(output);
}
