import type { Ceiling, Summary } from '../../analysis/summary.ts';
import { groupBy } from '../../common/group-by.ts';
import { summarySections } from '../summary-text.ts';
import { html, tight, type Html } from './html.ts';

/** A longer list is folded, so that the summary of a large workflow stays on one screen. */
const MOST_SHOWN = 6;

export function summaryHtml(summary: Summary, ceiling?: Ceiling): Html {
  const rows = summarySections(summary, ceiling).map(
    ([heading, lines]) =>
      html`<dt>${heading}</dt>
        <dd>${folded(lines)}</dd>`,
  );
  return html`<dl class="card facts summary">${rows}</dl>`;
}

export function folded(lines: readonly string[]): Html {
  const entries = entriesOf(lines);
  if (entries.length <= MOST_SHOWN + 1) return tight`<ul>${entries}</ul>`;
  const rest = entries.slice(MOST_SHOWN);
  return tight`<ul>${entries.slice(0, MOST_SHOWN)}</ul><details><summary>${rest.length} more</summary><ul>${rest}</ul></details>`;
}

/** An indented line, such as a table's columns, carries on from the one above. The browser does its own wrapping. */
function entriesOf(lines: readonly string[]): Html[] {
  let entry = 0;
  return [...groupBy(lines, (line) => (line.startsWith('  ') ? entry : ++entry)).values()].map(
    ([first, ...details]) => {
      const more =
        details.length > 0 && tight`<p class="muted">${details.map((line) => line.trim()).join(', ')}</p>`;
      return tight`<li>${first}${more}</li>`;
    },
  );
}
