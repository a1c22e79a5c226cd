import { diffWordsWithSpace } from 'diff/lib/diff/word.js';
import { groupBy } from '../common/group-by.ts';
import type { Compared } from '../compare/compare.ts';
import type { Line } from '../compare/comparison.ts';
import {
  clearedText,
  isEmpty,
  sectionsOf,
  shiftOf,
  tallyText,
  type Row,
  type Section,
} from './diff-outline.ts';
import { mergedDiagram, wiringHighlights } from './diff-picture.ts';
import { htmlDocument, masthead } from './html/document.ts';
import { findingsHtml } from './html/findings.ts';
import { verdictHtml } from './html/verdict.ts';
import { html, tight, type Content, type Html } from './markup/html.ts';
import { badge, TONES } from './markup/tone.ts';
import type { Highlight } from './picture/highlight.ts';
import { picture } from './picture/picture.ts';
import { highlightId } from './picture/svg.ts';
import { sentence } from './sentence.ts';

const STYLES = /* CSS */ `
.verdict { margin-bottom: 10px; }
.concerns { margin-bottom: 16px; gap: 6px; border-left: 4px solid var(--orange); }
.concerns h2 { margin: 0 0 2px; font-size: 16px; }
.concerns ul { padding-left: 20px; }
.change > .row a { margin-left: auto; font-size: 13px; }
.change .facts { margin-top: 10px; grid-template-columns: min(30%, 280px) minmax(0, 1fr); font-size: 14px; }
.lines { border: 1px solid var(--line); border-radius: 6px; overflow: hidden; }
.lines + .lines { margin-top: 6px; }
.lines > * {
  display: grid; grid-template-columns: 4.5ch 2.5ch minmax(0, 1fr); font: 13px/1.65 var(--mono);
  text-decoration: none; background: color-mix(in srgb, var(--tone, transparent) 9%, transparent);
}
.lines i { font-style: normal; color: var(--muted); text-align: right; user-select: none; }
.lines b { color: var(--tone); text-align: center; user-select: none; }
.lines code { white-space: pre-wrap; overflow-wrap: anywhere; padding-right: 8px; }
.lines mark { font-weight: 700; text-decoration: none; background: color-mix(in srgb, var(--tone) 24%, transparent); }
.value { text-decoration: none; background: color-mix(in srgb, var(--tone) 11%, transparent); }
.value b { color: var(--tone); margin-right: 1ch; user-select: none; }
@media (max-width: 640px) { .change .facts { grid-template-columns: minmax(0, 1fr); } }
`;

export function diffHtml(title: string, all: readonly Compared[]): string {
  const shown = all.length === 1 ? all : all.filter(({ comparison }) => !isEmpty(comparison));
  const body = [
    masthead('diff', title, tallyText(all.map(({ comparison }) => comparison))),
    shown.map((compared, at) => workflowHtml(`w${at}`, compared)),
  ];
  return htmlDocument({ title, body, styles: STYLES });
}

function workflowHtml(id: string, compared: Compared): Html {
  const { workflow, verdict, concerns, newFindings, changes } = compared.comparison;
  const sections = sectionsOf(changes);
  const diagram = mergedDiagram(compared);
  const drawn = new Set<string | null>(diagram.nodes.map(({ name }) => name));
  const highlights = [
    ...sections.map(({ shift, node, note }): Highlight => ({ tone: shift, node, text: note })),
    ...changes.flatMap(wiringHighlights),
  ];
  const first = [
    ...concerns.map(({ message }) => sentence(message)),
    ...newFindings.map(({ severity, message }) => `New ${TONES[severity].label.toLowerCase()}: ${message}`),
  ];
  const cleared = clearedText(compared.comparison);
  return html`<section>
    ${workflow !== undefined && html`<h2>${workflow}</h2>`} ${verdict && verdictHtml(verdict)}
    ${first.length > 0 && tight`<div class="concerns card"><h2>Look at these first</h2><ul>${first.map((text) => tight`<li>${text}</li>`)}</ul></div>`}
    ${picture(id, diagram, highlights)} ${sections.length > 0 && html`<h2>Changes</h2>`}
    <ul class="stack">
      ${sections.map((section, at) => sectionHtml(section, drawn.has(section.node) && highlightId(id, at)))}
    </ul>
    ${newFindings.length > 0 && [html`<h2>New findings</h2>`, findingsHtml(newFindings)]}
    ${
      cleared &&
      html`<h2>Cleared findings</h2>
        <p class="card">${cleared}</p>`
    }
  </section>`;
}

function sectionHtml({ shift, title, note, rows }: Section, highlight: string | false): Html {
  return html`<li class="card change">
    <p class="row">
      ${badge(shift, '')} <strong>${title}</strong> <span class="muted">${note}</span>
      ${highlight && html`<a href="#${highlight}">Show in the picture</a>`}
    </p>
    ${rows.length > 0 && html`<dl class="facts">${rows.map(rowHtml)}</dl>`}
  </li>`;
}

function rowHtml({ label, before, after, remark, hunks }: Row): Html {
  return html`<dt>${label}</dt>
    <dd>
      ${before && tight`<del class="removed value source"><b>−</b><code>${before}</code></del>`}
      ${after && tight`<ins class="added value source"><b>+</b><code>${after}</code></ins>`} ${remark}
      ${hunks?.map(hunkHtml)}
    </dd>`;
}

function hunkHtml(lines: readonly Line[]): Html {
  const counterparts = counterpartsIn(lines);
  const rows = lines.map((line) => {
    const shift = shiftOf(line);
    const cells = tight`<i>${line.after ?? line.before}</i><b>${shift && TONES[shift].sign}</b><code>${withWordsMarked(line, counterparts.get(line))}</code>`;
    return tight`<div class="${shift}">${cells}</div>`;
  });
  return html`<div class="lines">${rows}</div>`;
}

/** Where some lines were replaced by as many, each is taken for an edit of the one in its place. */
function counterpartsIn(lines: readonly Line[]): Map<Line, Line> {
  const counterparts = new Map<Line, Line>();
  let stretch = 0;
  for (const run of groupBy(lines, (line) => (shiftOf(line) ? stretch : stretch++)).values()) {
    const { removed = [], added = [] } = Object.fromEntries(groupBy(run, (line) => shiftOf(line) ?? 'same'));
    if (removed.length !== added.length) continue;
    removed.forEach((line, at) => counterparts.set(line, added[at]!).set(added[at]!, line));
  }
  return counterparts;
}

const MOST_WORD_EDITS = 60;

/** A prompt's line can be a whole paragraph, in which one changed word would be lost. */
function withWordsMarked({ text }: Line, counterpart: Line | undefined): Content {
  const parts = counterpart && diffWordsWithSpace(counterpart.text, text, { maxEditLength: MOST_WORD_EDITS });
  if (!parts) return text;
  return parts.map(({ added, removed, value }) => !removed && (added ? tight`<mark>${value}</mark>` : value));
}
