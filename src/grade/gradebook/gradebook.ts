// Fills in the gradebook that a platform gave, and keeps account of whom it could not serve.
import { UserError } from '../../common/user-error.ts';
import { MISREAD } from '../../project/encoding.ts';
import type { Submission } from '../result.ts';
import type { Student } from '../uploads/students.ts';
import { canvasForm } from './canvas.ts';
import type { Form, Person } from './form.ts';
import { matchesOf, type Match } from './match.ts';
import { moodleForm } from './moodle.ts';
import { csvOf, numberIn, type Sheet } from './sheet.ts';

export interface Filling {
  /** The heading of the grade's column. */
  readonly column?: string;
  /** Replaces the grades that are there. */
  readonly overwrite?: boolean;
}

export interface Change {
  readonly student: string;
  readonly old: string;
  readonly new: string;
}

export interface GradebookAccount {
  readonly platform: Form['platform'];
  /** The heading of the grade's column. */
  readonly column: string;
  /** How many rows now hold this run's grade. */
  filled: number;
  readonly toReview: string[];
  /** Rows without an upload. */
  readonly absent: string[];
  /** Uploads without a row. */
  readonly unmatched: { readonly student: string; readonly reason: string }[];
  /** Grades that were there, and stay though this run gave another. */
  readonly kept: Change[];
  readonly replaced: Change[];
  /** Those to whom the platform cannot give a file. */
  readonly withoutFeedback: string[];
}

export class Gradebook {
  readonly account: GradebookAccount;
  readonly #form: Form;
  readonly #matches: ReadonlyMap<Student, Match>;
  readonly #overwrite: boolean;
  readonly #bom: boolean;

  /** Whatever is wrong with the file is thrown here, before anyone is graded. */
  constructor(sheet: Sheet, students: readonly Student[], { column, overwrite = false }: Filling = {}) {
    const form = canvasForm(sheet, column) ?? moodleForm(sheet, column);
    if (!form)
      throw new UserError(
        `${sheet.path} is neither Moodle's grading worksheet, whose rows begin like "Participant 11", nor Canvas's gradebook, which has the columns "Student" and "ID"`,
      );
    this.#form = form;
    this.#matches = matchesOf(students, form);
    this.#overwrite = overwrite;
    this.#bom = sheet.encoding !== 'utf-8';

    const matched = [...this.#matches].filter(
      (pair): pair is [Student, Person] => typeof pair[1] !== 'string',
    );
    if (matched.length === 0)
      throw new UserError(
        `no upload fits a row of ${sheet.path}, so it may be that of another assignment: for "${students[0]!.label}", ${this.#matches.get(students[0]!) as string}`,
      );
    if (sheet.encoding === 'code page' && matched.some(([student, person]) => isMisread(person, student)))
      throw new UserError(`cannot use ${sheet.path}: ${MISREAD}`);
    const present = new Set(matched.map(([, person]) => person));
    this.account = {
      platform: form.platform,
      column: form.table[0]![form.column]!,
      filled: 0,
      toReview: [],
      absent: form.people.filter((person) => !present.has(person)).map(({ name }) => name),
      unmatched: [],
      kept: [],
      replaced: [],
      withoutFeedback: [],
    };
  }

  /** Gives the name for the student's feedback in the zip, if it has a place there. */
  enter(student: Student, submission: Submission): string | undefined {
    const match = this.#matches.get(student)!;
    if (typeof match === 'string') {
      this.account.unmatched.push({ student: submission.student, reason: match });
      return undefined;
    }
    if (submission.verdict === 'review') this.account.toReview.push(submission.student);
    else this.#fill(match, submission);
    const name = this.#form.feedbackName(student, match);
    if (!name) this.account.withoutFeedback.push(submission.student);
    return name;
  }

  /** A grade that is there may be the instructor's own. A zero is what a first failure or a missed deadline leaves. */
  #fill({ row }: Person, submission: Submission): void {
    const { column, steps } = this.#form;
    const change = {
      student: submission.student,
      old: row[column]!.trim(),
      new: this.#form.gradeFor(submission),
    };
    const valueOf = (grade: string): number | undefined => (steps ? steps.indexOf(grade) : numberIn(grade));
    const old = valueOf(change.old);
    if (change.old === '') row[column] = change.new;
    else if (old !== valueOf(change.new)) {
      // What is no number, such as Canvas's EX for "excused", always stays.
      const stays = old === undefined || (old !== 0 && !this.#overwrite);
      this.account[stays ? 'kept' : 'replaced'].push(change);
      if (stays) return;
      row[column] = change.new;
    }
    this.account.filled++;
  }

  /** In UTF-8, which is all that Canvas reads, and what Moodle expects. */
  get csv(): string {
    return csvOf(this.#form.table, { delimiter: this.#form.delimiter, bom: this.#bom });
  }
}

/** In another code page than the one assumed, a name has letters that the name on the upload lacks. */
function isMisread(person: Person, student: Student): boolean {
  const foreign = (name: string): string[] => name.toLowerCase().match(/[^\p{ASCII}\s’]/gu) ?? [];
  const own = foreign(student.name);
  return own.length > 0 && foreign(person.name).some((letter) => !own.includes(letter));
}
