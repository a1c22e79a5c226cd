// From a scenario file to the runs that it asks for.
import type { JsonPath } from '../common/json.ts';
import type { Workflow } from '../export/workflow.ts';
import { filledIn, type Example, type Label } from './examples.ts';
import { misspeltNames } from './names.ts';
import type { Scenario, ScenarioFile, Setup } from './schema.ts';
import { refusal, type Mistake, type Source } from './source.ts';

/** One run to make: a scenario with the file's defaults, and with one example filled in if it has any. */
export interface Case {
  readonly scenario: Scenario;
  /** Of the scenario in its file. */
  readonly path: JsonPath;
  /** For an example, its labels. */
  readonly labels?: readonly Label[];
}

/** Throws every mistake that can be known before a run. `examplesIn` reads the CSV file of that name. */
export function casesOf(
  source: Source<ScenarioFile>,
  workflows: readonly Workflow[],
  examplesIn: (file: string) => readonly Example[],
): Case[] {
  const { defaults = {}, scenarios } = source.value;
  const mistakes: Mistake[] = misspeltNames(source.value, workflows);
  const names = new Set<string>();
  const cases = scenarios.flatMap((written, at): Case[] => {
    const path = ['scenarios', at];
    const scenario = withDefaults(written, defaults);
    const { name, examples } = scenario;
    if (names.has(name))
      mistakes.push({ path: [...path, 'name'], message: `an earlier scenario is called "${name}" too` });
    names.add(name);
    if (examples === undefined) return [{ scenario, path }];
    const rows =
      typeof examples === 'string'
        ? examplesIn(examples)
        : examples.map((cells, row) => ({ place: `example ${row + 1}`, cells }));
    return rows.map((row) => {
      const filled = filledIn(scenario, row);
      for (const mistake of filled.mistakes) mistakes.push({ ...mistake, path: [...path, ...mistake.path] });
      return { scenario: filled.scenario, labels: filled.labels, path };
    });
  });
  if (mistakes.length > 0) throw refusal(source, mistakes);
  return cases;
}

const BY_NAME = ['answers', 'tables', 'env', 'vars', 'limits'] as const;

export function withDefaults(scenario: Scenario, defaults: Setup): Scenario {
  const joined = BY_NAME.filter((key) => defaults[key]).map((key) => [
    key,
    { ...defaults[key], ...scenario[key] },
  ]);
  return { ...defaults, ...scenario, ...(Object.fromEntries(joined) as Setup) };
}
