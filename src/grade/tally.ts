import { gravestFirst, type TopicId, type Verdict } from './remarks.ts';
import { IdRegister, type SharedIds } from './shared-ids.ts';
import type { Graded } from './submission.ts';
import type { Stray } from './uploads/students.ts';

export interface ClassSummary {
  readonly verdicts: Readonly<Record<Verdict, number>>;
  /** Commonest first. A student is given by their place in the class. */
  readonly topics: readonly { readonly topic: TopicId; readonly students: readonly number[] }[];
  readonly names: readonly string[];
  readonly sharedIds: readonly SharedIds[];
  readonly otherFiles: readonly Stray[];
}

/** The little that is kept of each result until the whole class is graded. */
export class Tally {
  readonly #verdicts = { pass: 0, review: 0, fail: 0 };
  readonly #topics = new Map<TopicId, number[]>();
  readonly #names: string[] = [];
  readonly #ids = new IdRegister();

  add({ submission: { student, verdict, reasons }, nodeIds }: Graded): void {
    const place = this.#names.push(student) - 1;
    this.#verdicts[verdict]++;
    this.#ids.add(student, nodeIds);
    for (const topic of new Set(reasons.map(({ topic }) => topic))) {
      if (!this.#topics.get(topic)?.push(place)) this.#topics.set(topic, [place]);
    }
  }

  summary(otherFiles: readonly Stray[]): ClassSummary {
    const topics = [...this.#topics].map(([topic, students]) => ({ topic, students }));
    return {
      verdicts: this.#verdicts,
      topics: topics.sort((a, b) => b.students.length - a.students.length || gravestFirst(a, b)),
      names: this.#names,
      sharedIds: this.#ids.groups(),
      otherFiles,
    };
  }
}
