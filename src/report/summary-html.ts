import type { Ceiling } from '../analysis/summary.ts';
import type { Export } from '../export/read.ts';
import type { FileResult } from '../lint/finding.ts';
import { brand, htmlDocument } from './html/document.ts';
import { reviewHtml, reviewsOf } from './html/review.ts';

/** The report of `show`, on a file with one workflow. */
export function showHtml(file: FileResult, read: Export, ceiling?: Ceiling): string {
  const review = reviewsOf('f0', file, read, ceiling)[0]!;
  return htmlDocument({ title: review.entry.name, body: [brand('show'), reviewHtml(review, false)] });
}
