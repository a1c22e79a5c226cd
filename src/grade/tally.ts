import type { GradebookAccount } from './gradebook/gradebook.ts';
import { gravestFirst, type Exercise, type Graded, type Reason, type Verdict } from './result.ts';
import { IdRegister, type SharedIds } from './shared-ids.ts';
import type { Stray } from './uploads/students.ts';

/** A mistake, with the students who made it. A student is given by their place in the class. */
export interface Topic extends Pick<Reason, 'topic' | 'level' | 'title' | 'revisit'> {
  readonly students: number[];
}

export interface ClassSummary {
  readonly exercise: Exercise;
  readonly verdicts: Readonly<Record<Verdict, number>>;
  /** Commonest first. */
  readonly topics: readonly Topic[];
  readonly names: readonly string[];
  readonly sharedIds: readonly SharedIds[];
  readonly otherFiles: readonly Stray[];
  readonly gradebook?: GradebookAccount;
  /** The students whose work has changed since the instructor decided on it. */
  readonly outdatedDecisions?: readonly string[];
}

/** The little that is kept of each result until the whole class is graded. */
export class Tally {
  readonly #verdicts = { pass: 0, review: 0, fail: 0 };
  readonly #topics = new Map<string, Topic>();
  #exercise: Exercise = { title: '', passed: '' };
  readonly #names: string[] = [];
  readonly #ids = new IdRegister();

  add({ exercise, submission: { student, verdict, reasons }, nodeIds }: Graded): void {
    const place = this.#names.push(student) - 1;
    this.#verdicts[verdict]++;
    this.#ids.add(student, nodeIds);
    this.#exercise = exercise;
    for (const { topic, level, title, revisit } of reasons) {
      const key = `${level} ${topic}`;
      const known = this.#topics.get(key) ?? { topic, level, title, revisit, students: [] };
      if (known.students.at(-1) !== place) known.students.push(place);
      this.#topics.set(key, known);
    }
  }

  summary(otherFiles: readonly Stray[]): ClassSummary {
    const topics = [...this.#topics.values()];
    return {
      exercise: this.#exercise,
      verdicts: this.#verdicts,
      topics: topics.sort((a, b) => b.students.length - a.students.length || gravestFirst(a, b)),
      names: this.#names,
      sharedIds: this.#ids.groups(),
      otherFiles,
    };
  }
}
