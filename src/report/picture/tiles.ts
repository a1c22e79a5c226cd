import { tight, type Html } from '../markup/html.ts';
import type { Role } from './roles.ts';

/** Tiles are drawn around the origin at this radius, and scaled. */
const RADIUS = 23;

const SQUARE = 'M-14-21h28a7 7 0 0 1 7 7v28a7 7 0 0 1-7 7h-28a7 7 0 0 1-7-7v-28a7 7 0 0 1 7-7z';
const CIRCLE = 'M-23 0a23 23 0 1 0 46 0a23 23 0 1 0-46 0z';

/** Each role has its own outline or glyph, so that none depends on colour. */
const TILES: Record<Role, { outline: string; glyph: string }> = {
  trigger: {
    outline: 'M-2-21h17a7 7 0 0 1 7 7v28a7 7 0 0 1-7 7h-17a21 21 0 0 1 0-42z',
    glyph: 'M3-11l-9 13h7l-1 9l9-13h-7z',
  },
  model: { outline: CIRCLE, glyph: 'M0-12q2 10 12 12q-10 2-12 12q-2-10-12-12q10-2 12-12z' },
  check: { outline: 'M0-23q10 5 22 5v16q0 18-22 26q-22-8-22-26v-16q12 0 22-5z', glyph: 'M-9 0l6 6l12-13' },
  approval: {
    outline: 'M-12-21h24l12 21l-12 21h-24l-12-21z',
    glyph: 'M-4.5-6a4.5 4.5 0 1 0 9 0a4.5 4.5 0 1 0-9 0M-9 11a9 8 0 0 1 18 0',
  },
  queue: {
    outline: 'M-22-15a22 7 0 0 1 44 0v30a22 7 0 0 1-44 0z',
    glyph: 'M-22-15a22 7 0 0 0 44 0M-9 2h18M-9 10h18',
  },
  action: {
    outline: 'M-17-21h27l14 21l-14 21h-27a5 5 0 0 1-5-5v-32a5 5 0 0 1 5-5z',
    glyph: 'M-10 7l14-14M-7-7h11v11',
  },
  read: { outline: SQUARE, glyph: 'M0-11v14M-6-2l6 6l6-6M-10 6v4h20v-4' },
  unknown: { outline: SQUARE, glyph: 'M-5-5a5 5 0 1 1 8 4q-3 2-3 5M0 9v.5' },
  code: { outline: SQUARE, glyph: 'M-5-6l-6 6l6 6M5-6l6 6l-6 6' },
  branch: {
    outline: 'M-3-22q3-3 6 0l19 19q3 3 0 6l-19 19q-3 3-6 0l-19-19q-3-3 0-6z',
    glyph: 'M-9 0h6l6-6h5M-3 0l6 6h5',
  },
  step: { outline: SQUARE, glyph: 'M-8-6h16M-8 0h16M-8 6h9' },
};

export function tile(role: Role, radius: number): Html {
  const { outline, glyph } = TILES[role];
  return tight`<g class="tile ${role}" transform="scale(${(radius / RADIUS).toFixed(2)})"><path d="${outline}"/><path class="glyph" d="${glyph}"/></g>`;
}
