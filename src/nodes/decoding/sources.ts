import { fact } from '../../common/fact.ts';
import type { WorkflowNode } from '../../export/workflow.ts';
import { Source, taintFrom, type Form, type Origin, type Taints } from '../../script/values/taint.ts';

const sourcesOf = fact<WorkflowNode, Partial<Record<Origin, Source>>>(() => ({}));

export function sourceOf(node: WorkflowNode, origin: Origin): Source {
  return (sourcesOf(node)[origin] ??= new Source(node, origin));
}

/** The taint of what a node puts out, or of one field of that. */
export function taintsFrom(
  node: WorkflowNode,
  origin: Origin,
  path: readonly string[] = [],
  form?: Form,
): Taints {
  return [
    taintFrom(
      path.reduce((outer, key) => outer.field(key), sourceOf(node, origin)),
      form,
    ),
  ];
}
