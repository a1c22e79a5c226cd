import { groupBy } from '../../common/group-by.ts';
import { tight, type Html } from '../markup/html.ts';
import { TONES, type Tone } from '../markup/tone.ts';
import { count } from '../terminal.ts';
import type { Diagram, Link } from './diagram.ts';
import { routeFinder, weakestFirst, type Highlight } from './highlight.ts';
import { FAN, FONT, type Box, type Layout } from './layout.ts';
import { ROLES } from './roles.ts';
import { tile } from './tiles.ts';
import { stubOf, wiring } from './wires.ts';

const RING = 'a3 3 0 0 1 6 0a3 3 0 0 1-6 0';

/** What a tooltip has room for. The list beside the picture has the rest. */
const MOST_MARKS = 10;

/** The id that a link names to zoom in on one of a picture's highlights. */
export function highlightId(pictureId: string, index: number): string {
  return `${pictureId}-mark-${index}`;
}

export function svgOf(id: string, diagram: Diagram, layout: Layout, highlights: readonly Highlight[]): Html {
  const { boxes } = layout;
  const linksOf = routeFinder(diagram);
  const boxByName = new Map(boxes.map((box) => [box.node.name, box]));
  const drawn = highlights
    .map((highlight, index) => ({ ...highlight, index, links: linksOf(highlight.route) }))
    .sort(weakestFirst);

  // Of several nodes with one name, the last gets the marks.
  const marks = groupBy(drawn, ({ node }) => boxByName.get(node ?? ''));
  const linksFrom = groupBy(diagram.links, ({ from }) => from);
  const linksIn = (wanted: Tone): Set<Link> =>
    new Set(drawn.flatMap(({ tone, links }) => (tone === wanted ? links : [])));
  const removed = linksIn('removed');
  const { paths, right, bottom } = wiring(boxes, diagram.links, linksIn('run'));
  const [width, height] = [Math.max(layout.width, right), Math.max(layout.height, bottom)];
  const wire = (link: Link): Html =>
    tight`<path class="${link.attaches ? 'wire attachment' : 'wire'}" d="${paths.get(link)}"/>`;

  const routes = drawn.map(({ tone, node, index, links }) => {
    const box = boxByName.get(node ?? '') ?? boxes[links[0]?.from ?? -1];
    const spot =
      box &&
      tight`<circle class="spot" id="${highlightId(id, index)}" cx="${box.x}" cy="${box.y}" r="${box.radius + 14}"/>`;
    return tight`<g class="route ${tone}">${spot}${links.map(wire)}</g>`;
  });
  return tight`<svg class="picture" viewBox="0 0 ${width} ${height}" style="--width: ${width}px; --boost: ${boostOf(layout)}" role="group" aria-label="A workflow of ${count(boxes.length, 'node')}">
    ${diagram.links.filter((link) => !removed.has(link)).map(wire)}
    ${routes}
    ${boxes.map((box, index) => branches(box, linksFrom.get(index) ?? []))}
    ${boxes.map((box, index) => nodeSvg(id, index, box, marks.get(box) ?? []))}
  </svg>`;
}

/** A screen's room for a picture. One that is larger is shrunk, and its marks are enlarged so that they still show. */
const ROOM = { width: 1800, height: 1500 };

function boostOf({ width, height }: Layout): string {
  return Math.min(4, Math.max(1, width / ROOM.width, height / ROOM.height)).toFixed(1);
}

/** The labels of a node's branches. One that leads nowhere ends in a ring. */
function branches(box: Box, links: readonly Link[]): Html[] {
  const connected = new Set(links.map(({ output }) => output));
  return [...box.ports].flatMap(([index, { label }]) => {
    if (!label) return [];
    const { path, end } = stubOf(box, index);
    const deadEnd = !connected.has(index) && tight`<path class="wire" d="${path}${RING}"/>`;
    return tight`${deadEnd}<text class="output" x="${box.x + box.radius + FAN}" y="${end.y - 4}">${label}</text>`;
  });
}

/** A node links to itself, which zooms in on it. Tab stops only at those that are marked. */
function nodeSvg(
  pictureId: string,
  place: number,
  box: Box,
  marks: readonly (Highlight & { index: number })[],
): Html {
  const id = `${pictureId}-node-${place}`;
  const strongestFirst = marks.toReversed();
  const markIds = strongestFirst.map(({ index }) => highlightId(pictureId, index)).join(' ');
  const { node, x, y, radius } = box;
  const strongest = marks.at(-1)?.tone;
  const about = [
    node.type,
    ROLES[node.role].label.toLowerCase(),
    ...(node.disabled ? ['disabled'] : node.idle ? ['did not run'] : []),
  ];
  const title = [
    `${node.name} (${about.join(', ')})`,
    ...strongestFirst.slice(0, MOST_MARKS).flatMap(({ text }) => text ?? []),
  ];
  const classes = ['node', node.disabled && 'disabled', node.idle && 'idle', strongest]
    .filter(Boolean)
    .join(' ');
  return tight`<a class="${classes}" href="#${id}" tabindex="${strongest ? 0 : -1}" data-marks="${markIds}"><g transform="translate(${x} ${y})">
    <title>${title.join('\n')}</title>
    <circle class="halo" id="${id}" r="${radius + 10}"/>${tile(node.role, radius)}${caption(box)}
    ${strongest && tight`<g transform="translate(${10 - radius} ${8 - radius})"><g class="sign"><circle cx="-8" cy="-8" r="10"/><text x="-8" y="-3">${TONES[strongest].sign}</text></g></g>`}
  </g></a>`;
}

function caption({ nameLines, typeLine, reach }: Box): Html[] {
  const lines = typeLine ? [...nameLines, typeLine] : nameLines;
  return lines.map((line, at) => {
    const y = reach.down - 3 - (lines.length - 1 - at) * FONT.line;
    return tight`<text class="${at < nameLines.length ? 'name' : 'type'}" y="${y}">${line}</text>`;
  });
}
