// From a rubric's text to a rubric, with every mistake that can be known before a run.
import { isObject, type JsonObject, type JsonPath } from '../../common/json.ts';
import { RULES } from '../../lint/rules/index.generated.ts';
import { columnsIn, type Example } from '../../scenario/examples.ts';
import { nodesIn } from '../../scenario/names.ts';
import { withDefaults } from '../../scenario/plan.ts';
import { choices, readSource, refusal, type Mistake } from '../../scenario/source.ts';
import { KINDS } from '../roles.ts';
import { rowPatternsIn } from '../tables.ts';
import type { Case, Check, Criterion, Rubric } from './rubric.ts';
import { rubricSchema, type RubricFile, type Wanted } from './schema.ts';

type Written = Partial<Criterion> & { needs?: string[]; expect?: Wanted; never?: Wanted; unless?: Wanted };

/** `examplesIn` reads the CSV file of that name. `answers` are the model answer's paths, as they are written. */
export async function readRubric(
  name: string,
  text: string,
  examplesIn: (file: string, wanted: readonly string[]) => Promise<readonly Example[]>,
): Promise<{ rubric: Rubric; answers: string[] }> {
  const source = readSource(name, text, rubricSchema);
  const { title, passed = 'every check holds', passAt = 1, answer, ...file } = source.value;
  const { nodes, labels, record, variants, standIns, rules = [], defaults = {} } = file;
  const mistakes = badRegexes(source.value);
  const criteria = new Map<string, Criterion>();
  const roles = [...Object.keys(nodes ?? {}), ...Object.keys(KINDS)];
  const known = (kind: string, names: string[], given: string | undefined, path: JsonPath): void => {
    if (given !== undefined && !names.includes(given))
      mistakes.push({ path, message: `there is no ${kind} "${given}"${choices(given, names)}` });
  };

  const add = (written: Written, id: string, usualTitle: string, path: JsonPath): Check => {
    const { title = usualTitle, level = 'fail', points, feedback, revisit, rule } = written;
    const { needs = [], expect = {}, never, unless } = written;
    if (!rule && !written.expect && !never)
      mistakes.push({ path, message: 'this check cannot fail: give it `expect` or `never`' });
    needs.forEach((need, at) => known('earlier check', [...criteria.keys()], need, [...path, 'needs', at]));
    for (const [key, wanted = {}] of Object.entries({ expect, never, unless })) {
      const listed = (['has', 'lacks'] as const).flatMap((list) =>
        (wanted[list] ?? []).map((role, at) => [role, list, at] as const),
      );
      for (const [role, ...keys] of [...nodesIn(wanted), ...listed])
        known('entry of `nodes`, or kind of node,', roles, role, [...path, key, ...keys]);
    }
    if (points && (level !== 'fail' || criteria.has(id))) {
      const cause = level === 'fail' ? `an earlier check has the id "${id}"` : `its level is ${level}`;
      mistakes.push({ path: [...path, 'points'], message: `this check can have no points, since ${cause}` });
    }
    if (!criteria.has(id)) criteria.set(id, { id, title, level, points, feedback, revisit, rule });
    return { id, needs, expect, never, unless };
  };

  const ruleIds = RULES.map(({ id }) => id);
  rules.forEach((written, at) => {
    const { rule, id = rule } = written;
    known('rule', ruleIds, rule, ['rules', at, 'rule']);
    add(written, id, `The rule ${rule} finds something`, ['rules', at]);
  });

  const files = new Map<unknown, JsonObject[]>();
  for (const { examples } of file.scenarios)
    if (typeof examples === 'string')
      files.set(
        examples,
        (
          await examplesIn(examples, columnsIn(file.scenarios.filter((one) => one.examples === examples)))
        ).map(({ cells }) => cells),
      );
  const cases = file.scenarios.flatMap((scenario, at): Case[] => {
    const path = ['scenarios', at];
    const { name, examples, checks: more, record, trace, needs = [], ...rest } = scenario;
    const { id = name, title, points, level, feedback, revisit, expect, never, unless, ...written } = rest;
    const { name: _, ...setup } = withDefaults({ name, ...written }, defaults);
    known('entry of `nodes`, or kind of node,', roles, setup.start, [...path, 'start']);
    for (const role of Object.keys(setup.answers ?? {}))
      known('entry of `nodes`, or kind of node,', [...roles, '*'], role, [...path, 'answers', role]);
    // As in a test, a scenario's own expectation includes that the run ends well.
    const ending: Wanted = { status: expect?.error ? 'error' : 'success', ...expect };
    const own = { title, points, level, feedback, revisit, needs, never, unless, expect: ending };
    const checks = [
      ...(expect || never || points || !more ? [add(own, id, `Wrong result with ${name}`, path)] : []),
      ...(more ?? []).map((check, n) =>
        add({ ...check, needs: [...needs, ...(check.needs ?? [])] }, check.id, check.id, [
          ...path,
          'checks',
          n,
        ]),
      ),
    ];
    const rows = typeof examples === 'string' ? files.get(examples) : examples;
    return (rows ?? [{}]).map((cells) => ({ name, setup, cells, record, trace, checks }));
  });
  if (mistakes.length > 0) throw refusal(source, mistakes);

  const parts = { nodes, labels, record, variants, standIns, columns: tableColumnsIn(cases) };
  return {
    answers: [answer].flat(),
    rubric: { title, passed, passAt, criteria: [...criteria.values()], cases, ...parts },
  };
}

function tableColumnsIn(cases: readonly Case[]): Rubric['columns'] {
  const columns = new Map<string, Set<string>>();
  const add = (table: string, rows: readonly object[]): unknown =>
    columns.set(table, new Set([...(columns.get(table) ?? []), ...rows.flatMap((row) => Object.keys(row))]));
  for (const { setup, checks } of cases) {
    for (const [table, { columns = {}, rows = [] }] of Object.entries(setup.tables ?? {}))
      add(table, [columns, ...rows]);
    for (const wanted of checks.flatMap(({ expect, never = {}, unless = {} }) => [expect, never, unless]))
      for (const table of Object.keys(wanted.rows ?? {})) add(table, rowPatternsIn(wanted, table));
  }
  return Object.fromEntries([...columns].map(([table, names]) => [table, [...names]]));
}

function badRegexes({ nodes = {}, record = {} }: RubricFile): Mistake[] {
  return Object.entries({ nodes, record }).flatMap(([part, entries]) =>
    Object.entries(entries).flatMap(([name, entry]: [string, unknown]) =>
      ['mentions', 'looksLike', 'named'].flatMap((key) => {
        try {
          if (isObject(entry)) RegExp(entry[key] as string);
          return [];
        } catch (error) {
          return { path: [part, name, key], message: (error as Error).message };
        }
      }),
    ),
  );
}
