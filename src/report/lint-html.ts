import type { Reporter } from './findings-reporter.ts';
import { totalsText } from './findings-text.ts';
import { documentAround, masthead } from './html/document.ts';
import { overviewHtml, type Entry } from './html/overview.ts';
import { reviewHtml, reviewsOf, type Review } from './html/review.ts';
import { html } from './markup/html.ts';
import { sentence } from './sentence.ts';

/** Workflows are written as they are checked, and the totals last. `order` shows those first. */
const STYLES = /* CSS */ `
main { display: flex; flex-direction: column; }
.masthead { order: -2; }
.overview { order: -1; }
`;

const TITLE = 'Findings';

export function htmlReporter(): Reporter {
  const page = documentAround({ title: TITLE, styles: STYLES });
  const entries: Entry[] = [];
  // The first one waits until it is known whether there are others.
  const waiting: Review[] = [];
  const written = (): string =>
    html`${waiting.splice(0).map((one) => reviewHtml(one, entries.length > 1))}`.markup;
  return {
    start: page.start,
    file(file, read) {
      for (const review of reviewsOf(`f${entries.length}`, file, read)) {
        entries.push(review.entry);
        waiting.push(review);
      }
      return entries.length > 1 ? written() : '';
    },
    end({ totals, notices }) {
      const lead = [totalsText(totals), notices.map((notice) => html`<br />${sentence(notice)}`)];
      const top = html`${masthead('lint', TITLE, lead)}${entries.length > 1 && overviewHtml(entries)}`;
      return written() + top.markup + page.end;
    },
  };
}
