// The page for a class. Each student's part is drawn as they are graded, so that no workflow is kept until the end.
import { groupBy } from '../../common/group-by.ts';
import { mainOutputs } from '../../export/graph.ts';
import type { Graded, Level, Verdict } from '../../grade/result.ts';
import type { ClassSummary } from '../../grade/tally.ts';
import { documentAround, masthead } from '../html/document.ts';
import { html, type Content, type Html } from '../html/html.ts';
import { badge, type Tone } from '../html/tone.ts';
import { diagramOf } from '../picture/diagram.ts';
import type { Highlight } from '../picture/highlight.ts';
import { picture } from '../picture/picture.ts';
import { sentence } from '../sentence.ts';
import { count } from '../terminal.ts';
import { STYLES } from './styles.ts';
import {
  fileText,
  gistOf,
  headlineOf,
  pointsOf,
  routeOf,
  sharingText,
  totalsText,
  type Point,
} from './wording.ts';

/** In the order of the page: first what needs the instructor. */
const GROUPS = {
  review: { tone: 'warning', title: 'To review' },
  fail: { tone: 'error', title: 'Failed' },
  pass: { tone: 'good', title: 'Passed' },
} as const satisfies Record<Verdict, { tone: Tone; title: string }>;

export const VERDICTS = Object.keys(GROUPS) as Verdict[];

const LEVELS: Record<Level, { tone: Tone; label: string }> = {
  fail: { tone: 'error', label: 'Fails' },
  review: { tone: 'warning', label: 'Review' },
  note: { tone: 'info', label: 'Note' },
};

/** Pictures are most of the page's size. In a larger class, a pass with nothing to point out has its route in words. */
const LARGE_CLASS = 300;
const MOST_NODES = 500;

export function studentHtml(graded: Graded, place: number, classSize: number): Html {
  const { submission, shown } = graded;
  const { student, verdict, late, reasons, files } = submission;
  const isDrawn = reasons.length > 0 || classSize <= LARGE_CLASS;
  const route = routeOf(graded);
  return html`<details class="student" ${classSize === 1 && 'open'}>
    <summary class="card">
      ${badge(GROUPS[verdict].tone, verdict)} <strong>${student}${late && ' (late)'}</strong>
      <span class="muted">${gistOf(submission)}</span>
    </summary>
    <div class="stack" id="student-${place}">
      ${reasons.length === 0 && html`<p>${headlineOf(graded)}</p>`} ${pointsOf(submission).map(pointHtml)}
      ${isDrawn && pictureHtml(graded, place)}
      <dl class="facts">
        ${
          route &&
          html`<dt>Test run</dt>
            <dd>With ${shown!.outcome!.given}: <span class="muted">${route}</span></dd>`
        }
        <dt>Files</dt>
        <dd>
          <ul>
            ${files.map((file) => html`<li><code>${file.path}</code> <span class="muted">${fileText(file)}</span></li>`)}
          </ul>
          ${files.length === 0 && 'None'}
        </dd>
      </dl>
    </div>
  </details>`;
}

function pictureHtml(graded: Graded, place: number): Content {
  const { shown } = graded;
  if (!shown) return undefined;
  const apology = html`<p class="muted">This workflow is too large or too deeply nested to draw.</p>`;
  if (shown.workflow.nodes.length > MOST_NODES) return apology;
  try {
    return picture(`s${place}`, diagramOf(shown.workflow, shown.mask), highlightsOf(graded));
  } catch (error) {
    if (error instanceof RangeError) return apology;
    throw error;
  }
}

function pointHtml({ level, title, messages, revisit }: Point): Html {
  return html`<div class="card point">
    <p class="row">
      ${badge(LEVELS[level].tone, title)} <span class="muted">${revisit && `Revisit ${revisit}`}</span>
    </p>
    ${messages.map((message) => html`<p>${sentence(message)}</p>`)}
  </div>`;
}

/** Each connection that carried an item is a route of its own, since a run can fan out. */
function highlightsOf({ submission, shown }: Graded): Highlight[] {
  const { workflow, outcome, mask } = shown!;
  const steps = groupBy(outcome?.route ?? [], ({ node }) => node);
  const taken = [...steps].flatMap(([name, runs]) =>
    mainOutputs(workflow.byName.get(name)!).filter(
      ({ to, output }) => steps.has(to.name) && runs.some(({ outputs }) => outputs[output]?.length),
    ),
  );
  return [
    ...taken.map(({ from, to, output, input }): Highlight => ({
      tone: 'run',
      route: [
        { node: mask(from.name), output },
        { node: mask(to.name), input },
      ],
    })),
    ...submission.reasons.flatMap(({ level, message, node }) =>
      node ? { tone: LEVELS[level].tone, text: message, node } : [],
    ),
  ];
}

/** What goes around the students' parts: the top of the page, and its end. */
export function classFrame(summary: ClassSummary, strict: boolean): { start: string; end: string } {
  const { start, end } = documentAround({ title: summary.exercise.title, styles: STYLES });
  const lead = `${totalsText(summary)}${strict ? ' Grading was strict: a note fails.' : ''}`;
  const top = html`${masthead('grade', summary.exercise.title, lead)}${totalsHtml(summary)}${topicsHtml(summary)}${sharingHtml(summary)}`;
  return { start: start + top.markup, end: straysHtml(summary).markup + end };
}

export function headingHtml(verdict: Verdict): Html {
  return html`<h2 id="${verdict}">${GROUPS[verdict].title}</h2>`;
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
