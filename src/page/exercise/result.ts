import type { Graded } from '../../grade/result.ts';
import { GROUPS, LEVELS } from '../../report/class/marks.ts';
import { runPicture } from '../../report/class/run-picture.ts';
import {
  fileText,
  headlineOf,
  pointsOf,
  routeOf,
  scoreText,
  type Point,
} from '../../report/class/wording.ts';
import { html, Html } from '../../report/markup/html.ts';
import { badge } from '../../report/markup/tone.ts';
import { sentence } from '../../report/sentence.ts';

export function resultHtml(graded: Graded): Html {
  const { submission, shown } = graded;
  const { verdict, files } = submission;
  const route = routeOf(graded);
  return html`<section class="stack">
    <h2 class="row" tabindex="-1">${badge(GROUPS[verdict].tone, verdict)} ${scoreText(submission)}</h2>
    <p>${headlineOf(graded)}</p>
    ${pointsOf(submission).map(pointHtml)} ${runPicture('run', graded)}
    ${route && html`<p class="muted">The route with ${shown!.outcome!.given}: ${route}</p>`}
    <ul class="stack">
      ${files.map((file) => html`<li><code>${file.path}</code> <span class="muted">${fileText(file)}</span></li>`)}
    </ul>
  </section>`;
}

function pointHtml({ level, title, messages, fixes, revisit }: Point): Html {
  return html`<div class="card point">
    <p class="row">${badge(LEVELS[level].tone, LEVELS[level].label)} <strong>${title}</strong></p>
    ${messages.map((message) => html`<p>${sentence(message)}</p>`)}
    ${fixes.map((fix) => html`<p><strong>What to do:</strong> ${fix}</p>`)}
    ${revisit && html`<p class="muted">Revisit ${revisit}</p>`}
  </div>`;
}
