// The scenario file beside a draft's own file.
import { existsSync } from 'node:fs';
import { basename, dirname, relative, sep } from 'node:path';
import { isSeq, parseDocument, type SchemaOptions } from 'yaml';
import { UserError } from '../common/user-error.ts';
import type { Workflow } from '../export/workflow.ts';
import { checkEncoding } from '../project/encoding.ts';
import { readBytes } from '../project/files.ts';
import { decode } from '../export/read.ts';
import { yamlText } from '../report/yaml.ts';
import { coverageOf } from '../scenario/coverage.ts';
import { casesOf } from '../scenario/plan.ts';
import { play, type Outcome, type Suite } from '../scenario/play.ts';
import { evaluationsOf, type TestReport } from '../scenario/report.ts';
import { fileSchema, type Scenario } from '../scenario/schema.ts';
import { readSource } from '../scenario/source.ts';
import { pathInside } from './folder.ts';

export interface ScenarioText {
  /** From the working folder. */
  readonly path: string;
  /** Undefined where there is no file yet. */
  readonly text?: string;
}

export async function scenariosBeside(exportPath: string): Promise<ScenarioText> {
  const path = relative('.', pathInside(exportPath.replace(/\.json$/i, '.scenarios.yaml')));
  if (!existsSync(path)) return { path };
  const bytes = await readBytes(path);
  checkEncoding(path, bytes);
  return { path, text: decode(bytes) };
}

/** Every value stays text, or `007` would be written back as `7`. */
const AS_WRITTEN = { schema: 'failsafe', customTags: ['null'], merge: true } satisfies SchemaOptions;

interface Addition {
  readonly scenario: Scenario;
  readonly overwrite: boolean;
  /** The files of the workflow, and of those that it calls. */
  readonly exportPath: string;
  readonly calledPaths: readonly string[];
}

/** The file's text with one more scenario. Its comments and its other scenarios stay. */
export function withScenario({ path, text }: ScenarioText, addition: Addition): string {
  const { scenario, overwrite, exportPath, calledPaths } = addition;
  const workflow = basename(exportPath);
  const called = calledPaths.map((one) => relative(dirname(path), one).replaceAll(sep, '/'));
  if (text === undefined)
    return yamlText({ workflow, workflows: called.length > 0 ? called : undefined, scenarios: [scenario] });

  const { value } = readSource(path, text, fileSchema);
  if (basename(value.workflow ?? workflow) !== workflow)
    throw new UserError(`${path} tests ${value.workflow}, and not this workflow`);
  const at = value.scenarios.findIndex(({ name }) => name === scenario.name);
  if (at >= 0 && !overwrite)
    throw new UserError(`${path} has a scenario "${scenario.name}": choose another name, or set overwrite`);
  const document = parseDocument(text, AS_WRITTEN);
  const list = document.get('scenarios');
  if (!isSeq(list)) throw new UserError(`${path} has its scenarios under an alias, so none can be added`);
  list.set(at < 0 ? list.items.length : at, parseDocument(yamlText(scenario), AS_WRITTEN).contents);
  const { workflows = [] } = value;
  const added = called.filter((one) => !workflows.some((listed) => basename(listed) === basename(one)));
  if (added.length > 0) document.set('workflows', [...workflows, ...added]);
  return document.toString({ lineWidth: 0 });
}

/** Plays a file's scenarios, or the one of this name, on the first workflow, which can call the others. */
export async function playScenarios(
  { path, text }: Required<ScenarioText>,
  all: readonly Workflow[],
  only?: string,
): Promise<TestReport> {
  const source = readSource(path, text, fileSchema);
  const suite: Suite = { source, workflow: all[0]!, workflows: all.slice(1), reached: new Map() };
  const cases = casesOf(source, all, () => []).filter(
    ({ scenario }) => scenario.name === (only ?? scenario.name),
  );
  const scenarios: Outcome[] = [];
  for (const one of cases) scenarios.push(await play(suite, one));
  const passAt = (name: string): number =>
    source.value.scenarios.find((one) => one.name === name)?.passAt ?? 1;
  const leftOut = source.value.scenarios.filter(({ examples }) => typeof examples === 'string');
  return {
    files: [{ path, scenarios, evaluations: evaluationsOf(scenarios, passAt) }],
    coverage: only ? [] : [{ workflow: 'The draft', ...coverageOf(suite.workflow, suite.reached) }],
    stopped:
      !only && leftOut.length > 0
        ? 'scenarios with a CSV file did not run: use `flowlatch test` for those'
        : undefined,
  };
}
