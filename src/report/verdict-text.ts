// The words of a verdict, for every format.
import { allFound, amountOf, ANSWERS, type Answer, type Tally, type Verdict } from '../lint/verdict.ts';
import type { Severity } from '../lint/rule.ts';
import { count, plain, printable, type Paint, type Style } from './terminal.ts';

export const ANSWER_WORDS: Record<Answer, string> = {
  'do-not-import': 'Do not import',
  'read-first': 'Read first',
  'no-problem-found': 'No problem found',
};

const COLOURS: Record<Answer, Style> = {
  'do-not-import': 'red',
  'read-first': 'yellow',
  'no-problem-found': 'green',
};

/** Such as "2 errors (model-loop ×2), 1 part not checked". Empty where no problem was found. */
export function reasonText(verdict: Verdict): string {
  const { length } = verdict.unchecked;
  const isEmpty = verdict.unchecked[0]?.kind === 'no-nodes';
  const reasons = [
    foundText(allFound(verdict)),
    isEmpty ? 'nothing to check' : length > 0 && `${count(length, 'part')} not checked`,
  ];
  return reasons.filter(Boolean).join(', ');
}

function foundText(found: readonly Tally[]): string {
  const of = (severity: Severity): string | false => {
    const byRule = new Map<string, number>();
    for (const one of found)
      if (one.severity === severity) byRule.set(one.rule, (byRule.get(one.rule) ?? 0) + one.count);
    const kinds = [...byRule].map(([rule, amount]) => (amount > 1 ? `${rule} ×${amount}` : rule));
    return kinds.length > 0 && `${count(amountOf(found, severity), severity)} (${kinds.join(', ')})`;
  };
  return [of('error'), of('warning')].filter(Boolean).join(', ');
}

/** The rest of a verdict, a sentence on each line. They hold the export's own text, not yet escaped. */
export function detailLines(verdict: Verdict): string[] {
  return [
    ...verdict.called.map(
      ({ workflow, found }) => `Of those, in "${workflow}", which it runs: ${foundText(found)}.`,
    ),
    ...verdict.unchecked.map(({ message }) => `Not checked: ${message}.`),
  ];
}

export function settingsText({ preset, config, baseline }: Verdict): string {
  const named = (kind: string, path: string | null): string => `The ${kind}${path ? ` ${path}` : ''}`;
  const lowered = config?.lowered ? `, and lowered the severity of ${config.lowered}` : '';
  const sentences = [
    `Preset: ${preset}.`,
    config && `${named('config', config.path)} hid ${count(config.hidden, 'finding')}${lowered}.`,
    baseline && `${named('baseline', baseline.path)} hid ${count(baseline.hidden, 'finding')}.`,
  ];
  return sentences.filter(Boolean).join(' ');
}

/** `subject` says which workflow it is, where the report has not. */
export function verdictLines(verdict: Verdict, subject?: string, paint: Paint = plain): string[] {
  const answer = paint('bold', paint(COLOURS[verdict.answer], ANSWER_WORDS[verdict.answer]));
  const reason = reasonText(verdict);
  const rest = `${subject ? ` ${subject}` : ''}${reason && `: ${reason}`}. ${settingsText(verdict)}`;
  return [answer + printable(rest), ...detailLines(verdict).map(printable)];
}

export function verdictText(verdict: Verdict, subject?: string, paint: Paint = plain): string {
  return `${verdictLines(verdict, subject, paint).join('\n  ')}\n`;
}

/** Such as `(all.json, "Triage")`. */
export function subjectText(path: string, verdicts: readonly Verdict[], at: number): string {
  const { workflow } = verdicts[at]!;
  return verdicts.length > 1
    ? `(${path}, ${workflow ? `"${workflow}"` : `workflow ${at + 1}`})`
    : `(${path})`;
}

/** Such as "Do not import: 2. Read first: 5." */
export function answersText(amounts: Readonly<Record<Answer, number>>): string {
  const given = ANSWERS.filter((answer) => amounts[answer] > 0);
  return given.map((answer) => `${ANSWER_WORDS[answer]}: ${amounts[answer]}.`).join(' ');
}
