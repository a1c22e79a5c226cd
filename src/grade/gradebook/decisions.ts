// What an instructor decided about the submissions that needed a person. A decision holds for the work that it was made on.
import { UserError } from '../../common/user-error.ts';
import type { Submission } from '../result.ts';
import { fingerprintOf } from '../uploads/fingerprint.ts';
import type { Student } from '../uploads/students.ts';
import { numberIn, plain, tableFrom, type Sheet } from './sheet.ts';

const HEADINGS = ['student', 'decision', 'comment', 'why', 'work'];

/** By heading. The instructor may add columns. */
type Line = Map<string, string>;

export class Decisions {
  readonly #headings: readonly string[];
  /** The lines in which the instructor has typed. */
  readonly #typed: readonly Line[];
  readonly #byWork: ReadonlyMap<string, Line>;
  readonly #open: Line[] = [];
  /** The work that had a line with nothing typed in it. */
  readonly #wasOpen: readonly string[];
  readonly #passAt: number;
  /** The students whose work has changed since it was decided on. */
  readonly outdated: string[] = [];

  /** `passAt` is the share of the points that passes. */
  constructor(sheet: Sheet | undefined, passAt: number) {
    const [headings = HEADINGS, ...rows] = sheet ? tableIn(sheet) : [];
    this.#headings = [...new Set([...headings, ...HEADINGS])];
    this.#passAt = passAt;
    const lines = rows.map((row): Line => new Map(row.map((cell, at) => [headings[at]!, cell])));
    this.#typed = lines.filter(isTypedIn);
    this.#wasOpen = lines.filter((line) => !isTypedIn(line)).map((line) => line.get('work')!);
    this.#byWork = new Map(this.#typed.map((line) => [line.get('work')!.trim(), line]));
    for (const line of this.#typed) {
      const [decision, work] = [line.get('decision')!, line.get('work')!.trim()];
      const place = `in ${sheet!.path}, the decision on "${line.get('student')}"`;
      if (decision.trim() && shareIn(decision) === undefined)
        throw new UserError(`${place} is "${decision}": type pass, fail, or a percentage such as 70%`);
      if (decision.trim() && !work)
        throw new UserError(`${place} has no "work": decide only in the rows that flowlatch wrote`);
      if (this.#byWork.get(work)!.get('decision') !== decision && work)
        throw new UserError(`${place} is in two rows that differ: remove one`);
    }
  }

  /** The submission as the instructor decided it. One that still needs a decision is given a line. */
  async settle(student: Student, submission: Submission): Promise<Submission> {
    if (submission.verdict !== 'review' && this.#typed.length === 0) return submission;
    const work = await fingerprintOf(student);
    const line = this.#byWork.get(work);
    const doubts = submission.reasons.filter(({ level }) => level === 'review');
    const why = [...new Set(doubts.map(({ title }) => title))].join('. ');
    if (!line && submission.verdict === 'review')
      this.#open.push(
        new Map(Object.entries({ student: asText(submission.student), why: asText(why), work })),
      );

    const share = shareIn(line?.get('decision') ?? '');
    if (share === undefined) {
      const isEarlier = (other: Line): boolean =>
        other.get('student') === asText(submission.student) && shareIn(other.get('decision')!) !== undefined;
      if (this.#typed.some(isEarlier)) this.outdated.push(submission.student);
      return submission;
    }
    const { possible } = submission.points;
    return {
      ...submission,
      verdict: share > 0 && share >= this.#passAt ? 'pass' : 'fail',
      points: { earned: Number((share * possible).toFixed(6)), possible },
      reasons: submission.reasons.filter((reason) => !doubts.includes(reason)),
      decision: { why, comment: line!.get('comment')?.trim() || undefined },
    };
  }

  get hasChanged(): boolean {
    return this.#open.map((line) => line.get('work')).join() !== this.#wasOpen.join();
  }

  /** The file's next contents, without rows if it is not needed. All that the instructor typed stays. */
  get table(): string[][] {
    const rows = [...this.#open, ...this.#typed].map((line) =>
      this.#headings.map((key) => line.get(key) ?? ''),
    );
    return rows.length > 0 ? [[...this.#headings], ...rows] : [];
  }
}

function isTypedIn(line: Line): boolean {
  return [...line].some(([key, cell]) => cell.trim() && !['student', 'why', 'work'].includes(key));
}

/** Keeps a spreadsheet from running a name as a formula. What the instructor typed is written as it is. */
function asText(cell: string): string {
  return cell
    .replace(/[\p{Cc};]/gu, ' ')
    .trim()
    .replace(/^[=+\-@＝＋－＠]/, "'$&");
}

function tableIn(sheet: Sheet): string[][] {
  const start = sheet.rows.findIndex((row) =>
    ['decision', 'work'].every((key) => row.map(plain).includes(key)),
  );
  if (start < 0)
    throw new UserError(
      `${sheet.path} lacks the column "decision" or "work": put it back, or move the file away`,
    );
  const [headings, ...rows] = tableFrom(sheet, start);
  const named = headings!.map((heading, at) => {
    if (HEADINGS.includes(plain(heading))) return plain(heading);
    return heading && headings!.indexOf(heading) === at ? heading : `${heading} ${at + 1}`.trim();
  });
  return [named, ...rows];
}

function shareIn(decision: string): number | undefined {
  const text = plain(decision);
  if (text === 'pass' || text === 'fail') return Number(text === 'pass');
  const percent = text.endsWith('%') ? numberIn(text.slice(0, -1)) : undefined;
  return percent !== undefined && percent >= 0 && percent <= 100 ? percent / 100 : undefined;
}
