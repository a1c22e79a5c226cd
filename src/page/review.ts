import { readExport, type Export } from '../export/read.ts';
import { withoutConfig } from '../lint/advice.ts';
import type { FileResult } from '../lint/finding.ts';
import { linksAmong } from '../lint/given.ts';
import { lintExport } from '../lint/lint.ts';
import type { Preset } from '../lint/rule.ts';
import { addToTotals, emptyTotals } from '../report/findings-reporter.ts';
import { overviewHtml } from '../report/html/overview.ts';
import { reviewHtml, reviewsOf } from '../report/html/review.ts';
import { html, type Html } from '../report/markup/html.ts';
import { count } from '../report/terminal.ts';
import { answersText } from '../report/verdict-text.ts';
import type { Source } from './input.ts';

export interface Results {
  readonly content: Html;
  /** A screen reader says this whenever it changes, so it names the preset. */
  readonly status: string;
  /** Why there is no workflow among the sources. */
  readonly fault: string | undefined;
}

const UNOPENED: Export = {
  text: '',
  documents: [],
  fault: {
    kind: 'unreadable',
    cause: 'the browser cannot open it: if it is a folder, drop the files that are in it',
  },
};

export function resultsOf(sources: readonly Source[], preset: Preset): Results {
  const links = linksAmong(() =>
    sources.map(({ content }) => ({ content: () => content, options: () => ({ preset }) })),
  );
  const totals = emptyTotals();
  const reviews = sources.flatMap(({ name, content }, index) => {
    const read = content === undefined ? UNOPENED : readExport(content);
    const result = lintExport(read, { preset, ...links });
    const findings = result.findings.map((finding) => ({ ...finding, fix: withoutConfig(finding.fix) }));
    const file: FileResult = { ...result, path: name, findings };
    addToTotals(totals, file);
    return reviewsOf(`f${index}`, file, read);
  });
  const entries = reviews.map(({ entry }) => entry);
  const areSeveral = reviews.length > 1;
  const { workflows, unreadable, verdicts } = totals;
  const sentences = [
    workflows > 0 &&
      `Checked ${count(workflows, 'workflow')} by the ${preset} rules. ${answersText(verdicts)}`,
    unreadable > 0 && `${count(unreadable, 'file')} could not be read.`,
  ];
  return {
    content: html`${areSeveral && overviewHtml(entries)}${reviews.map((one) => reviewHtml(one, areSeveral))}`,
    status: sentences.filter(Boolean).join(' '),
    fault: workflows === 0 ? entries[0]?.fault : undefined,
  };
}
