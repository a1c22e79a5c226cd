import type { Level, Verdict } from '../../grade/result.ts';
import type { Tone } from '../markup/tone.ts';

/** In the order of the page: first what needs the instructor. */
export const GROUPS = {
  review: { tone: 'warning', title: 'To review' },
  fail: { tone: 'error', title: 'Failed' },
  pass: { tone: 'good', title: 'Passed' },
} as const satisfies Record<Verdict, { tone: Tone; title: string }>;

export const VERDICTS = Object.keys(GROUPS) as Verdict[];

export const LEVELS: Record<Level, { tone: Tone; label: string }> = {
  fail: { tone: 'error', label: 'Fails' },
  review: { tone: 'warning', label: 'Review' },
  note: { tone: 'info', label: 'Note' },
};
