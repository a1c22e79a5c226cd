import { html, tight, type Html } from '../markup/html.ts';
import { badge } from '../markup/tone.ts';
import type { Diagram } from './diagram.ts';
import { weakestFirst, type Highlight } from './highlight.ts';
import { layOut } from './layout.ts';
import { ALL_ROLES, ROLES, type Role } from './roles.ts';
import { svgOf } from './svg.ts';
import { tile } from './tiles.ts';

/**
 * The picture of a workflow, with its legend. `id` is unique in the page.
 * Zooming is done by links, so that it needs no script: the styles enlarge a picture that holds the page's target.
 */
export function picture(id: string, diagram: Diagram, highlights: readonly Highlight[] = []): Html {
  if (diagram.nodes.length === 0) return html`<p class="card muted">This workflow has no nodes.</p>`;
  const roles = new Set(diagram.nodes.map(({ role }) => role));
  const tones = new Set(highlights.toSorted(weakestFirst).map(({ tone }) => tone));
  const first = diagram.nodes.reduce(
    (best, node, index) => (node.x < diagram.nodes[best]!.x ? index : best),
    0,
  );
  return html`<figure class="figure" id="${id}">
    <figcaption class="row">
      ${ALL_ROLES.filter((role) => roles.has(role)).map(key)}
      ${[...tones].reverse().map((tone) => badge(tone))}
      ${diagram.nodes.some(({ idle }) => idle) && html`<span class="muted">Faded nodes did not run</span>`}
      <span class="zoom in">Click a node, or <a href="#${id}-node-${first}">zoom in</a></span>
      <a class="zoom out" href="#${id}">Show all (Esc)</a>
    </figcaption>
    <div class="canvas" tabindex="0" role="region" aria-label="Picture of the workflow">
      ${svgOf(id, diagram, layOut(diagram), highlights)}
    </div>
    <ul class="notes stack" aria-live="polite"></ul>
  </figure>`;
}

function key(role: Role): Html {
  return tight`<span class="key"><svg viewBox="-26 -26 52 52" aria-hidden="true">${tile(role, 23)}</svg>${ROLES[role].label}</span>`;
}
