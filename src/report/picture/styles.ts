import { FONT } from './layout.ts';

export const PICTURE_STYLES = /* CSS */ `
.figure {
  --wire: light-dark(#8a94a3, #6c7787);
  background: var(--card); border: 1px solid var(--line); border-radius: 10px; scroll-margin: 8px;
}
.canvas { overflow: auto; border-radius: 0 0 10px 10px; }
.picture { display: block; margin: auto; width: min(100%, var(--width)); max-height: 150vh; }
.figure figcaption { gap: 6px 18px; padding: 10px 16px; border-bottom: 1px solid var(--line); font-size: 13px; }
.key { display: inline-flex; align-items: center; gap: 6px; color: var(--muted); }
.key svg { width: 22px; height: 22px; }
.key .tile path { stroke-width: 3; }
.zoom { margin-left: auto; }
.zoom.in { color: var(--muted); }
.figure:has(:target) .zoom.in, .figure:not(:has(:target)) .zoom.out { display: none; }

.node { cursor: zoom-in; }
.halo, .spot { scroll-margin: 24vh 40vw; }
.node:focus { outline: none; }
.node:focus .halo { stroke: var(--blue); stroke-width: calc(var(--boost) * 3px); }
.notes { display: none; max-height: 32vh; overflow: auto; padding: 10px; border-top: 1px solid var(--line); }
.notes > :not(.card) { padding: 0 6px; white-space: pre-line; }
@media screen {
  .canvas:has(:target) { max-height: 56vh; }
  .canvas:has(:target) + .notes:not(:empty) { display: grid; }
  .canvas:has(:target) .picture { width: calc(var(--width) * 1.1); max-height: none; }
  .canvas:has(:target) .picture > * { --boost: 1; }
  .canvas:has(:target) .node { cursor: pointer; }
  .canvas:has(.spot:target) .route:not(:has(:target), .removed) { display: none; }
}

.wire { fill: none; stroke: var(--wire); stroke-width: calc(1px + var(--boost) * 0.5px); stroke-linecap: round; stroke-linejoin: round; }
.attachment { stroke-dasharray: 1 5; stroke-width: 2; }
.route .wire { stroke: var(--tone); stroke-width: calc(1.5px + var(--boost) * 2px); }
.route.removed .wire { stroke-dasharray: 6 6; stroke-width: 2; }
.spot { fill: none; }
.spot:target, .halo:target { fill: var(--tone, var(--blue)); fill-opacity: 0.25; }

.tile { --role: var(--muted); --fill: color-mix(in srgb, var(--role) 12%, var(--card)); }
.tile path { fill: var(--fill); stroke: var(--role); stroke-width: 2; stroke-linecap: round; stroke-linejoin: round; }
.tile .glyph { fill: none; }
.tile:is(.step, .code, .branch, .trigger) { --fill: var(--card); }
.tile:is(.step, .code, .branch) path:first-child { stroke: var(--wire); stroke-width: 1.5; }
.tile.trigger { --role: var(--ink); }
.tile.model { --role: var(--violet); }
.tile.model .glyph { fill: var(--role); }
.tile:is(.check, .approval) { --role: var(--green); }
.tile.queue { --role: var(--blue); }
.tile.read { --role: var(--teal); }
.tile:is(.action, .unknown) { --role: var(--orange); }
.tile.action { --fill: var(--role); }
.tile.action .glyph { stroke: var(--card); stroke-width: 3; }
.tile.unknown path:first-child { stroke-dasharray: 4 5; }

.picture text { fill: var(--ink); text-anchor: middle; font-size: ${FONT.name}px; }
.picture :is(.name, .type, .output) { paint-order: stroke; stroke: var(--card); stroke-width: 4; stroke-linejoin: round; }
.picture :is(.type, .output) { fill: var(--muted); font-size: ${FONT.small}px; }
.picture .output { text-anchor: start; stroke-width: 2; }
.halo { fill: var(--tone, transparent); fill-opacity: 0.16; }
.sign { scale: var(--boost); }
.sign circle { fill: var(--tone); stroke: var(--card); stroke-width: 2; }
.picture .sign text { fill: var(--card); font-size: 15px; font-weight: 700; }
.node.idle .tile { opacity: 0.35; }
.node.idle .name { fill: var(--muted); }
.node:is(.disabled, .removed) .tile { opacity: 0.45; }
.node:is(.disabled, .removed) .name { fill: var(--muted); stroke: none; text-decoration: line-through; }

@media print { .zoom { display: none; } .canvas { overflow: visible; } .picture { max-height: 80vh; } }
`;
