import { findingsByWorkflow } from '../lint/by-workflow.ts';
import type { FileResult } from '../lint/finding.ts';
import { lintExport } from '../lint/lint.ts';
import type { Preset } from '../lint/rule.ts';
import { faultHtml, findingsHtml, tally } from '../report/html/findings.ts';
import { html, type Content, type Html } from '../report/html/html.ts';
import { sizeText, summaryHtml } from '../report/html/summary.ts';
import { diagramOf } from '../report/picture/diagram.ts';
import { highlightOf } from '../report/picture/highlight.ts';
import { picture } from '../report/picture/picture.ts';
import { count } from '../report/terminal.ts';
import { readExport, workflowsIn, type Export } from '../workflow/export/read.ts';
import { maskFor } from '../workflow/secrets/mask.ts';
import { summarize } from '../workflow/summary.ts';

/** Something that the user dropped, chose or pasted. It has no content if the browser could not open it. */
export interface Source {
  readonly name: string;
  readonly content: Uint8Array | string | undefined;
}

const UNOPENED: Export = {
  text: '',
  documents: [],
  fault: {
    kind: 'unreadable',
    cause: 'the browser cannot open it: if it is a folder, drop the files that are in it',
  },
};

export function reviewOf(sources: readonly Source[], preset: Preset): { content: Html; status: string } {
  const files: FileResult[] = [];
  const sections = sources.map(({ name, content }, index) => {
    const read = content === undefined ? UNOPENED : readExport(content);
    const file = { path: name, ...lintExport(read, { preset }) };
    files.push(file);
    return [
      file.error && section(name, undefined, faultHtml(file)),
      file.workflows > 0 && workflowSections(`f${index}`, read, file),
    ];
  });
  return { content: html`${sections}`, status: statusOf(files, preset) };
}

/** A screen reader says this whenever it changes, so it names the preset. */
function statusOf(files: readonly FileResult[], preset: Preset): string {
  const workflows = files.reduce((sum, file) => sum + file.workflows, 0);
  const findings = files.flatMap((file) => file.findings).length;
  const unread = files.filter(({ error }) => error).length;
  const sentences = [
    workflows > 0 &&
      `Checked ${count(workflows, 'workflow')} by the ${preset} rules: ${count(findings, 'finding')}.`,
    unread > 0 && `${count(unread, 'file')} could not be read.`,
  ];
  return sentences.filter(Boolean).join(' ');
}

function workflowSections(fileId: string, read: Export, file: FileResult): Html[] {
  const mask = maskFor(read);
  const byWorkflow = findingsByWorkflow(read, file.findings);
  return workflowsIn(read).map((workflow, at) => {
    const id = `${fileId}-${at}`;
    const findings = byWorkflow.get(workflow) ?? [];
    const summary = summarize(workflow, mask);
    const about = html`${tally(findings)}
      <span class="muted">${summary.name && `${file.path}: `}${sizeText(summary)}</span>`;
    return section(summary.name || file.path, about, [
      picture(id, diagramOf(workflow, mask), findings.map(highlightOf)),
      html`<div class="verdict">
        ${
          findings.length > 0 &&
          html`<div>
            <h3>Findings</h3>
            ${findingsHtml(findings, id)}
          </div>`
        }
        <div>
          <h3>What it does</h3>
          ${summaryHtml(summary)}
        </div>
      </div>`,
    ]);
  });
}

function section(title: string, about: Content, content: Content): Html {
  return html`<section>
    <header class="row">
      <h2 tabindex="-1">${title}</h2>
      ${about}
    </header>
    ${content}
  </section>`;
}
