// What Moodle's worksheet and Canvas's gradebook have in common.
import type { Submission } from '../result.ts';
import type { Platform } from '../uploads/names.ts';
import type { Student } from '../uploads/students.ts';

/** A student's row. */
export interface Person {
  readonly id: string;
  readonly name: string;
  /** Their e-mail address, login and the like, by which a file may be named. */
  readonly aliases: readonly string[];
  readonly row: string[];
}

export type Mark = Pick<Submission, 'verdict' | 'points'>;

export interface Form {
  readonly platform: Platform;
  /** All that is written back, with the rows of `people` among it. */
  readonly table: readonly string[][];
  readonly people: readonly Person[];
  /** Where the grades go. */
  readonly column: number;
  /** One that the platform's importer takes without being told. */
  readonly delimiter: string;
  /** The grades of a scale. Without them, a grade is a number. */
  readonly steps?: readonly string[];
  gradeFor(mark: Mark): string;
  /** The name under which the platform gives a file to this student, if it has one. */
  feedbackName(student: Student, person: Person): string | undefined;
}

/** Both platforms show two decimals. Moodle skips a grade that is over the maximum. */
export function scaled({ points: { earned, possible } }: Mark, maximum: number): string {
  return `${Math.min(maximum, Math.round((100 * maximum * earned) / possible) / 100)}`;
}

export function feedbackStem(name: string): string {
  return name.replace(/[\p{Cc}/\\:*?"<>|]/gu, ' ').replace(/^[.~\s]+/, '');
}
