import { maskFor, type Mask } from '../analysis/secrets/mask.ts';
import { loaderFor } from '../builder/templates/load.ts';
import { stalenessOf, templateOf } from '../builder/templates/staleness.ts';
import { UserError } from '../common/user-error.ts';
import type { Export } from '../export/read.ts';
import type { Workflow } from '../export/workflow.ts';
import { abilitiesOf, type Instance } from '../instance/abilities.ts';
import { connect } from '../instance/api.ts';
import { objectionsTo, type Permissions } from '../instance/objections.ts';
import { planPush, type Plan } from '../instance/plan.ts';
import { carryOut, stepsOf } from '../instance/push.ts';
import { isError } from '../lint/finding.ts';
import { lintExport } from '../lint/lint.ts';
import type { Preset } from '../lint/rule.ts';
import { linkAmong } from '../nodes/sub-workflow.ts';
import { isInProject } from '../project/folders.ts';
import { checkEncoding } from '../project/encoding.ts';
import { readWorkflow } from '../project/files.ts';
import { lintOptionsFor } from '../project/lint-options.ts';
import { fileText } from '../report/findings-text.ts';
import { printable } from '../report/terminal.ts';
import { warnOfIdleSettings } from './idle-settings.ts';
import { sheltered } from './interrupts.ts';
import { EXIT, exitWith, paint, print, tell } from './output.ts';

export interface PushOptions extends Permissions {
  readonly dryRun?: boolean;
  readonly allowHttp?: boolean;
  readonly allowStale?: boolean;
  readonly preset?: Preset;
}

interface File {
  readonly path: string;
  readonly read: Export;
  readonly workflow: Workflow;
}

interface Checked extends File {
  readonly mask: Mask;
  readonly isRejected: boolean;
}

const ADVICE_TO_BUILD = 'run `flowlatch build` first, or add --allow-stale to push the export as it is';

/** Every file is checked, first alone and then against the instance, before anything is written. */
export async function pushFiles(paths: readonly string[], options: PushOptions): Promise<void> {
  const api = connect({
    url: process.env.N8N_URL,
    key: process.env.N8N_API_KEY,
    allowHttp: options.allowHttp,
  });
  const given: File[] = [];
  for (const path of new Set(paths)) given.push(await open(path));
  linkAmong(given.map(({ workflow }) => workflow));
  const files: Checked[] = [];
  for (const file of given) files.push(await check(file, options));
  warnOfIdleSettings(paths);
  if (files.some(({ isRejected }) => isRejected)) return pushNothing();

  const instance = { api, abilities: await abilitiesOf(api) };
  const plans: Plan[] = [];
  let isRefused = false;
  for (const file of files) {
    const { plan, objections } = await examine(instance, file, options, plans).catch(failureIn(file));
    plans.push(plan);
    isRefused ||= objections.length > 0;
    if (objections.length > 0) report(file, plan, paint('red', 'refused'), objections);
    else if (options.dryRun) report(file, plan, 'would', stepsOf(plan));
  }
  if (isRefused) return pushNothing();
  if (options.dryRun) return;

  for (const [at, file] of files.entries())
    await sheltered(() => pushFile(instance, file, options)).catch(
      failureIn(file, outlookFor(files.slice(at))),
    );
}

function pushNothing(): void {
  tell('Nothing was pushed, because of the errors above.');
  exitWith(EXIT.rejected);
}

function failureIn({ path, mask }: Checked, outlook = ''): (error: unknown) => never {
  return (error) => {
    throw error instanceof UserError ? new UserError(`${path}: ${mask(error.message)}${outlook}`) : error;
  };
}

function outlookFor(unfinished: readonly Checked[]): string {
  const paths = unfinished.map(({ path }) => path).join(', ');
  return `\nNot finished: ${paths}. What is marked "done" stays, and a new push goes on from there.`;
}

async function open(path: string): Promise<File> {
  if (path === '-')
    throw new UserError('push takes files and not stdin, since it knows a workflow again by its path');
  const { bytes, read, workflow } = await readWorkflow(path);
  checkEncoding(path, bytes);
  return { path, read, workflow };
}

async function check({ path, read, workflow }: File, { preset, allowStale }: PushOptions): Promise<Checked> {
  const result = lintExport(read, lintOptionsFor(path, preset));
  if (result.error) throw new UserError(`cannot read ${path}: ${result.error}`);
  const findings = result.findings.filter(({ severity }) => severity !== 'info');
  print(fileText({ ...result, path, findings }, paint));
  const staleness = allowStale ? undefined : await stalenessAt(path);
  if (staleness) print(`${paint('red', 'error')}: ${printable(staleness)}: ${ADVICE_TO_BUILD}\n`);
  return { path, read, workflow, mask: maskFor(read), isRejected: !!staleness || findings.some(isError) };
}

/** An export from elsewhere, such as a download, can come with a stranger's template. */
async function stalenessAt(path: string): Promise<string | undefined> {
  const template = templateOf(path);
  if (!template) return undefined;
  if (isInProject(template.path)) return stalenessOf(template, loaderFor());
  tell(
    `warning: ${path} is not compared with ${template.path}, since push runs only this project's templates`,
  );
  return undefined;
}

async function examine(
  instance: Instance,
  { path, workflow }: Checked,
  options: PushOptions,
  earlier: readonly Plan[] = [],
): Promise<{ plan: Plan; objections: string[] }> {
  const plan = await planPush(instance, path, workflow, earlier);
  if (!options.dryRun) plan.record.checkWritable();
  return { plan, objections: await objectionsTo(plan, options) };
}

/** It plans again, since the files before it have made tables, and someone may have edited the workflow meanwhile. */
async function pushFile(instance: Instance, file: Checked, options: PushOptions): Promise<void> {
  const { plan, objections } = await examine(instance, file, options);
  report(file, plan, paint('red', 'refused'), objections);
  if (objections.length > 0) return exitWith(EXIT.rejected);
  const { link, advice } = await carryOut(plan, (step) => say(file, paint('green', 'done'), step));
  for (const left of advice) say(file, paint('yellow', 'to do'), left);
  say(file, 'open', link);
}

function report(file: Checked, { api }: Plan, label: string, lines: readonly string[]): void {
  print(`${paint('bold', printable(file.path))} -> ${api.url}\n`);
  for (const line of lines) say(file, label, line);
}

function say({ mask }: Checked, label: string, text: string): void {
  print(`  ${label}: ${printable(mask(text))}\n`);
}
