// Runs scenario files, and gathers the report.
import { sep } from 'node:path';
import { maskOfSecretsIn, type Mask } from '../../analysis/secrets/mask.ts';
import { anyMask, masked } from '../../analysis/secrets/masked.ts';
import { refusalOf, UserError } from '../../common/user-error.ts';
import { count } from '../../report/terminal.ts';
import { coverageOf } from '../../scenario/coverage.ts';
import { ModelStop, play, type Model, type Outcome } from '../../scenario/play.ts';
import { evaluationsOf, type FileReport, type TestReport } from '../../scenario/report.ts';
import { loadSuite, type Reader } from './load.ts';
import type { LiveModel } from './model.ts';
import type { Progress } from './progress.ts';

export interface Job {
  readonly reader: Reader;
  readonly progress: Progress;
  readonly workflow?: string;
  readonly only?: string;
  readonly live?: LiveModel;
}

export async function runFiles(paths: readonly string[], job: Job): Promise<TestReport> {
  const { reader, progress, live, only } = job;
  // Every file is read first, so that progress has a total.
  const plans = [];
  for (const path of paths) {
    const plan = await loadSuite(path, reader, job.workflow).catch(refused);
    const cases =
      'error' in plan
        ? []
        : plan.cases.filter(({ scenario }) =>
            scenario.name.toLowerCase().includes(only?.toLowerCase() ?? ''),
          );
    if ('error' in plan || cases.length > 0) plans.push({ ...plan, cases, path: path.replaceAll(sep, '/') });
  }
  if (plans.length === 0) throw new UserError(`no scenario has "${only}" in its name`);
  const total = plans.reduce((sum, { cases }) => sum + cases.length, 0);

  const files: FileReport[] = [];
  let done = 0;
  let stopped: string | undefined;
  for (const plan of plans) {
    const { path } = plan;
    if ('error' in plan) {
      files.push({ path, error: plan.error, scenarios: [], evaluations: [] });
      continue;
    }
    if (stopped) continue;
    const { suite, cases, masks } = plan;
    const show = (): void =>
      progress.show(
        `${done} of ${count(total, 'scenario')}${live ? `, ${count(live.usage.calls, 'model call')}` : ''}`,
      );
    const model: Model | undefined = live && ((request) => live.reply(request, suite.workflow).finally(show));
    const scenarios: Outcome[] = [];
    let error: string | undefined;
    try {
      for (const one of cases) {
        show();
        scenarios.push(withoutSecrets(await play(suite, one, model), one.scenario, masks));
        done++;
      }
    } catch (stop) {
      if (stop instanceof ModelStop)
        stopped = `${stop.message}. ${count(total - done, 'scenario')} did not run`;
      else ({ error } = refused(stop));
    }
    const passAt = (name: string): number =>
      suite.source.value.scenarios.find((one) => one.name === name)?.passAt ?? 1;
    files.push({ path, error, scenarios, evaluations: evaluationsOf(scenarios, passAt) });
  }
  progress.clear();
  const tested = [...reader.workflows].filter(([, { reached }]) => reached.size > 0);
  const coverage = tested.map(([workflow, loaded]) => ({
    workflow: workflow.replaceAll(sep, '/'),
    ...masked(coverageOf(loaded.workflow, loaded.reached), loaded.mask),
  }));
  return { files, coverage, model: live?.usage, stopped };
}

function refused(error: unknown): { error: string } {
  const message = refusalOf(error);
  if (message === undefined) throw error;
  return { error: maskOfSecretsIn(message)(message) };
}

function withoutSecrets(outcome: Outcome, scenario: object, masks: readonly Mask[]): Outcome {
  const { name, failures, obstacle, status } = outcome;
  const mask = anyMask([
    ...masks,
    status === 'passed' ? maskOfSecretsIn(name) : maskOfSecretsIn(scenario, failures, obstacle),
  ]);
  return {
    ...outcome,
    name: mask(name),
    obstacle: masked(obstacle, mask),
    warnings: masked(outcome.warnings, mask),
    failures: failures.map(({ node, line, ...said }) => ({
      node: masked(node, mask),
      line,
      ...masked(said, mask),
    })),
  };
}
