import { resolve } from 'node:path';
import { maskFor, type Mask } from '../analysis/secrets/mask.ts';
import { secretsInJson } from '../analysis/secrets/secrets.ts';
import { UserError } from '../common/user-error.ts';
import { readExport, type Export } from '../export/read.ts';
import { abilitiesOf } from '../instance/abilities.ts';
import { referredBy, referredFirst } from '../instance/links.ts';
import { objectionsTo, type Permissions } from '../instance/objections.ts';
import { planPush, type Destination, type Plan } from '../instance/plan.ts';
import { carryOut, reserve, stepsOf } from '../instance/push.ts';
import { targetOf, type TargetChoice } from '../instance/target.ts';
import { isError } from '../lint/finding.ts';
import { lintExport, type LintOptions } from '../lint/lint.ts';
import type { Preset } from '../lint/rule.ts';
import { checkEncoding } from '../project/encoding.ts';
import { withValues, type Environment } from '../project/environments.ts';
import { findFiles, readInput, readWorkflow } from '../project/files.ts';
import { optionsAmong } from '../project/given.ts';
import { LinkedExports, type ExportFile } from '../project/linked-exports.ts';
import { readSettings } from '../project/settings.ts';
import { fileText } from '../report/findings-text.ts';
import { printable } from '../report/terminal.ts';
import { warnOfIdleSettings } from './idle-settings.ts';
import { sheltered } from './interrupts.ts';
import { EXIT, exitWith, paint, print, tell } from './output.ts';
import { stalenessAt } from './push-staleness.ts';

export interface PushOptions extends Permissions, TargetChoice {
  readonly dryRun?: boolean;
  readonly trust?: boolean;
  readonly allowStale?: boolean;
  readonly preset?: Preset;
}

interface File extends ExportFile {
  readonly read: Export;
  readonly mask: Mask;
}

/** Every file is checked, first alone and then against the instance, before anything is written. */
export async function pushFiles(paths: readonly string[], options: PushOptions): Promise<void> {
  const settings = readSettings({ trust: options.trust });
  const target = targetOf(options, settings);
  const given = await openAll(paths);
  const exports = new LinkedExports(given);
  const files = referredFirst(given, exports);
  const lintOptionsFor = optionsAmong([], options.preset, settings, exports);
  let isRejected = false;
  for (const file of files)
    if (!(await passes(file, target.environment, options, lintOptionsFor(file.path)))) isRejected = true;
  warnOfIdleSettings(files.map(({ path }) => path));
  if (isRejected) return pushNothing();

  const destination = { ...target, abilities: await abilitiesOf(target.api), exports, files };
  const plans: Plan[] = [];
  let isRefused = false;
  for (const file of files) {
    const { plan, objections } = await examine(destination, file, options, plans).catch(failureIn(file));
    plans.push(plan);
    isRefused ||= objections.length > 0;
    if (objections.length > 0) report(file, plan, paint('red', 'refused'), objections);
    else if (options.dryRun) report(file, plan, 'would', stepsOf(plan));
  }
  if (isRefused) return pushNothing();
  if (options.dryRun) return;

  for (const [at, file] of files.entries())
    await sheltered(() => pushFile(destination, file, files.slice(at), options)).catch(
      failureIn(file, outlookFor(files.slice(at))),
    );
}

function pushNothing(): void {
  tell('Nothing was pushed, because of the errors above.');
  exitWith(EXIT.rejected);
}

function failureIn({ path, mask }: File, outlook = ''): (error: unknown) => never {
  return (error) => {
    throw error instanceof UserError ? new UserError(`${path}: ${mask(error.message)}${outlook}`) : error;
  };
}

function outlookFor(unfinished: readonly File[]): string {
  const paths = unfinished.map(({ path }) => path).join(', ');
  return `\nNot finished: ${paths}. What is marked "done" stays, and a new push goes on from there.`;
}

/** In a folder, JSON that is no workflow is passed over. */
async function openAll(paths: readonly string[]): Promise<File[]> {
  if (paths.includes('-'))
    throw new UserError('push takes files and not stdin, since it knows a workflow again by its path');
  const files = new Map<string, File>();
  for (const { path, inFolder } of findFiles(paths, /\.json$/i)) {
    const fault = inFolder ? readExport(await readInput(path)).fault : undefined;
    if (fault?.kind === 'other' && !fault.mustBeReported) continue;
    const { bytes, read, workflow } = await readWorkflow(path);
    checkEncoding(path, bytes);
    files.set(resolve(path), { path, read, workflow, mask: maskFor(read) });
  }
  if (files.size === 0) throw new UserError(`found no workflow in ${paths.join(', ')}`);
  return [...files.values()];
}

async function passes(
  { path, read, workflow }: File,
  environment: Environment,
  { allowStale, trust }: PushOptions,
  lintOptions: LintOptions,
): Promise<boolean> {
  const result = lintExport(read, lintOptions);
  if (result.error) throw new UserError(`cannot read ${path}: ${result.error}`);
  const findings = result.findings.filter(({ severity }) => severity !== 'info');
  print(fileText({ ...result, path, findings }, paint));

  const staleness = allowStale ? undefined : await stalenessAt({ path, workflow }, trust);
  const errors = staleness ? [staleness] : [];
  if (
    environment.values &&
    secretsInJson(withValues(workflow.json, environment)).length > secretsInJson(workflow.json).length
  )
    errors.push(
      `${path} would get a secret from the "values" of ${environment.name}: put it in an n8n credential`,
    );
  for (const error of errors) print(`${paint('red', 'error')}: ${printable(error)}\n`);
  return errors.length === 0 && !findings.some(isError);
}

async function examine(
  destination: Destination,
  file: File,
  options: PushOptions,
  earlier: readonly Plan[] = [],
): Promise<{ plan: Plan; objections: string[] }> {
  const plan = await planPush(destination, file, earlier);
  if (!options.dryRun) plan.record.checkWritable();
  return { plan, objections: await objectionsTo(plan, options) };
}

/** It plans again, since the files before it have made tables, and someone may have edited the workflow meanwhile. */
async function pushFile(
  destination: Destination,
  file: File,
  waiting: readonly File[],
  options: PushOptions,
): Promise<void> {
  // Workflows that refer to one another need their ids before the first is uploaded.
  for (const referred of referredBy(file, waiting, destination.exports)) {
    const plan = await planPush(destination, referred);
    if (!plan.stored) await reserve(plan, (step) => say(referred, paint('green', 'done'), step));
    else if (!plan.record.last) plan.record.save(plan.last!);
  }
  const { plan, objections } = await examine(destination, file, options);
  report(file, plan, paint('red', 'refused'), objections);
  if (objections.length > 0) return exitWith(EXIT.rejected);
  const { link, advice } = await carryOut(plan, (step) => say(file, paint('green', 'done'), step));
  for (const left of advice) say(file, paint('yellow', 'to do'), left);
  say(file, 'open', link);
}

function report(
  file: File,
  { api, environment: { name } }: Plan,
  label: string,
  lines: readonly string[],
): void {
  print(`${paint('bold', printable(file.path))} -> ${name ? `${printable(name)} at ` : ''}${api.url}\n`);
  for (const line of lines) say(file, label, line);
}

function say({ mask }: File, label: string, text: string): void {
  print(`  ${label}: ${printable(mask(text))}\n`);
}
