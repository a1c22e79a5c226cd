// The ceiling on model calls that a reviewer is shown, with the reasons where there is none.
import type { Workflow, WorkflowNode } from '../../export/workflow.ts';
import { effectOf } from '../../nodes/effect.ts';
import { errorWorkflowId, linkedWorkflow, partsOf } from '../../nodes/sub-workflow.ts';
import { isTrigger } from '../../nodes/triggers.ts';
import { aroundModels, maxModelCalls, multiplies, whyUnlimited } from './model-calls.ts';
import { modelLoopsOf } from './model-loops.ts';
import { recursionsOf } from './recursions.ts';

/** `most` is for one item, and is `Infinity` where no bound is sure to hold. Nothing is masked yet. */
export function callCeiling(workflow: Workflow): { most: number; notes: string[] } {
  const parts = partsOf(workflow);
  const counted = maxModelCalls(workflow);
  const notes = parts.flatMap(callNotesOf);
  const uncounted = parts.flatMap(uncountedIn);
  if (uncounted.length === 0) return { most: counted, notes };
  if (Number.isFinite(counted))
    uncounted.push(`the rest of the workflow makes ${counted ? `at most ${counted}` : 'none'}`);
  return { most: Infinity, notes: [...notes, ...uncounted] };
}

/** The parts that may call a model, and that the count leaves out. */
function uncountedIn(workflow: Workflow): string[] {
  const notes = workflow.steps
    .filter((node) => effectOf(node).kind === 'unknown' && mayMakeOwnCalls(node))
    .map(({ name }) => `"${name}" may call a model, since flowlatch does not know what it does`);
  const id = errorWorkflowId(workflow);
  const onError = id && linkedWorkflow(workflow, id);
  if (id && !onError) notes.push('the error workflow was not given, and may call a model');
  if (onError && maxModelCalls(onError) > 0)
    notes.push('the error workflow calls a model after each failed run');
  return notes;
}

/** A chat model's calls are counted at the node that asks it. */
function mayMakeOwnCalls(node: WorkflowNode): boolean {
  const isModel = node.outgoing.some(({ kind }) => kind === 'ai_languageModel');
  return !node.disabled && !isModel && !isTrigger(node);
}

function callNotesOf(workflow: Workflow): string[] {
  const loops = [...modelLoopsOf(workflow), ...recursionsOf(workflow)].filter(
    ({ bound }) => bound !== 'counter',
  );
  const noteOn = (node: WorkflowNode): string | undefined => {
    const makesItems =
      !node.disabled &&
      effectOf(node).kind === 'none' &&
      multiplies(node) &&
      aroundModels(workflow).before.has(node);
    return (
      whyUnlimited(node) ??
      (makesItems ? 'makes several items of one, and each of them can cause these calls' : undefined)
    );
  };
  return [
    ...loops.map(
      ({ model }) => `"${model.name}" is called on every turn of a loop that nothing provably ends`,
    ),
    ...workflow.steps.flatMap((node) => {
      const note = noteOn(node);
      return note ? `"${node.name}" ${note}` : [];
    }),
  ];
}
