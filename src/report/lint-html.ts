import type { Export } from '../export/read.ts';
import type { FileResult } from '../lint/finding.ts';
import { SEVERITIES } from '../lint/rule.ts';
import type { Reporter } from './findings-reporter.ts';
import { totalsText } from './findings-text.ts';
import { documentAround, masthead } from './html/document.ts';
import { faultHtml, findingsHtml, tally } from './html/findings.ts';
import { html, type Content, type Html } from './html/html.ts';
import { badge } from './html/tone.ts';
import { verdictHtml } from './html/verdict.ts';
import { drawWorkflows } from './html/workflows.ts';
import { sentence } from './sentence.ts';

/** Files are written as they are checked, and the totals last. `order` shows the totals and the gravest files first. */
const STYLES = /* CSS */ `
main { display: flex; flex-direction: column; gap: 6px; reading-flow: flex-visual; }
.masthead { order: -2; }
.file > summary { display: flex; align-items: center; gap: 10px; padding: 10px 18px; }
.file > summary::before { content: '▸'; color: var(--muted); }
.file[open] > summary::before { content: '▾'; }
.file > summary strong { flex: 1; min-width: 0; }
.file > div { margin: 10px 0 28px; }
`;

const TITLE = 'Findings';

export function htmlReporter(): Reporter {
  const page = documentAround({ title: TITLE, styles: STYLES });
  let files = 0;
  // Several files are a list to choose from, and a lone one is open. So each waits until it is known which it is.
  let waiting = (_isOpen: boolean): string => '';
  return {
    start: page.start,
    file(file, read) {
      const id = `f${files++}`;
      const content =
        read && file.workflows > 0 ? workflowsHtml(id, read, file) : findingsHtml(file.findings);
      const previous = waiting(false);
      waiting = (isOpen) => fileHtml(file, content, isOpen).markup;
      return previous;
    },
    end({ totals, notices }) {
      const lead = [totalsText(totals), notices.map((notice) => html`<br />${sentence(notice)}`)];
      return waiting(files === 1) + masthead('lint', TITLE, lead).markup + page.end;
    },
  };
}

function rankOf({ error, findings }: FileResult): number {
  if (error) return -1;
  const rank = SEVERITIES.findIndex((wanted) => findings.some(({ severity }) => severity === wanted));
  return rank < 0 ? SEVERITIES.length : rank;
}

function fileHtml(file: FileResult, content: Content, isOpen: boolean): Html {
  return html`<details class="file" style="${`order: ${rankOf(file)}`}" ${isOpen && 'open'}>
    <summary class="card">
      <strong>${file.path}</strong> ${file.error && badge('error', 'Not read')}
      ${file.workflows > 0 && tally(file.findings)}
    </summary>
    <div class="stack">${file.error && faultHtml(file)} ${content}</div>
  </details>`;
}

function workflowsHtml(id: string, read: Export, file: FileResult): Content {
  return drawWorkflows(id, read, file.findings).map(({ workflow, mask, figure, list }, at) => [
    file.workflows > 1 && html`<h3>${mask(workflow.name || `Workflow ${at + 1}`)}</h3>`,
    verdictHtml(file.verdicts![at]!),
    figure,
    list,
  ]);
}
