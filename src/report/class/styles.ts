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

.student { margin-bottom: 6px; }
.student > summary {
  display: grid; grid-template-columns: 10px 76px minmax(0, 1fr) minmax(0, 3fr);
  align-items: center; gap: 2px 10px; padding: 8px 18px;
}
.student > summary::before { content: '▸'; color: var(--muted); }
.student[open] > summary::before { content: '▾'; }
.student > div { margin: 10px 0 28px 18px; scroll-margin-top: 64px; }
.student .facts { font-size: 14px; }
.point .badge { font-size: 15px; white-space: normal; }
.point .badge b { flex: none; font-size: 13px; }
.point .row { justify-content: space-between; margin-bottom: 4px; }

@media (max-width: 760px) {
  .topic > summary { grid-template-columns: 76px minmax(0, 1fr); }
  .topic > summary > :nth-child(n + 3) { grid-column: 2; }
  .topic > p { padding-left: 0; }
  .student > summary { grid-template-columns: 10px 76px minmax(0, 1fr); }
  .student > summary > .muted { grid-column: 3; }
  .student > div { margin-left: 0; }
}
`;
