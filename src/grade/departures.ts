// The departures from the lesson that show without a run.
import { activeSubNodes } from '../export/graph.ts';
import type { Workflow, WorkflowNode } from '../export/workflow.ts';
import { callsModel, repeatsOf, repeatText } from '../nodes/models.ts';
import { isManualTrigger, isTrigger } from '../nodes/triggers.ts';
import type { Remark, TopicId } from './remarks.ts';

const ATTACHMENTS = { ai_memory: 'memory', ai_tool: 'tool' };

export function* departuresOf({ nodes, json }: Workflow): Generator<Remark> {
  if (json.active === true)
    yield { topic: 'active-workflow', message: 'the workflow was active when it was exported' };
  for (const node of nodes.filter(({ disabled }) => !disabled)) {
    if (isTrigger(node) && !isManualTrigger(node))
      yield about(node, 'live-trigger', 'can start the workflow without anyone clicking Execute');
    if (!callsModel(node)) continue;
    for (const repeat of repeatsOf(node).filter(({ isUnlikely }) => !isUnlikely))
      yield about(node, 'hidden-model-calls', `can call the model more than once: ${repeatText(repeat)}`);
    for (const [kind, noun] of Object.entries(ATTACHMENTS)) {
      for (const { name } of activeSubNodes(node, kind))
        yield about(node, 'memory-or-tools', `has the ${noun} "${name}"`);
    }
  }
}

function about({ name }: WorkflowNode, topic: TopicId, says: string): Remark {
  return { topic, message: `"${name}" ${says}`, node: name };
}
