/** What every page shares. A tone's class only sets `--tone`, which badges, cards and the picture then use. */
export const STYLES = /* CSS */ `
:root {
  color-scheme: light dark;
  --page: light-dark(#f6f7f9, #0f1217);
  --card: light-dark(#ffffff, #171b22);
  --sunken: light-dark(#f1f3f6, #11151b);
  --line: light-dark(#dde1e7, #2c333e);
  --ink: light-dark(#1b2029, #e7eaf0);
  --muted: light-dark(#5a6473, #9ca6b5);
  --red: light-dark(#c4242b, #ff8585);
  --amber: light-dark(#946000, #eebb52);
  --green: light-dark(#17753f, #5fd08e);
  --blue: light-dark(#1f5fd1, #82b1ff);
  --violet: light-dark(#6d3fd1, #b9a0ff);
  --teal: light-dark(#0b7285, #5ccadc);
  --orange: light-dark(#b4480c, #ffa46b);
  --mono: ui-monospace, SFMono-Regular, Menlo, Consolas, 'Liberation Mono', monospace;
}
.error, .removed { --tone: var(--red); }
.warning, .changed { --tone: var(--amber); }
.good, .added { --tone: var(--green); }
.info, .run { --tone: var(--blue); }

* { box-sizing: border-box; }
[hidden] { display: none !important; }
body {
  margin: 0; background: var(--page); color: var(--ink); overflow-wrap: anywhere;
  font: 15px/1.5 -apple-system, 'Segoe UI', Roboto, Helvetica, Arial, sans-serif;
}
main { max-width: 1480px; margin: 0 auto; padding: 20px clamp(12px, 3vw, 40px) 64px; }
h1, h2, h3, h4, p, ul, ol, dl, dd, figure, pre { margin: 0; }
h1 { font-size: 26px; line-height: 1.25; letter-spacing: -0.01em; }
h2 { font-size: 19px; line-height: 1.3; margin: 36px 0 12px; }
h3 { font-size: 16px; margin: 24px 0 10px; }
a { color: var(--blue); text-underline-offset: 2px; }
code, pre { font: 13px/1.55 var(--mono); tab-size: 2; }
:focus-visible { outline: 2px solid var(--blue); outline-offset: 2px; }
.muted, .lead { color: var(--muted); }

.masthead { margin-bottom: 20px; }
.brand { font-weight: 700; margin-bottom: 10px; }
.brand span { font-weight: 400; color: var(--muted); }
.lead { margin-top: 6px; }
.row { display: flex; flex-wrap: wrap; align-items: center; gap: 6px 10px; }
.stack { display: grid; grid-template-columns: minmax(0, 1fr); gap: 10px; padding: 0; list-style: none; }
.card { background: var(--card); border: 1px solid var(--line); border-radius: 10px; padding: 14px 18px; }
.card > h3 { margin: 0; }

.badge {
  display: inline-flex; align-items: center; gap: 6px; white-space: nowrap;
  font-size: 13px; font-weight: 600; color: var(--tone);
}
.badge b {
  width: 18px; line-height: 18px; border-radius: 50%; text-align: center;
  background: var(--tone); color: var(--card); print-color-adjust: exact;
}
.verdict { border-left: 5px solid var(--tone); }
.verdict .badge { font-size: 18px; }
.verdict .badge b { width: 24px; line-height: 24px; }
.verdict .muted { margin-left: auto; font-size: 13px; }
.verdict ul { margin-top: 4px; padding: 0; list-style: none; font-size: 14px; }

table { width: 100%; border-collapse: collapse; }
th, td { padding: 7px 16px 7px 0; text-align: left; vertical-align: top; }
th { font-size: 13px; font-weight: 600; color: var(--muted); }
tbody tr + tr, thead + tbody { border-top: 1px solid var(--line); }
summary { cursor: pointer; }
th, td { overflow-wrap: break-word; }
button {
  font: inherit; font-weight: 600; padding: 6px 14px; border: 1px solid var(--ink); border-radius: 8px;
  background: var(--ink); color: var(--card); cursor: pointer;
}
button.quiet { border-color: var(--line); background: var(--card); color: inherit; }
html:not(.scripted) button { display: none; }

.workflow, .overview { display: grid; grid-template-columns: minmax(0, 1fr); gap: 10px; scroll-margin-top: 100vh; }
:is(.workflow, .overview) > header { gap: 6px 18px; }
:is(.workflow, .overview) > header h2 { margin: 0; font-size: 22px; outline: none; }
.workflow > header button { margin-left: auto; }
.workflow > h3 { margin: 14px 0 0; }
.back { justify-self: start; }
.workflows { list-style: none; padding-block: 4px; }
.workflows li { display: grid; grid-template-columns: 150px minmax(0, 1fr); align-items: baseline; padding: 8px 0; }
.workflows li + li { border-top: 1px solid var(--line); }
.workflows a { font-weight: 600; margin-right: 6px; }
.workflows :is(p, .muted), .rules { font-size: 13px; }
.rules details { margin-top: 6px; }
.rules summary .muted { display: inline-block; }
.rules ul { margin: 4px 0 10px; padding-left: 36px; }
@media screen {
  .listed:not(:target, :has(:target)) { display: none; }
  :has(> .listed:is(:target, :has(:target))) > .overview { display: none; }
}
@media (min-width: 700px) {
  .summary { grid-template-columns: repeat(3, minmax(0, 1fr)); }
  .summary > :last-child { grid-column: 1 / -1; }
  .summary > :last-child dl { display: grid; grid: auto auto / auto-flow minmax(0, 1fr); column-gap: 44px; }
}
@media screen and (min-width: 900px) {
  .overview:has(.rules) { grid-template-columns: minmax(0, 1fr) 400px; align-items: start; }
  .overview > header { grid-column: 1 / -1; }
  .rules { grid-area: 2 / 2; }
}

.facts { display: grid; grid-template-columns: max-content minmax(0, 1fr); gap: 6px 18px; }
.facts > dt { color: var(--muted); }
.facts ul { padding: 0; list-style: none; }
.summary { display: grid; gap: 10px; font-size: 13px; }
.summary .card { padding: 12px 16px; }
.summary h3 { font-size: 15px; }
.summary dt { margin-top: 6px; font-weight: 600; color: var(--muted); }
.summary ul { padding: 0; list-style: none; }
:is(.summary, .verdict) summary { color: var(--blue); }
.summary li { padding-left: 12px; text-indent: -12px; }
.summary li details { text-indent: 0; }
.finding .row a { margin-left: auto; font-size: 13px; }
.finding .message { margin: 6px 0 8px; font-weight: 600; }
.finding .facts { grid-template-columns: 76px minmax(0, 1fr); gap: 4px 8px; font-size: 14px; }
.source {
  display: inline-block; padding: 1px 8px; border-radius: 6px; background: var(--sunken);
  white-space: pre-wrap; overflow-wrap: anywhere;
}
mark {
  color: inherit; background: color-mix(in srgb, var(--tone) 18%, transparent);
  text-decoration: underline 2px var(--tone); text-underline-offset: 3px; text-decoration-skip-ink: none;
}

@media (max-width: 640px) {
  .facts { grid-template-columns: minmax(0, 1fr); gap: 0; }
  .facts > dd + dt { margin-top: 8px; }
  .workflows li { grid-template-columns: minmax(0, 1fr); }
}
@media print {
  :root { color-scheme: light; --page: #ffffff; }
  .card:not(.workflows, .rules), .workflows li, .figure { break-inside: avoid; }
  button, .back, .finding .row a, .rules ul { display: none; }
  details::details-content { content-visibility: visible; }
  .listed { break-before: page; }
  :has(> .listed:is(:target, :has(:target))) > :is(.overview, .listed:not(:target, :has(:target))) { display: none; }
  .listed:is(:target, :has(:target)) { break-before: auto; }
}
`;
