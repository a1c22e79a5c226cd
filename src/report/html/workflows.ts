import type { Mask } from '../../analysis/secrets/mask.ts';
import { workflowsIn, type Export } from '../../export/read.ts';
import type { Workflow } from '../../export/workflow.ts';
import { findingsByWorkflow } from '../../lint/by-workflow.ts';
import type { Finding } from '../../lint/finding.ts';
import { maskWithCalled } from '../../lint/lint.ts';
import { diagramOf } from '../picture/diagram.ts';
import { highlightOf } from '../picture/highlight.ts';
import { picture } from '../picture/picture.ts';
import { findingsHtml } from './findings.ts';
import type { Html } from './html.ts';

/** A workflow's picture with its findings marked, and the list of those findings, which links to the marks. */
export interface DrawnWorkflow {
  readonly workflow: Workflow;
  readonly mask: Mask;
  readonly findings: readonly Finding[];
  readonly figure: Html;
  readonly list: Html | undefined;
}

/** Draws each workflow of a file. `fileId` is unique in the page. */
export function drawWorkflows(fileId: string, read: Export, all: readonly Finding[]): DrawnWorkflow[] {
  const mask = maskWithCalled(read);
  const byWorkflow = findingsByWorkflow(read, all);
  return workflowsIn(read).map((workflow, at) => {
    const id = `${fileId}-${at}`;
    const findings = byWorkflow.get(workflow) ?? [];
    const figure = picture(id, diagramOf(workflow, mask), findings.map(highlightOf));
    return {
      workflow,
      mask,
      findings,
      figure,
      list: findings.length > 0 ? findingsHtml(findings, id) : undefined,
    };
  });
}
