import { groupBy } from '../common/group-by.ts';
import { locate, positionsInFile, type Position } from '../export/locate.ts';
import { workflowsIn, type Export } from '../export/read.ts';
import type { Workflow } from '../export/workflow.ts';
import type { Finding } from './finding.ts';

/**
 * Shares a file's findings out among its workflows, by their places, since names can be missing or the same.
 * A finding outside of them all goes to the one before it, or else to the first.
 */
export function findingsByWorkflow(
  read: Export,
  findings: readonly Finding[],
): Map<Workflow | undefined, Finding[]> {
  const workflows = workflowsIn(read);
  if (workflows.length === 1 || findings.length === 0) return new Map([[workflows[0], [...findings]]]);
  const { text, documents } = read;
  const positionAt = positionsInFile(read);
  const starts = documents
    .flatMap(({ start, workflows }) =>
      locate(text, start, workflows).map((span, at) => ({
        workflow: workflows[at]!.workflow,
        ...positionAt(span.start),
      })),
    )
    .sort(inFileOrder);
  let at = 0;
  return groupBy(findings.toSorted(inFileOrder), (finding) => {
    while (at + 1 < starts.length && inFileOrder(starts[at + 1]!, finding) <= 0) at++;
    return starts[at]?.workflow;
  });
}

function inFileOrder(a: Position, b: Position): number {
  return a.line - b.line || a.column - b.column;
}
