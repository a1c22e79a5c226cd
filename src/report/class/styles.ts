export const STYLES = /* CSS */ `
.totals { display: grid; grid-template-columns: repeat(3, minmax(0, 200px)); gap: 10px; }
.totals a { display: grid; color: inherit; text-decoration: none; }
.totals strong { font-size: 28px; line-height: 1.3; }

.topics { padding-block: 4px; }
.topic + .topic { border-top: 1px solid var(--line); }
.topic > summary {
  display: grid; grid-template-columns: 76px minmax(0, 3fr) minmax(40px, 2fr) 116px minmax(0, 4fr);
  align-items: center; gap: 2px 14px; padding: 8px 0;
}
.who { color: var(--blue); white-space: nowrap; }
.who::before { content: '▸ '; }
.topic[open] .who::before { content: '▾ '; }
.topic > p { padding: 0 0 12px 90px; gap: 2px 16px; font-size: 14px; }
.bar i { display: block; height: 10px; min-width: 3px; border-radius: 3px; background: var(--tone); print-color-adjust: exact; }
.sharing details > p { padding-left: 16px; }

.follow-ups ul { columns: 320px; margin-top: 2px; padding-left: 16px; list-style: none; font-size: 14px; }
.card.stack { padding: 14px 18px; }

.search { position: sticky; top: 0; z-index: 1; margin: -10px 0 6px; padding: 10px 0; background: var(--page); }
.search input {
  flex: 0 1 620px; min-width: 0; padding: 7px 12px; border: 1px solid var(--muted); border-radius: 8px;
  background: var(--card); color: inherit; font: inherit;
}
html { scroll-padding-top: 60px; }
@media screen { .missed, .searching .of-class { display: none; } }

.student { position: relative; margin-bottom: 6px; }
.student > details > summary {
  display: grid; grid-template-columns: 10px 76px minmax(0, 1fr) minmax(0, 3fr);
  align-items: start; gap: 2px 10px; padding: 8px 104px 8px 18px;
}
.student > details > summary::before { content: '▸'; color: var(--muted); }
.student > details[open] > summary::before { content: '▾'; }
.student > details > div { margin: 10px 0 28px 18px; scroll-margin-top: 64px; }
.student .facts { font-size: 14px; }
.feedback { position: absolute; top: 10px; right: 18px; font-size: 14px; }
.student summary .badge { margin-top: 1px; }
.gist { display: flex; flex-wrap: wrap; gap: 2px 16px; }
.gist .badge { align-items: start; color: var(--ink); font-size: 14px; font-weight: 400; white-space: normal; }
.gist .badge.info { color: var(--muted); }
.gist .badge b { flex: none; margin-top: 1px; font-size: 13px; }
.point { border-left: 4px solid var(--tone); }
.point .row { margin-bottom: 4px; }
.point .row .muted { margin-left: auto; }
.point > .muted { margin-top: 4px; font-size: 14px; }

@media screen and (max-width: 760px) {
  .topic > summary { grid-template-columns: 76px minmax(0, 1fr); }
  .topic > summary > :nth-child(n + 3) { grid-column: 2; }
  .topic > p { padding-left: 0; }
  .student > details > summary { grid-template-columns: 10px 76px minmax(0, 1fr); }
  .gist { grid-column: 2 / -1; margin-right: -86px; }
  .student > details > div { margin-left: 0; }
}
@media print {
  .search, .feedback, .gist { display: none; }
  .card:is(.topics, .sharing, .follow-ups, ul) { break-inside: auto; }
  .topic, .facts { break-inside: avoid; }
  h2, summary { break-after: avoid; }
  .student > details > summary { grid-template-columns: 10px 76px minmax(0, 1fr); }
  .student > details > div { display: block; }
  .student > details > div > * { margin-bottom: 10px; }
}
`;
