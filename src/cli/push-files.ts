import { maskFor, type Mask } from '../analysis/secrets/mask.ts';
import { stalenessOf } from '../builder/templates/staleness.ts';
import { UserError } from '../common/user-error.ts';
import type { Workflow } from '../export/workflow.ts';
import { connect, type Api } from '../instance/api.ts';
import { carryOut, objectionsTo, planPush, stepsOf, type Permissions } from '../instance/push.ts';
import { isError } from '../lint/finding.ts';
import { lintExport } from '../lint/lint.ts';
import type { Preset } from '../lint/rule.ts';
import { readWorkflow } from '../project/files.ts';
import { checkEncoding } from '../project/encoding.ts';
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

interface Checked {
  readonly path: string;
  readonly workflow: Workflow;
  readonly mask: Mask;
  readonly isRejected: boolean;
}

const ADVICE_TO_BUILD = 'run `flowlatch build` first, or add --allow-stale to push the export as it is';

/** Every file is checked before anything is sent. */
export async function pushFiles(paths: readonly string[], options: PushOptions): Promise<void> {
  const api = connect({
    url: process.env.N8N_URL,
    key: process.env.N8N_API_KEY,
    allowHttp: options.allowHttp,
  });
  const files: Checked[] = [];
  for (const path of new Set(paths)) files.push(await check(path, options));
  warnOfIdleSettings(paths);
  if (files.some(({ isRejected }) => isRejected)) {
    tell('Nothing was pushed, because of the errors above.');
    return exitWith(EXIT.rejected);
  }
  for (const [at, file] of files.entries()) {
    await sheltered(() => pushFile(api, file, options)).catch((error: unknown) => {
      if (!(error instanceof UserError)) throw error;
      const outlook = options.dryRun ? '' : outlookFor(files.slice(at));
      throw new UserError(`${file.path}: ${file.mask(error.message)}${outlook}`);
    });
  }
}

function outlookFor(unfinished: readonly Checked[]): string {
  const paths = unfinished.map(({ path }) => path).join(', ');
  return `\nNot finished: ${paths}. What is marked "done" stays, and a new push goes on from there.`;
}

async function check(path: string, { preset, allowStale }: PushOptions): Promise<Checked> {
  if (path === '-')
    throw new UserError('push takes files and not stdin, since it knows a workflow again by its path');
  const { bytes, read, workflow } = await readWorkflow(path);
  checkEncoding(path, bytes);
  const result = lintExport(read, lintOptionsFor(path, preset));
  if (result.error) throw new UserError(`cannot read ${path}: ${result.error}`);
  const findings = result.findings.filter(({ severity }) => severity !== 'info');
  print(fileText({ ...result, path, findings }, paint));
  const staleness = allowStale ? undefined : stalenessOf(path);
  if (staleness) print(`${paint('red', 'error')}: ${printable(staleness)}: ${ADVICE_TO_BUILD}\n`);
  return { path, workflow, mask: maskFor(read), isRejected: !!staleness || findings.some(isError) };
}

async function pushFile(api: Api, { path, workflow, mask }: Checked, options: PushOptions): Promise<void> {
  const say = (label: string, text: string): void => print(`  ${label}: ${printable(mask(text))}\n`);
  const plan = await planPush(api, path, workflow);
  const objections = objectionsTo(plan, options);
  print(`${paint('bold', printable(path))} -> ${api.url}\n`);
  if (objections.length > 0) {
    for (const objection of objections) say(paint('red', 'refused'), objection);
    return exitWith(EXIT.rejected);
  }
  if (options.dryRun) return stepsOf(plan).forEach((step) => say('would', step));

  const { link, advice } = await carryOut(api, plan, (step) => say(paint('green', 'done'), step));
  for (const left of advice) say(paint('yellow', 'to do'), left);
  say('open', link);
}
