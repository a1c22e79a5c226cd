// Send and Wait, which many app nodes offer.
import { valueAt } from '../../common/json.ts';
import type { WorkflowNode } from '../../export/workflow.ts';
import { NO, YES } from '../../script/values/evidence.ts';
import { asBoolean } from '../../script/values/tests.ts';
import { object, openObject, text, type Value } from '../../script/values/value.ts';
import { parameter } from '../catalog/parameters.ts';
import type { Description } from '../description.ts';
import { own } from './decoder.ts';
import { sourceOf, taintsFrom } from './sources.ts';

export function canTimeOut({ parameters }: WorkflowNode): boolean {
  return !!(parameters.limitWaitTime ?? valueAt(parameters, ['options', 'limitWaitTime']));
}

/** It asks once, about the first item, and puts out the answer and nothing else. */
export function sendAndWait(node: WorkflowNode): Partial<Description> {
  const kind = parameter(node, 'responseType') ?? 'approval';
  const hasNo = valueAt(node.parameters, ['approvalOptions', 'values', 'approvalType']) === 'double';
  const timesOut = canTimeOut(node);
  const answer =
    kind === 'freeTextChat'
      ? openObject(taintsFrom(node, 'answer'))
      : object([['data', answerOf(node, kind)]]);
  return {
    question: { resumesOnlyOnYes: kind === 'approval' && !hasNo && !timesOut, canTimeOut: timesOut },
    output: own(answer),
    count: 'one',
  };
}

function answerOf(node: WorkflowNode, kind: unknown): Value {
  const source = sourceOf(node, 'answer');
  if (kind === 'approval')
    return openObject(
      [],
      [['approved', asBoolean({ yes: [{ source, flags: YES }], no: [{ source, flags: NO }] })]],
    );
  const taints = taintsFrom(node, 'answer');
  return kind === 'freeText' ? openObject([], [['text', text(taints)]]) : openObject(taints);
}
