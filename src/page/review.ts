import { summarize } from '../analysis/summary.ts';
import { readExport, type Export } from '../export/read.ts';
import type { FileResult } from '../lint/finding.ts';
import { linksAmong } from '../lint/given.ts';
import { lintExport } from '../lint/lint.ts';
import type { Preset } from '../lint/rule.ts';
import type { Verdict } from '../lint/verdict.ts';
import { faultHtml, tally } from '../report/html/findings.ts';
import { html, tight, type Content, type Html } from '../report/html/html.ts';
import { summaryHtml } from '../report/html/summary.ts';
import { verdictHtml } from '../report/html/verdict.ts';
import { drawWorkflows, type DrawnWorkflow } from '../report/html/workflows.ts';
import { sizeText } from '../report/summary-text.ts';
import { count } from '../report/terminal.ts';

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
  const links = linksAmong(() =>
    sources.map(({ content }) => ({ content: () => content, options: () => ({ preset }) })),
  );
  const sections = sources.map(({ name, content }, index) => {
    const read = content === undefined ? UNOPENED : readExport(content);
    const file = { path: name, ...lintExport(read, { preset, ...links }) };
    files.push(file);
    return [
      file.error && section(name, undefined, faultHtml(file)),
      file.workflows > 0 &&
        drawWorkflows(`f${index}`, read, file.findings).map((drawn, at) =>
          workflowSection(drawn, file.verdicts![at]!, name),
        ),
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

function workflowSection(
  { workflow, mask, findings, figure, list }: DrawnWorkflow,
  verdict: Verdict,
  fileName: string,
): Html {
  const summary = summarize(workflow, mask);
  const about = html`${tally(findings)}
    <span class="muted">${summary.name && `${fileName}: `}${sizeText(summary)}</span>`;
  const columns = [list && column('Findings', list), column('What it does', summaryHtml(summary))];
  return section(summary.name || fileName, about, [
    verdictHtml(verdict),
    figure,
    html`<div class="columns">${columns}</div>`,
  ]);
}

function column(heading: string, content: Html): Html {
  return tight`<div><h3>${heading}</h3>${content}</div>`;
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
