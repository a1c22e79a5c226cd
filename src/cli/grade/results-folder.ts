import {
  appendFileSync,
  closeSync,
  existsSync,
  mkdirSync,
  mkdtempSync,
  openSync,
  readSync,
  renameSync,
  rmSync,
} from 'node:fs';
import { join } from 'node:path';
import { UserError } from '../../common/user-error.ts';
import type { Graded } from '../../grade/submission.ts';
import type { ClassSummary } from '../../grade/tally.ts';
import { RESULTS } from '../../grade/uploads/results.ts';
import { causeOf, writeWhole } from '../../project/files.ts';
import { feedbackText, gradescopeResults } from '../../report/class/feedback.ts';
import { GRADEBOOK_HEADER, gradebookLine } from '../../report/class/gradebook.ts';
import { classFrame, headingHtml, studentHtml, VERDICTS } from '../../report/class/page.ts';
import type { Output } from './output.ts';

/** The files under `--out`. The two that grow with the class are drafts until it is all graded. */
export class ResultsFolder implements Output {
  readonly #folder: string;
  readonly #drafts: string;
  readonly #classSize: number;
  readonly #strict: boolean;
  readonly #taken = new Set<string>();

  constructor(folder: string, classSize: number, strict: boolean) {
    refuseToReplaceOthers(folder);
    this.#folder = folder;
    this.#classSize = classSize;
    this.#strict = strict;
    this.#drafts = this.#writing(() => {
      mkdirSync(folder, { recursive: true });
      return mkdtempSync(join(folder, '.drafts-'));
    });
    this.#append(RESULTS.gradebook, GRADEBOOK_HEADER);
  }

  add(graded: Graded, place: number): void {
    const { submission } = graded;
    const feedback = `${RESULTS.feedback}/${this.#fileNameFor(submission.student)}.txt`;
    writeWhole(join(this.#folder, feedback), feedbackText(graded));
    this.#append(RESULTS.gradebook, gradebookLine(submission, feedback));
    this.#append(submission.verdict, studentHtml(graded, place, this.#classSize).markup);
    if (this.#classSize === 1)
      writeWhole(
        join(this.#folder, RESULTS.gradescope),
        `${JSON.stringify(gradescopeResults(graded), null, 2)}\n`,
      );
  }

  finish(summary: ClassSummary): void {
    const { start, end } = classFrame(summary, this.#strict);
    this.#append(RESULTS.report, start);
    for (const verdict of VERDICTS.filter((verdict) => summary.verdicts[verdict] > 0)) {
      this.#append(RESULTS.report, headingHtml(verdict).markup);
      this.#appendDraft(RESULTS.report, verdict);
    }
    this.#append(RESULTS.report, end);
    for (const name of [RESULTS.gradebook, RESULTS.report])
      this.#writing(() => renameSync(join(this.#drafts, name), join(this.#folder, name)));
  }

  removeDrafts(): void {
    rmSync(this.#drafts, { recursive: true, force: true });
  }

  #append(draft: string, content: string | Buffer): void {
    this.#writing(() => appendFileSync(join(this.#drafts, draft), content));
  }

  /** Through one buffer, since a stream's chunks would pile up to the size of the page before they are freed. */
  #appendDraft(draft: string, part: string): void {
    const chunk = Buffer.allocUnsafe(2 ** 20);
    const descriptor = openSync(join(this.#drafts, part), 'r');
    try {
      for (let length = readSync(descriptor, chunk); length > 0; length = readSync(descriptor, chunk))
        this.#append(draft, chunk.subarray(0, length));
    } finally {
      closeSync(descriptor);
    }
  }

  #writing<T>(write: () => T): T {
    try {
      return write();
    } catch (error) {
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

/** An instructor's own gradebook has the name of ours, but no feedback beside it. */
function refuseToReplaceOthers(folder: string): void {
  if (existsSync(join(folder, RESULTS.feedback))) return;
  const taken = [RESULTS.gradebook, RESULTS.report].map((name) => join(folder, name)).find(existsSync);
  if (taken) throw new UserError(`the results would replace ${taken}: give --out a folder of its own`);
}
