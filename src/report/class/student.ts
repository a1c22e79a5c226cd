// One student's part of the class report. It is drawn as they are graded, so that no workflow is kept until the end.
import type { Graded, Submission } from '../../grade/result.ts';
import { html, type Content, type Html } from '../markup/html.ts';
import { badge } from '../markup/tone.ts';
import { sentence } from '../sentence.ts';
import { GROUPS, LEVELS } from './marks.ts';
import { runPicture } from './run-picture.ts';
import { fileText, headlineOf, pointsOf, routeOf, scoreText, type Point } from './wording.ts';

/** Pictures are most of the page's size. In a larger class, a pass with nothing to point out has its route in words. */
const LARGE_CLASS = 300;

/** `feedbackPath` leads from the report to the student's feedback. */
export function studentHtml(graded: Graded, place: number, classSize: number, feedbackPath: string): Html {
  const { submission, shown } = graded;
  const { student, id, verdict, late, reasons, files, decision } = submission;
  const isDrawn = reasons.length > 0 || classSize <= LARGE_CLASS;
  const route = routeOf(graded);
  const points = pointsOf(submission);
  return html`<div class="student searched">
    <details ${classSize === 1 && 'open'}>
      <summary class="card words">
        ${badge(GROUPS[verdict].tone, verdict)}
        <span
          ><strong>${student}${late && ' (late)'}</strong>
          <span class="muted">${scoreText(submission)}</span></span
        >
        <span class="gist"
          >${decision && html`<span class="muted">Your decision</span>`} ${points.map(gistHtml)}</span
        >
      </summary>
      <div class="stack" id="student-${place}">
        ${decision ? decisionHtml(decision) : reasons.length === 0 && html`<p>${headlineOf(graded)}</p>`}
        ${points.map(pointHtml)} ${isDrawn && runPicture(`s${place}`, graded)}
        <dl class="facts">
          ${
            route &&
            html`<dt>Test run</dt>
              <dd>With ${shown!.outcome!.given}: <span class="muted">${route}</span></dd>`
          }
          ${
            id &&
            html`<dt>Id</dt>
              <dd class="words">${id}</dd>`
          }
          <dt>Files</dt>
          <dd>
            <ul>
              ${files.map((file) => html`<li><code class="words">${file.path}</code> <span class="muted">${fileText(file)}</span></li>`)}
            </ul>
            ${files.length === 0 && 'None'}
          </dd>
        </dl>
      </div>
    </details>
    <a
      class="feedback"
      href="${feedbackPath.split('/').map(encodeURIComponent).join('/')}"
      aria-label="Feedback for ${student}"
      >Feedback</a
    >
  </div>`;
}

function gistHtml({ level, title }: Point): Html {
  return html`${badge(LEVELS[level].tone, level === 'note' ? `Note: ${title}` : title)} `;
}

function decisionHtml({ why, comment }: NonNullable<Submission['decision']>): Content {
  return html`<p class="card words">You decided this${why && ` (${why})`}. ${comment}</p>`;
}

function pointHtml({ level, title, messages, fixes, revisit }: Point): Html {
  const { tone, label } = LEVELS[level];
  return html`<div class="card point words ${tone}">
    <p class="row">
      ${badge(tone, label)} <strong>${title}</strong>
      <span class="muted">${revisit && `Revisit ${revisit}`}</span>
    </p>
    ${messages.map((message) => html`<p>${sentence(message)}</p> `)}
    ${fixes.map((fix) => html`<p class="muted">What to do: ${fix}</p> `)}
  </div>`;
}
