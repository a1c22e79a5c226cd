// Finds each student's row. A grade in the wrong row is worse than none, so any doubt leaves a student without one.
import { groupBy } from '../../common/group-by.ts';
import type { Student } from '../uploads/students.ts';
import type { Form, Person } from './form.ts';

/** The row, or why there is none. */
export type Match = Person | string;

export function matchesOf(students: readonly Student[], { platform, people }: Form): Map<Student, Match> {
  const byId = groupBy(people, ({ id }) => id);
  const keyed = people.flatMap((person) =>
    [...new Set([person.name, ...person.aliases].flatMap(keysOf))].map((key) => ({ key, person })),
  );
  const byName = groupBy(keyed, ({ key }) => key);
  const hasId = (student: Student): boolean => student.platform === platform;
  const rowsOf = (student: Student): Person[] =>
    hasId(student)
      ? (byId.get(student.id!) ?? [])
      : [
          ...new Set(
            keysOf(student.name).flatMap((key) => byName.get(key)?.map(({ person }) => person) ?? []),
          ),
        ];

  const claimants = groupBy(students, (student) => rowsOf(student)[0]);
  const matchOf = (student: Student): Match => {
    const [person, ...others] = rowsOf(student);
    const by = hasId(student) ? `the id ${student.id}` : 'this name';
    if (!person) return `no row has ${by}`;
    if (others.length > 0) return `${others.length + 1} rows have ${by}`;
    const rival = claimants
      .get(person)!
      .find((other) => other !== student && (hasId(other) || !hasId(student)));
    return rival ? `"${rival.label}" fits the same row` : person;
  };
  return new Map(students.map((student) => [student, matchOf(student)]));
}

/** `Ruiz, Ána`, `ana_ruiz` and `AnaRuiz` have a key in common. So have `ana@example.edu` and `ana`. */
function keysOf(name: string): string[] {
  const folded = name
    .normalize('NFKD')
    .replace(/[\u0300-\u036F]/g, '')
    .toLowerCase()
    .replace(/@.*/s, '');
  const words = folded
    .split(',')
    .reverse()
    .join(' ')
    .match(/[\p{L}\p{M}\p{N}]+/gu);
  return words ? [words.join(''), words.toSorted().join(' ')] : [];
}
