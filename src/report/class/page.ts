// The class report, without the students' own parts.
import type { Verdict } from '../../grade/result.ts';
import type { ClassSummary } from '../../grade/tally.ts';
import { documentAround, masthead } from '../html/document.ts';
import { html, type Content, type Html } from '../markup/html.ts';
import { badge } from '../markup/tone.ts';
import { count } from '../terminal.ts';
import { filledText, followUpsOf } from './follow-up.ts';
import { GROUPS, LEVELS, VERDICTS } from './marks.ts';
import { STYLES } from './styles.ts';
import { sharingText, totalsText } from './wording.ts';

const SEARCH = html`<p class="search row" role="search" hidden>
  <input type="search" aria-label="Search the students" placeholder="Search by name, mistake, node or file" />
  <output class="muted"></output>
</p>`;

/** What goes around the students' parts: the top of the page, and its end. */
export function classFrame(summary: ClassSummary, strict: boolean): { start: string; end: string } {
  const { start, end } = documentAround({ title: summary.exercise.title, styles: STYLES });
  const lead = `${totalsText(summary)}${strict ? ' Grading was strict: a note fails.' : ''}`;
  const top = html`${masthead('grade', summary.exercise.title, lead)}${summary.names.length > 1 && SEARCH}
    <div class="of-class">
      ${totalsHtml(summary)}${followUpsHtml(summary)}${topicsHtml(summary)}${sharingHtml(summary)}
    </div>`;
  return {
    start: start + top.markup,
    end: html`<div class="of-class">${straysHtml(summary)}</div>`.markup + end,
  };
}

export function headingHtml(verdict: Verdict): Html {
  return html`<h2 class="of-class" id="${verdict}">${GROUPS[verdict].title}</h2>`;
}

function totalsHtml({ verdicts }: ClassSummary): Html {
  const totals = VERDICTS.map(
    (verdict) =>
      html`<a class="card" href="#${verdict}"
        ><strong>${verdicts[verdict]}</strong>${badge(GROUPS[verdict].tone, GROUPS[verdict].title)}</a
      >`,
  );
  return html`<nav class="totals">${totals}</nav>`;
}

function followUpsHtml(summary: ClassSummary): Content {
  const lists = followUpsOf(summary).map(
    ({ title, lines }) =>
      html`<details ${lines.length <= 10 && 'open'}>
        <summary>${title} <span class="muted">(${lines.length})</span></summary>
        <ul class="muted">
          ${lines.map((line) => html`<li>${line}</li>`)}
        </ul>
      </details>`,
  );
  const filled = filledText(summary);
  return (
    (filled || lists.length > 0) &&
    html`<h2>Before you upload</h2>
      <div class="card stack follow-ups">${filled && html`<p>${filled}</p>`}${lists}</div>`
  );
}

function topicsHtml({ topics, names }: ClassSummary): Content {
  const rows = topics.map(({ level, title, revisit, students }) => {
    const share = Math.ceil((100 * students.length) / topics[0]!.students.length);
    return html`<details class="topic ${LEVELS[level].tone}">
      <summary>
        ${badge(LEVELS[level].tone, LEVELS[level].label)}<strong>${title}</strong>
        <span class="bar"><i style="width: ${share}%"></i></span
        ><span class="who">${count(students.length, 'student')}</span>
        <span class="muted">${revisit && `Revisit ${revisit}`}</span>
      </summary>
      <p class="row">${students.map((place) => html`<a href="#student-${place}">${names[place]}</a>`)}</p>
    </details>`;
  });
  return (
    rows.length > 0 &&
    html`<h2>Commonest mistakes</h2>
      <div class="card topics">${rows}</div>`
  );
}

function sharingHtml({ sharedIds }: ClassSummary): Content {
  const groups = sharedIds.map(
    (group) =>
      html`<details ${group.students.length <= 10 && 'open'}>
        <summary>${count(group.students.length, 'upload')}: ${sharingText(group)}</summary>
        <p class="muted">${group.students.join(', ')}</p>
      </details>`,
  );
  return (
    groups.length > 0 &&
    html`<h2>Same origin</h2>
      <div class="card stack sharing">
        <p class="muted">
          n8n gives each new node a random id, so these began as one file. A starter file that you handed out
          has that effect too. It changes no verdict.
        </p>
        ${groups}
      </div>`
  );
}

function straysHtml({ otherFiles }: ClassSummary): Html {
  const files = otherFiles.map(
    ({ path, reason }) => html`<li><code>${path}</code> <span class="muted">${reason}</span></li>`,
  );
  return html`${
    files.length > 0 &&
    html`<h2>Not graded</h2>
      <ul class="card stack">
        ${files}
      </ul>`
  }`;
}
