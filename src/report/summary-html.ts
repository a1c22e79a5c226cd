import type { Ceiling, Summary } from '../analysis/summary.ts';
import { htmlDocument, masthead } from './html/document.ts';
import { html } from './html/html.ts';
import { summaryHtml } from './html/summary.ts';
import type { Diagram } from './picture/diagram.ts';
import { picture } from './picture/picture.ts';
import { sizeText } from './summary-text.ts';

/** The report of `show`. */
export function showHtml(diagram: Diagram, summary: Summary, ceiling?: Ceiling): string {
  const title = summary.name || 'Unnamed workflow';
  const body = html`${masthead('show', title, sizeText(summary))}
    <div class="stack">${picture('workflow', diagram)} ${summaryHtml(summary, ceiling)}</div>`;
  return htmlDocument({ title, body });
}
