// A checked file, as the offline page, `lint` and `show` all present it: the answer first.
import type { Mask } from '../../analysis/secrets/mask.ts';
import { summarize, type Ceiling } from '../../analysis/summary.ts';
import { workflowsIn, type Export } from '../../export/read.ts';
import type { Workflow } from '../../export/workflow.ts';
import { findingsByWorkflow } from '../../lint/by-workflow.ts';
import type { FileResult, Finding } from '../../lint/finding.ts';
import { maskWithCalled } from '../../lint/lint.ts';
import type { Verdict } from '../../lint/verdict.ts';
import { explanationText, faultText, gravestFirst } from '../findings-text.ts';
import { html, type Content, type Html } from '../markup/html.ts';
import { badge, TONES } from '../markup/tone.ts';
import { diagramOf } from '../picture/diagram.ts';
import { highlightOf } from '../picture/highlight.ts';
import { picture } from '../picture/picture.ts';
import { sentence } from '../sentence.ts';
import { sizeText } from '../summary-text.ts';
import { count } from '../terminal.ts';
import { verdictText } from '../verdict-text.ts';
import { findingsHtml } from './findings.ts';
import { OVERVIEW, type Entry } from './overview.ts';
import { summaryHtml } from './summary.ts';
import { verdictHtml } from './verdict.ts';

/** One workflow, or the reason why a file was not read. */
export interface Review {
  readonly entry: Entry;
  readonly content: Content;
}

/** `fileId` is unique in the page. `read` is what the file was linted from. */
export function reviewsOf(fileId: string, file: FileResult, read?: Export, ceiling?: Ceiling): Review[] {
  const { path, verdicts = [], error } = file;
  const faults = error ? [faultReview(fileId, file)] : [];
  if (!read || verdicts.length === 0) return faults;
  const mask = maskWithCalled(read);
  const byWorkflow = findingsByWorkflow(read, file.findings);
  const reviews = workflowsIn(read).map((workflow, at): Review => {
    const verdict = verdicts[at]!;
    const name = verdict.workflow ?? (verdicts.length > 1 ? `Workflow ${at + 1}` : path);
    const entry = { id: `${fileId}-${at}`, name, path, verdict };
    return { entry, content: workflowHtml(entry, workflow, byWorkflow.get(workflow) ?? [], mask, ceiling) };
  });
  return [...faults, ...reviews];
}

/** One of several is shown only when its row in the overview is chosen. */
export function reviewHtml({ entry, content }: Review, isOneOfSeveral: boolean): Html {
  return html`<section class="workflow ${isOneOfSeveral && 'listed'}" id="${entry.id}">
    ${isOneOfSeveral && html`<a class="back" href="#${OVERVIEW}">← All workflows</a>`} ${content}
  </section>`;
}

function faultReview(id: string, file: FileResult): Review {
  const content = html`<header class="row"><h2 tabindex="-1">${file.path}</h2></header>
    <p class="card row verdict error">${badge('error', 'Not read')} ${sentence(faultText(file))}</p>`;
  return { entry: { id, name: file.path, path: file.path, fault: file.error }, content };
}

function workflowHtml(
  { id, name, path, verdict }: Entry & { verdict: Verdict },
  workflow: Workflow,
  findings: readonly Finding[],
  mask: Mask,
  ceiling: Ceiling | undefined,
): Html {
  const summary = summarize(workflow, mask);
  const noun = findings.every(({ severity }) => severity === 'info') ? 'note' : 'finding';
  const pictureId = `${id}-picture`;
  return html`<header class="row">
      <h2 tabindex="-1">${name}</h2>
      <span class="muted">${name !== path && `${path}: `}${sizeText(summary)}</span>
      ${findings.length > 0 && html`<a href="#${id}-findings">${count(findings.length, noun)}</a>`}
      <button type="button" class="quiet" data-copy="${textForAuthor(name, verdict, findings)}">
        Copy the result
      </button>
    </header>
    ${verdictHtml(verdict)} ${summaryHtml(summary, ceiling)}
    ${picture(pictureId, diagramOf(workflow, mask), findings.map(highlightOf))}
    ${findings.length > 0 && [html`<h3 id="${id}-findings">Findings</h3>`, findingsHtml(findings, pictureId)]}`;
}

function textForAuthor(name: string, verdict: Verdict, findings: readonly Finding[]): string {
  const blocks = gravestFirst(findings).map(
    (finding) => `${TONES[finding.severity].label} (${finding.rule}): ${explanationText(finding)}\n`,
  );
  return [verdictText(verdict, `(${name})`), ...blocks].join('\n');
}
