import type { Ceiling, Summary } from '../../analysis/summary.ts';
import { groupBy } from '../../common/group-by.ts';
import { html, tight, type Html } from '../markup/html.ts';
import { summarySections, type Topic } from '../summary-text.ts';

/** A longer list is folded, so that the summary of a large workflow stays on one screen. */
const MOST_SHOWN = 3;

const QUESTIONS: Record<Topic, string> = {
  start: 'What starts it',
  change: 'What it can change',
  setup: 'What to set up first',
  use: 'What it uses',
};

export function summaryHtml(summary: Summary, ceiling?: Ceiling): Html {
  const byTopic = groupBy(summarySections(summary, ceiling), ([, topic]) => topic);
  const cards = Object.entries(QUESTIONS).map(([topic, question]) => {
    const rows = byTopic
      .get(topic as Topic)!
      .map(([heading, , lines]) => tight`<dt>${heading}</dt><dd>${folded(lines)}</dd>`);
    return tight`<div class="card"><h3>${question}</h3><dl>${rows}</dl></div>`;
  });
  return html`<div class="summary">${cards}</div>`;
}

export function folded(lines: readonly string[]): Html {
  const entries = entriesOf(lines);
  if (entries.length <= MOST_SHOWN + 1) return tight`<ul>${entries}</ul>`;
  const rest = entries.slice(MOST_SHOWN);
  return tight`<ul>${entries.slice(0, MOST_SHOWN)}</ul><details><summary>${rest.length} more</summary><ul>${rest}</ul></details>`;
}

/** Indented lines are the columns of the table above them. The browser does its own wrapping. */
function entriesOf(lines: readonly string[]): Html[] {
  let entry = 0;
  return [...groupBy(lines, (line) => (line.startsWith('  ') ? entry : ++entry)).values()].map(
    ([first, ...details]) => {
      const columns = details.map((line) => line.trim()).join(', ');
      const more =
        columns && tight`<details><summary>Columns</summary><p class="muted">${columns}</p></details>`;
      return tight`<li>${first}${more}</li>`;
    },
  );
}
