import { statSync } from 'node:fs';
import { tryParse } from '../../common/json.ts';
import { UserError } from '../../common/user-error.ts';
import { readText, writeWhole } from '../../project/files.ts';
import { readJson } from '../../project/stored.ts';
import { printableJson } from '../../report/terminal.ts';
import { testJunit } from '../../report/test-junit.ts';
import { testText } from '../../report/test-text.ts';
import { changesSince, savedResult } from '../../scenario/changes.ts';
import { summaryOf, warningsOf, type Summary } from '../../scenario/report.ts';
import { sheltered } from '../interrupts.ts';
import { restrainOptimiser } from '../lint/optimiser.ts';
import { paint, print, tell } from '../output.ts';
import { scenarioFilesIn, type Reader } from './load.ts';
import { LiveModel, type ModelSettings } from './model.ts';
import { Progress } from './progress.ts';
import { runFiles } from './run-files.ts';

export interface TestOptions extends Omit<ModelSettings, 'model'> {
  readonly format: 'text' | 'json' | 'junit';
  readonly workflow?: string;
  readonly only?: string;
  readonly model?: string;
  readonly save?: string;
  readonly since?: string;
}

/** Runs the scenario files once, and prints the report. */
export async function test(
  paths: readonly string[],
  options: TestOptions,
  reader: Reader,
): Promise<Summary['result']> {
  const { format, model, save, since, workflow, only } = options;
  const files = scenarioFilesIn(paths);
  if (files.length === 0)
    throw new UserError(
      `there is no scenario file in ${paths.join(', ')}: write one such as tickets.scenarios.yaml, or make one from an execution with --record`,
    );
  const saved = since === undefined ? undefined : savedResult(since, readJson(since).json);
  // Only a result may be replaced by a result.
  if (save !== undefined && statSync(save, { throwIfNoEntry: false })?.size)
    savedResult(save, tryParse(readText(save)) ?? null);
  const progress = new Progress(model !== undefined);
  const notify = (message: string): void => {
    progress.clear();
    tell(message);
  };
  const live = model === undefined ? undefined : new LiveModel({ ...options, model }, notify);

  restrainOptimiser();
  const ran = await runFiles(files, { reader, progress, workflow, only, live });
  const report = { ...ran, since: saved && changesSince(saved, ran.files) };
  const summary = summaryOf(report);
  const json = (): string => `${printableJson({ version: 1, summary, ...report }, 2)}\n`;
  print({ json, junit: () => testJunit(report), text: () => testText(report, paint) }[format]());
  // JUnit has no place for them.
  if (format === 'junit')
    for (const file of report.files)
      for (const warning of warningsOf(file)) tell(`warning: ${file.path}: ${warning}`);
  if (save !== undefined && summary.result === 'incomplete')
    tell(`${save} is not written, since not every scenario ran to its end`);
  else if (save !== undefined) await sheltered(() => writeWhole(save, json()));
  return summary.result;
}
