import type { Ceiling, Summary } from '../analysis/summary.ts';
import type { Verdict } from '../lint/verdict.ts';
import { htmlDocument, masthead } from './html/document.ts';
import { html } from './html/html.ts';
import { summaryHtml } from './html/summary.ts';
import { verdictHtml } from './html/verdict.ts';
import type { Diagram } from './picture/diagram.ts';
import { picture } from './picture/picture.ts';
import { sizeText } from './summary-text.ts';

/** The report of `show`. */
export function showHtml(diagram: Diagram, verdict: Verdict, summary: Summary, ceiling?: Ceiling): string {
  const title = summary.name || 'Unnamed workflow';
  const body = html`${masthead('show', title, sizeText(summary))}
    <div class="stack">
      ${verdictHtml(verdict)} ${picture('workflow', diagram)} ${summaryHtml(summary, ceiling)}
    </div>`;
  return htmlDocument({ title, body });
}
