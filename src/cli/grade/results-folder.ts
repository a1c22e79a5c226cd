import { appendFileSync, mkdirSync, mkdtempSync, renameSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import { UserError } from '../../common/user-error.ts';
import { Gradebook, type Filling } from '../../grade/gradebook/gradebook.ts';
import { readSheet } from '../../grade/gradebook/sheet.ts';
import type { Graded } from '../../grade/result.ts';
import type { ClassSummary } from '../../grade/tally.ts';
import { RESULTS } from '../../grade/uploads/results.ts';
import type { Student } from '../../grade/uploads/students.ts';
import { causeOf, readInput } from '../../project/files.ts';
import { feedbackText, gradescopeResults } from '../../report/class/feedback.ts';
import { GRADEBOOK_HEADER, gradebookLine } from '../../report/class/gradebook.ts';
import { VERDICTS } from '../../report/class/marks.ts';
import { classFrame, headingHtml } from '../../report/class/page.ts';
import { studentHtml } from '../../report/class/student.ts';
import { decisionsFile, type DecisionsFile } from './decisions-file.ts';
import { CHECKSUMS, checksumsOf, forEachChunk, replaceableResultsIn, resultsIn } from './earlier-results.ts';
import type { FeedbackZip } from './feedback-zip.ts';
import type { Output } from './output.ts';

interface Settings extends Filling {
  readonly strict: boolean;
  readonly passAt: number;
  /** The path of the platform's file. */
  readonly gradebook?: string;
}

/** What goes back to the platform. */
interface Upload {
  readonly gradebook: Gradebook;
  readonly zip: FeedbackZip;
}

/** Reads all that the instructor gave, so that a fault in it shows before anyone is graded. */
export async function resultsFolder(
  folder: string,
  students: readonly Student[],
  settings: Settings,
): Promise<ResultsFolder> {
  const { gradebook: path, strict, passAt } = settings;
  const decisions = await decisionsFile(join(folder, RESULTS.decisions), passAt);
  if (path === undefined) return new ResultsFolder(folder, students, strict, decisions);
  const gradebook = new Gradebook(readSheet(path, await readInput(path)), students, settings);
  const { FeedbackZip } = await import('./feedback-zip.ts');
  return new ResultsFolder(folder, students, strict, decisions, { gradebook, zip: new FeedbackZip() });
}

/** The files under `--out`. All are drafts until the class is graded, and then take the place of the earlier results. */
export class ResultsFolder implements Output {
  readonly #folder: string;
  #draftFolder: string | undefined;
  readonly #students: readonly Student[];
  readonly #decisions: DecisionsFile;
  readonly #upload: Upload | undefined;
  #toReview = 0;
  readonly #strict: boolean;
  readonly #taken = new Set<string>();

  constructor(
    folder: string,
    students: readonly Student[],
    strict: boolean,
    decisions: DecisionsFile,
    upload?: Upload,
  ) {
    this.#folder = folder;
    this.#students = students;
    this.#decisions = decisions;
    this.#upload = upload;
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

  /** The result with the instructor's decision, if there is one. */
  async decided(student: Student, graded: Graded): Promise<Graded> {
    return { ...graded, submission: await this.#decisions.decisions.settle(student, graded.submission) };
  }

  add(graded: Graded, place: number): void {
    const { submission } = graded;
    const feedback = `${RESULTS.feedback}/${this.#fileNameFor(submission.student)}.txt`;
    const text = feedbackText(graded);
    this.#append(feedback, text);
    const inZip = this.#upload?.gradebook.enter(this.#students[place]!, submission);
    if (inZip) this.#append(RESULTS.feedbackZip, this.#upload!.zip.add(inZip, text));
    this.#append(RESULTS.gradebook, gradebookLine(submission, feedback));
    this.#append(submission.verdict, studentHtml(graded, place, this.#students.length, feedback).markup);
    if (this.#students.length === 1)
      this.#append(RESULTS.gradescope, `${JSON.stringify(gradescopeResults(graded), null, 2)}\n`);
  }

  get account(): Pick<ClassSummary, 'gradebook' | 'outdatedDecisions'> {
    return {
      gradebook: this.#upload?.gradebook.account,
      outdatedDecisions: this.#decisions.decisions.outdated,
    };
  }

  finish(summary: ClassSummary): void {
    this.#toReview = summary.verdicts.review;
    if (this.#upload) {
      this.#append(RESULTS.upload, this.#upload.gradebook.csv);
      this.#append(RESULTS.feedbackZip, this.#upload.zip.end());
    }
    const { start, end } = classFrame(summary, this.#strict);
    this.#append(RESULTS.report, start);
    for (const verdict of VERDICTS.filter((verdict) => summary.verdicts[verdict] > 0)) {
      this.#append(RESULTS.report, headingHtml(verdict).markup);
      forEachChunk(join(this.#drafts, verdict), (chunk) => this.#append(RESULTS.report, chunk));
    }
    this.#append(RESULTS.report, end);
    this.#writing(() => this.#replaceEarlierResults());
  }

  get writtenText(): string {
    const files = [
      RESULTS.report,
      RESULTS.gradebook,
      ...(this.#students.length === 1 ? [RESULTS.gradescope] : []),
      ...(this.#upload ? [RESULTS.upload, RESULTS.feedbackZip] : []),
    ];
    const next = `\nTo settle a review, type pass or fail in ${join(this.#folder, RESULTS.decisions)}, and run this again.`;
    return `Wrote ${files.join(', ')} and ${RESULTS.feedback}/ in ${this.#folder}.${this.#toReview > 0 ? next : ''}`;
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
    const earlier = replaceableResultsIn(this.#folder);
    this.#decisions.save();
    for (const path of earlier) rmSync(join(this.#folder, path));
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
