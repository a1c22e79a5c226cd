// Scenario files, and the files that they name.
import { existsSync, readFileSync } from 'node:fs';
import { dirname, join, relative, resolve } from 'node:path';
import { maskFor, type Mask } from '../../analysis/secrets/mask.ts';
import type { JsonPath } from '../../common/json.ts';
import { UserError } from '../../common/user-error.ts';
import { decode } from '../../export/read.ts';
import type { Workflow } from '../../export/workflow.ts';
import { checkEncoding } from '../../project/encoding.ts';
import { findFiles, readInput, readWorkflow } from '../../project/files.ts';
import { columnsIn, type Example } from '../../scenario/examples.ts';
import { casesOf, type Case } from '../../scenario/plan.ts';
import type { Suite } from '../../scenario/play.ts';
import { fileSchema } from '../../scenario/schema.ts';
import { readSource, refusal } from '../../scenario/source.ts';

export interface Loaded {
  readonly workflow: Workflow;
  readonly mask: Mask;
  readonly reached: Suite['reached'];
}

/** What one test run has read. Files that test the same workflow share it, and so its coverage. */
export class Reader {
  readonly workflows = new Map<string, Loaded>();
  /** Also those that could not be read. */
  readonly paths = new Set<string>();

  async text(path: string): Promise<string> {
    this.paths.add(path);
    const bytes = await readInput(path);
    checkEncoding(path, bytes);
    return decode(bytes);
  }

  async workflow(path: string): Promise<Loaded> {
    this.paths.add(path);
    if (!this.workflows.has(path)) {
      const { read, workflow } = await readWorkflow(path);
      this.workflows.set(path, { workflow, mask: maskFor(read), reached: new Map() });
    }
    return this.workflows.get(path)!;
  }
}

export const SCENARIO_NAME = /(?:^|[\\/.])scenarios?\.(?:ya?ml|json)$/i;

/** The named files, and those in the named folders that are called `*.scenarios.yaml`, or are YAML and name a workflow. */
export function scenarioFilesIn(paths: readonly string[]): string[] {
  const found = [...findFiles(paths, new RegExp(`\\.ya?ml$|${SCENARIO_NAME.source}`, 'i'))];
  return [
    ...new Set(
      found.filter(({ path, inFolder }) => !inFolder || isScenarioFile(path)).map(({ path }) => path),
    ),
  ];
}

function isScenarioFile(path: string): boolean {
  if (SCENARIO_NAME.test(path)) return true;
  try {
    return /^["']?workflow["']?\s*:/m.test(decode(readFileSync(path)));
  } catch {
    return true;
  }
}

export async function loadSuite(
  path: string,
  reader: Reader,
  other?: string,
): Promise<{ suite: Suite; cases: Case[]; masks: Mask[] }> {
  const source = readSource(path, await reader.text(path), fileSchema);
  const { workflow: named, workflows = [], scenarios } = source.value;
  const at = async <T>(keys: JsonPath, read: () => Promise<T>): Promise<T> =>
    read().catch((error: unknown) => {
      throw error instanceof UserError ? refusal(source, [{ path: keys, message: error.message }]) : error;
    });
  if (named === undefined && other === undefined)
    throw refusal(source, [
      { path: [], message: '"workflow" is missing: name the export to test here, or with --workflow' },
    ]);

  const main = await (other === undefined
    ? at(['workflow'], () => reader.workflow(found(named!, path)))
    : reader.workflow(other));
  const called = await Promise.all(
    workflows.map((name, entry) => at(['workflows', entry], () => reader.workflow(found(name, path)))),
  );
  const examples = new Map<string, Example[]>();
  for (const [entry, { examples: name }] of scenarios.entries()) {
    if (typeof name !== 'string' || examples.has(name)) continue;
    const { examplesIn } = await import('./csv.ts');
    examples.set(
      name,
      await at(['scenarios', entry, 'examples'], async () =>
        examplesIn(
          name,
          await reader.text(found(name, path)),
          columnsIn(scenarios.filter((one) => one.examples === name)),
        ),
      ),
    );
  }
  const all = [main, ...called];
  return {
    suite: {
      source,
      workflow: main.workflow,
      workflows: called.map(({ workflow }) => workflow),
      reached: main.reached,
    },
    cases: casesOf(
      source,
      all.map(({ workflow }) => workflow),
      (name) => examples.get(name)!,
    ),
    masks: all.map(({ mask }) => mask),
  };
}

/** From the folder of the scenario file, or from the nearest one above it that has the file, up to the project's root. */
function found(name: string, scenarioPath: string): string {
  const start = resolve(dirname(scenarioPath));
  for (let folder = start; ; folder = dirname(folder)) {
    if (existsSync(resolve(folder, name))) return relative('.', resolve(folder, name));
    if (folder === dirname(folder) || existsSync(join(folder, '.git')))
      return relative('.', resolve(start, name));
  }
}
