// Without task runners, n8n 1 runs Code in vm2, whose objects `$('Node')` fails to clone. The expression then gives null.
import { nodesAfter, reach } from '../export/graph.ts';
import type { Workflow } from '../export/workflow.ts';
import { traceAlone } from '../nodes/code.ts';
import { behaviourOf } from '../nodes/describe.ts';
import { codeOf, expressionsOf } from '../nodes/sites.ts';

/** For an instance that may be n8n 1. Its API does not tell whether they are on. */
export function taskRunnerAdvice({ steps }: Workflow): string[] {
  const enabled = steps.filter((node) => !node.disabled);
  const withCodeItems = reach(
    enabled.filter((node) => codeOf(node).length > 0),
    (node) => nodesAfter(node).filter((next) => behaviourOf(next).output.kind === 'same'),
  );
  const names = new Set<unknown>([...withCodeItems].map(({ name }) => name));
  const reader = enabled.find((node) =>
    expressionsOf(node).some(({ script }) =>
      traceAlone(script).references.some(({ name }) => names.has(name)),
    ),
  );
  if (!reader) return [];
  return [
    `on n8n 1, see that N8N_RUNNERS_ENABLED=true is set before you run it. Otherwise "${reader.name}" can get empty fields and no error, since it reads the items of a Code node by a node's name`,
  ];
}
