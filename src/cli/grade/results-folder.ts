import { appendFileSync, mkdirSync, mkdtempSync, renameSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import { UserError } from '../../common/user-error.ts';
import type { Graded } from '../../grade/result.ts';
import type { ClassSummary } from '../../grade/tally.ts';
import { RESULTS } from '../../grade/uploads/results.ts';
import { causeOf } from '../../project/files.ts';
import { feedbackText, gradescopeResults } from '../../report/class/feedback.ts';
import { GRADEBOOK_HEADER, gradebookLine } from '../../report/class/gradebook.ts';
import { classFrame, headingHtml, studentHtml, VERDICTS } from '../../report/class/page.ts';
import { CHECKSUMS, checksumsOf, forEachChunk, replaceableResultsIn, resultsIn } from './earlier-results.ts';
import type { Output } from './output.ts';

/** The files under `--out`. All are drafts until the class is graded, and then take the place of the earlier results. */
export class ResultsFolder implements Output {
  readonly #folder: string;
  #draftFolder: string | undefined;
  readonly #classSize: number;
  readonly #strict: boolean;
  readonly #taken = new Set<string>();

  constructor(folder: string, classSize: number, strict: boolean) {
    this.#folder = folder;
    this.#classSize = classSize;
    this.#strict = strict;
    this.#writing(() => replaceableResultsIn(folder));
  }

  /** Makes the drafts. From here on, `removeDrafts` must be called however the work ends. */
  open(): void {
    this.#writing(() => {
      mkdirSync(this.#folder, { recursive: true });
      this.#draftFolder = mkdtempSync(join(this.#folder, '.drafts-'));
      mkdirSync(join(this.#drafts, RESULTS.feedback));
    });
    this.#append(RESULTS.gradebook, GRADEBOOK_HEADER);
  }

  add(graded: Graded, place: number): void {
    const { submission } = graded;
    const feedback = `${RESULTS.feedback}/${this.#fileNameFor(submission.student)}.txt`;
    this.#append(feedback, feedbackText(graded));
    this.#append(RESULTS.gradebook, gradebookLine(submission, feedback));
    this.#append(submission.verdict, studentHtml(graded, place, this.#classSize).markup);
    if (this.#classSize === 1)
      this.#append(RESULTS.gradescope, `${JSON.stringify(gradescopeResults(graded), null, 2)}\n`);
  }

  finish(summary: ClassSummary): void {
    const { start, end } = classFrame(summary, this.#strict);
    this.#append(RESULTS.report, start);
    for (const verdict of VERDICTS.filter((verdict) => summary.verdicts[verdict] > 0)) {
      this.#append(RESULTS.report, headingHtml(verdict).markup);
      forEachChunk(join(this.#drafts, verdict), (chunk) => this.#append(RESULTS.report, chunk));
    }
    this.#append(RESULTS.report, end);
    this.#writing(() => this.#replaceEarlierResults());
  }

  removeDrafts(): void {
    if (this.#draftFolder) rmSync(this.#draftFolder, { recursive: true, force: true });
  }

  get #drafts(): string {
    return this.#draftFolder!;
  }

  #append(draft: string, content: string | Buffer): void {
    this.#writing(() => appendFileSync(join(this.#drafts, draft), content));
  }

  /** Whatever needs room on the disk comes first. The instructor may have edited a file while the class was graded. */
  #replaceEarlierResults(): void {
    this.#append(CHECKSUMS, checksumsOf(this.#drafts));
    mkdirSync(join(this.#folder, RESULTS.feedback), { recursive: true });
    for (const path of replaceableResultsIn(this.#folder)) rmSync(join(this.#folder, path));
    for (const path of [CHECKSUMS, ...resultsIn(this.#drafts)])
      renameSync(join(this.#drafts, path), join(this.#folder, path));
  }

  #writing<T>(write: () => T): T {
    try {
      return write();
    } catch (error) {
      if (error instanceof UserError) throw error;
      throw new UserError(`cannot write to ${this.#folder}: ${causeOf(error)}`);
    }
  }

  /** A name that is safe on every system, and that differs from the others in more than its case. */
  #fileNameFor(student: string): string {
    const plain = student.replace(/[^\p{L}\p{M}\p{N} ()-]+/gu, '_').replace(/^[ _-]+/, '');
    const short = /^.{0,50}/u.exec(plain)![0].trim() || 'student';
    const base = /^(?:con|prn|aux|nul|com\d|lpt\d)$/i.test(short) ? `${short}_` : short;
    let name = base;
    for (let copy = 2; this.#taken.has(name.toUpperCase()); copy++) name = `${base} ${copy}`;
    this.#taken.add(name.toUpperCase());
    return name;
  }
}
