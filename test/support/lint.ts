import { toWorkflow } from '../../src/export/workflow.ts';
import { lint, type LintOptions } from '../../src/lint/lint.ts';
import { fromSketch, type Sketch } from '../../src/nodes/sketch.ts';

export const exportText = (sketch: Sketch) => JSON.stringify(fromSketch(sketch), null, 2);

export const workflowOf = (sketch: Sketch) => toWorkflow(fromSketch(sketch));

/** One node by itself. */
export const nodeOf = (node: Sketch['nodes'][string]) => workflowOf({ nodes: { Node: node } }).nodes[0]!;

/** One rule's findings, each with `marked`: the text that its carets underline. */
export function findingsIn(rule: string, text: string, options?: LintOptions) {
  const { findings, error } = lint(text, options);
  if (error) throw new Error(error);
  return findings
    .filter((finding) => finding.rule === rule)
    .map((finding) => ({
      ...finding,
      marked: finding.frame.text.slice(finding.frame.start, finding.frame.end),
    }));
}

export const findingsOf = (rule: string, sketch: Sketch, options?: LintOptions) =>
  findingsIn(rule, exportText(sketch), options);
