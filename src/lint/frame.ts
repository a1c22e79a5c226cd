import { maskOpaque, type Mask } from '../analysis/secrets/mask.ts';
import type { Span } from '../export/location.ts';
import type { Frame } from './finding.ts';

const BEFORE = 48;
const WIDTH = 120;

/** Masking looks this far past each cut, so that a secret which the cut divides is still recognised. */
const MARGIN = 20;

/** Cuts a frame out of the line on which a span starts. An export can be one line of a megabyte. */
export function frameOf(text: string, span: Span, column: number, mask: Mask): Frame {
  const lineStart = span.start - column + 1;
  const from = Math.max(lineStart, span.start - BEFORE);
  const lineEnd = text.slice(from, from + WIDTH + 1).search(/[\r\n]|$/) + from;
  const to = Math.min(lineEnd, from + WIDTH);

  const margin = Math.min(from, MARGIN);
  const shown = maskOpaque(mask(text.slice(from - margin, to + MARGIN))).slice(margin, margin + to - from);
  const lead = from > lineStart ? '…' : '';
  const start = lead.length + span.start - from;
  return {
    text: `${lead}${shown}${to < lineEnd ? '…' : ''}`,
    start,
    end: Math.max(start + 1, lead.length + Math.min(span.end, to) - from),
  };
}
