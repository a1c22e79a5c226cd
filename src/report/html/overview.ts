// The list that opens a report on several workflows.
import { groupBy } from '../../common/group-by.ts';
import { SEVERITIES, type Severity } from '../../lint/rule.ts';
import { allFound, amountOf, ANSWERS, type Verdict } from '../../lint/verdict.ts';
import { html, tight, type Html } from '../markup/html.ts';
import { badge, TONES } from '../markup/tone.ts';
import { sentence } from '../sentence.ts';
import { count } from '../terminal.ts';
import { reasonText } from '../verdict-text.ts';
import { answerBadge } from './verdict.ts';

export const OVERVIEW = 'overview';

/** All that is kept of a workflow until the overview is written. A file that was not read has a fault and no verdict. */
export interface Entry {
  /** Of its section. */
  readonly id: string;
  readonly name: string;
  readonly path: string;
  readonly verdict?: Verdict;
  readonly fault?: string;
}

export function overviewHtml(entries: readonly Entry[]): Html {
  const sorted = entries.toSorted(worstFirst);
  const totals = [...groupBy(sorted, ({ verdict }) => verdict?.answer).values()].map(
    (alike) => tight`<span class="row">${badgeOf(alike[0]!)}<strong>${alike.length}</strong></span>`,
  );
  const rules = rulesHtml(sorted);
  return html`<section class="overview" id="${OVERVIEW}">
    <header class="row">
      <h2 tabindex="-1">
        ${count(entries.filter(({ verdict }) => verdict).length, 'workflow')}, worst first
      </h2>
      ${totals}
    </header>
    ${
      rules.length > 0 &&
      html`<div class="card rules">
        <h3>By rule</h3>
        ${rules}
      </div>`
    }
    <ul class="card workflows">
      ${sorted.map(rowHtml)}
    </ul>
  </section>`;
}

function worstFirst(a: Entry, b: Entry): number {
  const rank = ({ verdict }: Entry): number => (verdict ? ANSWERS.indexOf(verdict.answer) : -1);
  const amount = ({ verdict }: Entry, severity: Severity): number =>
    verdict ? amountOf(allFound(verdict), severity) : 0;
  return (
    rank(a) - rank(b) ||
    amount(b, 'error') - amount(a, 'error') ||
    amount(b, 'warning') - amount(a, 'warning') ||
    a.name.localeCompare(b.name, 'en')
  );
}

function badgeOf({ verdict }: Entry): Html {
  return verdict ? answerBadge(verdict.answer) : badge('error', 'Not read');
}

function rowHtml(entry: Entry): Html {
  const { id, name, path, verdict, fault = '' } = entry;
  return html`<li>
    ${badgeOf(entry)}
    <div>
      <a href="#${id}">${name}</a> ${name !== path && html`<span class="muted">${path}</span>`}
      <p>${sentence(verdict ? reasonText(verdict) : fault)}</p>
    </div>
  </li>`;
}

/** Each rule and severity, gravest and then commonest first. It unfolds to the workflows concerned. */
function rulesHtml(entries: readonly Entry[]): Html[] {
  const all = entries.flatMap((entry) => entry.verdict?.found.map((tally) => ({ ...tally, entry })) ?? []);
  const groups = [...groupBy(all, ({ rule, severity }) => `${rule} ${severity}`).values()];
  const rank = (group: typeof all): number => SEVERITIES.indexOf(group[0]!.severity);
  return groups
    .sort((a, b) => rank(a) - rank(b) || b.length - a.length)
    .map((group) => {
      const { rule, severity } = group[0]!;
      const found = count(amountOf(group, severity), TONES[severity].label.toLowerCase());
      return html`<details>
        <summary>
          ${badge(severity, rule)} <span class="muted">${found} in ${count(group.length, 'workflow')}</span>
        </summary>
        <ul>
          ${group.map(({ entry }) => tight`<li><a href="#${entry.id}">${entry.name}</a></li>`)}
        </ul>
      </details>`;
    });
}
