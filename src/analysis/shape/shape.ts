import { fact } from '../../common/fact.ts';
import { valueAt } from '../../common/json.ts';
import { mainInputs } from '../../export/graph.ts';
import { onError, type Connection, type WorkflowNode } from '../../export/workflow.ts';
import { codeOf } from '../../nodes/sites.ts';
import { isBatchLoop } from '../loops.ts';
import { inputsFeeding } from '../rounds.ts';
import { anyOf, type Field, type Shape } from './fields.ts';
import { outlineOf } from './outline.ts';
import { passesItemsOn } from './passing.ts';
import { recipeFor, RECIPES, unchanged, type Recipe } from './recipes.ts';

type Outlet = Pick<Connection, 'from' | 'output'>;

/** The shapes that follow from one way of reading the nodes. */
class Shapes {
  readonly #recipeOf: (node: WorkflowNode) => Recipe;
  readonly #byOutput = fact<WorkflowNode, Map<number, Shape>>(() => new Map());

  constructor(recipeOf: (node: WorkflowNode) => Recipe) {
    this.#recipeOf = recipeOf;
  }

  readonly arriving = fact((node: WorkflowNode) => anyOf(mainInputs(node).map((input) => this.#at(input))));

  readonly leaving = fact((node: WorkflowNode) => {
    const outputs = isBatchLoop(node) || onError(node) === 'continueErrorOutput' ? [0, 1] : [0];
    return anyOf(outputs.map((output) => this.#at({ from: node, output })));
  });

  /** Works upstream only as far as the answer depends on. It keeps its own stack, since a chain can be long. */
  #at(outlet: Outlet): Shape {
    const settled = ({ from, output }: Outlet): Shape => this.#byOutput(from).get(output);
    const pending = [{ outlet, isExpanded: false }];
    for (let step = pending.pop(); step; step = pending.pop()) {
      const { from, output } = step.outlet;
      const shapes = this.#byOutput(from);
      if (!step.isExpanded && shapes.has(output)) continue;
      const recipe = mayHaveFailed(step.outlet) ? undefined : this.#recipeOf(from);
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
}

/** A failed item carries an error, or its input, or both, depending on the node. */
function mayHaveFailed({ from, output }: Outlet): boolean {
  const mode = from.disabled ? 'stopWorkflow' : onError(from);
  return mode === 'continueRegularOutput' || (mode === 'continueErrorOutput' && output > 0);
}

const ownRecipe = fact((node: WorkflowNode): Recipe => {
  if (passesItemsOn(node)) return unchanged;
  // Pinned data stands in for whatever a trigger would bring.
  const isPinnedStart = mainInputs(node).length === 0 && valueAt(node.workflow.json, ['pinData', node.name]);
  return isPinnedStart ? undefined : RECIPES.get(node.type)?.(node);
});

const exact = new Shapes(ownRecipe);

/** The fields that can arrive at a node, by any route. */
export const shapeArriving: (node: WorkflowNode) => Shape = exact.arriving;

/** The fields of the items that a reference to the node reads. */
export const shapeLeaving: (node: WorkflowNode) => Shape = exact.leaving;

const outlinedRecipe = fact((node: WorkflowNode): Recipe => {
  const [site] = passesItemsOn(node) ? [] : codeOf(node);
  return site ? recipeFor(outlineOf(site.script.text)) : ownRecipe(node);
});

const outlines = new Shapes(outlinedRecipe);

/** Like the two above, without parsing any code. A field that an outline has is not missing from the shape. */
export const outlineArriving: (node: WorkflowNode) => Shape = outlines.arriving;
export const outlineLeaving: (node: WorkflowNode) => Shape = outlines.leaving;

/** The fields that arrive at a node, in order. Undefined unless they are known, and the same on every item. */
export function knownFields(node: WorkflowNode): { name: string; type: Field['type'] }[] | undefined {
  const fields = [...(shapeArriving(node) ?? [])];
  if (fields.length === 0 || fields.some(([, { sometimes }]) => sometimes)) return undefined;
  return fields.map(([name, { type }]) => ({ name, type }));
}
