import type { Finding } from '../../lint/finding.ts';
import { gravestFirst, routeText } from '../findings-text.ts';
import { html, tight, type Html } from '../markup/html.ts';
import { badge } from '../markup/tone.ts';
import { highlightId } from '../picture/svg.ts';
import { sentence } from '../sentence.ts';

/** The findings, gravest first. Give the id of a picture whose highlights start with them, and each links to its own. */
export function findingsHtml(findings: readonly Finding[], pictureId?: string): Html {
  const places = new Map(findings.map((finding, at) => [finding, at]));
  const cards = gravestFirst(findings).map((finding) =>
    card(finding, pictureId && highlightId(pictureId, places.get(finding)!)),
  );
  return html`<ul class="stack">
    ${cards}
  </ul>`;
}

function card(finding: Finding, highlight: string | undefined): Html {
  const { rule, severity, message, fix, node, route, line, frame } = finding;
  const { text, start, end } = frame;
  const source = tight`${text.slice(0, start).trimStart()}<mark>${text.slice(start, end)}</mark>${text.slice(end)}`;
  return html`<li class="card finding ${severity}">
    <p class="row">
      ${badge(severity)} <code class="muted">${rule}</code>
      ${highlight && node !== null && html`<a href="#${highlight}">Show in the picture</a>`}
    </p>
    <p class="message">${sentence(message)}</p>
    <dl class="facts">
      <dt>Fix</dt>
      <dd>${sentence(fix)}</dd>
      ${route && tight`<dt>Route</dt><dd>${routeText(route)}</dd>`}
      <dt>Line ${line}</dt>
      <dd><code class="source">${source}</code></dd>
    </dl>
  </li>`;
}
