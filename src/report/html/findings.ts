import type { FileResult, Finding } from '../../lint/finding.ts';
import { SEVERITIES, type Severity } from '../../lint/rule.ts';
import { faultText, routeText } from '../findings-text.ts';
import { highlightId } from '../picture/svg.ts';
import { sentence } from '../sentence.ts';
import { count } from '../terminal.ts';
import { html, tight, type Html } from './html.ts';
import { badge, TONES } from './tone.ts';

/** How many findings there are of each severity. */
export function tally(findings: readonly Finding[]): Html {
  const amountOf = (wanted: Severity): number =>
    findings.filter(({ severity }) => severity === wanted).length;
  const badges = SEVERITIES.filter(amountOf).map((severity) =>
    badge(severity, count(amountOf(severity), TONES[severity].label.toLowerCase())),
  );
  return html`<span class="row">${badges.length > 0 ? badges : badge('good', 'No findings')}</span>`;
}

export function faultHtml(file: FileResult): Html {
  return html`<p class="card row">${badge('error', '')} ${sentence(faultText(file))}</p>`;
}

/** The findings, gravest first. Give the id of a picture whose highlights start with them, and each links to its own. */
export function findingsHtml(findings: readonly Finding[], pictureId?: string): Html {
  const cards = SEVERITIES.map((severity) =>
    findings.map(
      (finding, at) =>
        finding.severity === severity && card(finding, pictureId && highlightId(pictureId, at)),
    ),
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
