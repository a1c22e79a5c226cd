import { findingsByWorkflow } from '../lint/by-workflow.ts';
import type { FileResult, Finding } from '../lint/finding.ts';
import { SEVERITIES } from '../lint/rule.ts';
import { workflowsIn, type Export } from '../workflow/export/read.ts';
import { maskFor } from '../workflow/secrets/mask.ts';
import { faultText, totalsText, type Totals } from './findings-text.ts';
import { htmlDocument, masthead } from './html/document.ts';
import { findingsHtml, sentence, tally } from './html/findings.ts';
import { html, type Html } from './html/html.ts';
import { badge } from './html/tone.ts';
import { diagramOf } from './picture/diagram.ts';
import { highlightOf } from './picture/highlight.ts';
import { picture } from './picture/picture.ts';
import { count } from './terminal.ts';

/** One file's part of the report. It is drawn as the file is linted, so that no export is kept until the end. */
export interface FileSection {
  readonly file: FileResult;
  readonly content: Html;
}

/** `read` is undefined for a file that could not be opened. `index` is the file's own among those of the report. */
export function fileSection(file: FileResult, read: Export | undefined, index: number): FileSection {
  const fault =
    file.error && html`<p class="card">${badge('error', 'Not read')} ${sentence(faultText(file))}</p>`;
  const content = html`${fault}${read && file.workflows > 0 && workflowsHtml(`f${index}`, read, file.findings)}`;
  return { file, content };
}

function workflowsHtml(id: string, read: Export, all: readonly Finding[]): Html[] {
  const mask = maskFor(read);
  const byWorkflow = findingsByWorkflow(read, all);
  return workflowsIn(read).map((workflow, at, { length }) => {
    const findings = byWorkflow.get(workflow) ?? [];
    return html`${length > 1 && html`<h3>${mask(workflow.name ?? `Workflow ${at + 1}`)}</h3>`}
    ${picture(`${id}-${at}`, diagramOf(workflow, mask), findings.map(highlightOf))}
    ${findings.length > 0 && findingsHtml(findings, `${id}-${at}`)}`;
  });
}

const STYLES = /* CSS */ `
.file > summary { display: flex; align-items: center; gap: 10px; padding: 10px 18px; }
.file > summary::before { content: '▸'; color: var(--muted); }
.file[open] > summary::before { content: '▾'; }
.file > summary strong { flex: 1; min-width: 0; }
.file > div { margin: 10px 0 28px; }
.files { gap: 6px; }
`;

export function lintHtml(sections: readonly FileSection[], totals: Totals): string {
  const only = sections.length === 1 ? sections[0] : undefined;
  const title = only?.file.path ?? count(sections.length, 'file');
  const body = only ? html`<div class="stack">${only.content}</div>` : listHtml(sections);
  return htmlDocument({ title, styles: STYLES, body: [masthead('lint', title, totalsText(totals)), body] });
}

/** The files, gravest first. The first is open, to show what the others hold. */
function listHtml(sections: readonly FileSection[]): Html {
  const files = sections.toSorted((a, b) => rankOf(a.file) - rankOf(b.file));
  const entries = files.map(
    ({ file, content }, at) =>
      html`<details class="file" ${at === 0 && 'open'}>
        <summary class="card">
          <strong>${file.path}</strong> ${file.error && badge('error', 'Not read')}
          ${file.workflows > 0 && tally(file.findings)}
        </summary>
        <div class="stack">${content}</div>
      </details>`,
  );
  return html`<div class="stack files">${entries}</div>`;
}

function rankOf({ error, findings }: FileResult): number {
  const rank = SEVERITIES.findIndex((wanted) => findings.some(({ severity }) => severity === wanted));
  if (error) return -1;
  return rank < 0 ? SEVERITIES.length : rank;
}
