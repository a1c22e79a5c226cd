import { existsSync, statSync } from 'node:fs';
import { basename, relative } from 'node:path';
import manifest from '../../../package.json' with { type: 'json' };
import { UserError } from '../../common/user-error.ts';
import type { Export } from '../../export/read.ts';
import type { FileResult } from '../../lint/finding.ts';
import type { Preset } from '../../lint/rule.ts';
import {
  BASELINE_FILE,
  countWithoutDigest,
  readBaseline,
  record,
  writeBaseline,
} from '../../project/baseline.ts';
import { pathFrom, repositoryRoot } from '../../project/folders.ts';
import {
  CONFIG_FILE,
  readSettings,
  usualBaselinePath,
  type Settings,
  type SettingsChoice,
} from '../../project/settings.ts';
import { trackStaleEntries } from '../../project/stale-entries.ts';
import { isTrusted } from '../../project/trust.ts';
import { FORMATS, type Format } from '../../report/findings-formats.ts';
import { addToTotals, emptyTotals, type Totals } from '../../report/findings-reporter.ts';
import { faultText, totalsText } from '../../report/findings-text.ts';
import { count } from '../../report/terminal.ts';
import { batchedOutput } from '../batched-output.ts';
import { allowInterrupt, sheltered } from '../interrupts.ts';
import { EXIT, exitWith, paint, tell } from '../output.ts';
import { lintInputs } from './inputs.ts';

export interface LintFlags extends SettingsChoice {
  readonly preset?: Preset;
  readonly format: Format;
  readonly fix?: true;
  readonly skipOtherJson?: true;
}

export async function report(paths: string[], flags: LintFlags): Promise<void> {
  if (flags.fix && paths.includes('-'))
    throw new UserError('--fix changes files, so it cannot work on stdin');
  const settings = readSettings(flags);
  const root = repositoryRoot();
  const reporter = (await FORMATS[flags.format]())({
    paint,
    version: manifest.version,
    inRepository: (path) => (path === '-' ? 'stdin' : pathFrom(root ?? '.', path)),
  });
  const stale = trackStaleEntries(settings, paths);
  const output = batchedOutput();

  await output.add(reporter.start);
  const { totals, unchecked } = await lintEach(paths, flags, settings, (file, read) => {
    stale.see(file);
    return output.add(reporter.file(file, read));
  });
  const notices = [...unchecked, ...stale.notices()];
  await output.add(reporter.end({ totals, notices }));
  await output.flush();

  for (const notice of notices) tell(`warning: ${notice}`);
  tellSettings(settings, totals);
  tell(totalsText(totals));
  if (totals.error > 0) exitWith(EXIT.rejected);
}

export async function recordBaseline(paths: string[], flags: LintFlags): Promise<void> {
  if (paths.includes('-')) throw new UserError('a baseline lists files, so it cannot be written for stdin');
  const settings = readSettings({ ...flags, baseline: false });
  const path = flags.baseline || usualBaselinePath(settings.configPath);
  const baseline = existsSync(path) ? readBaseline(path) : { path, entries: new Map() };
  let secrets = 0;
  const { totals, unchecked } = await lintEach(paths, flags, settings, (file) => {
    if (file.error) return tell(`error: ${faultText(file)}`);
    secrets += file.findings.filter(({ rule }) => rule === 'leaked-credential').length;
    record(baseline, file);
  });
  for (const notice of unchecked) tell(`warning: ${notice}`);
  tell(totalsText(totals));
  if (totals.workflows === 0) return;
  await sheltered(() => writeBaseline(baseline));
  const howTo = isTrusted(path)
    ? 'only new findings will be reported'
    : `lint with --trust or --baseline ${path} to see only new findings, since this copy of flowlatch is not the project's own`;
  tell(`Wrote ${path}. Commit it, and ${howTo}.`);
  if (secrets > 0)
    tell(`warning: it hides ${count(secrets, 'leaked credential')}, which you still need to revoke`);
}

async function lintEach(
  paths: string[],
  { preset, fix, format, skipOtherJson }: LintFlags,
  settings: Settings,
  take: (file: FileResult, read?: Export) => Promise<void> | void,
): Promise<{ totals: Totals; unchecked: string[] }> {
  const totals = emptyTotals();
  const unchecked: string[] = [];
  const run = { settings, preset, fix, needsExports: format === 'html' };
  for await (const input of lintInputs(paths, run, !!skipOtherJson)) {
    if ('unchecked' in input) {
      unchecked.push(
        `${input.unchecked} may hold a workflow, and was not checked: ${isFolder(input.unchecked) ? 'give it by name' : 'save it as a .json file, and give that'}`,
      );
      continue;
    }
    const { file, read, repaired = [], unfixed, isNamed } = input;
    if (fix) await allowInterrupt();
    for (const { rule, node } of repaired) tell(`Repaired ${rule} at "${node}" in ${file.path}`);
    if (unfixed) {
      tell(`error: cannot repair ${file.path}: ${unfixed}`);
      exitWith(EXIT.trouble);
    }
    if (file.notAWorkflow && !isNamed) {
      tellIfUnused(file.path, settings);
      totals.skipped++;
      continue;
    }
    addToTotals(totals, file);
    await take(file, read);
  }
  const foundNothing =
    totals.workflows === 0 && !(skipOtherJson && (totals.skipped > 0 || paths.every(isFile)));
  if (totals.unreadable > 0 || foundNothing) exitWith(EXIT.trouble);
  return { totals, unchecked };
}

function isFolder(path: string): boolean {
  return existsSync(path) && statSync(path).isDirectory();
}

function isFile(path: string): boolean {
  return path === '-' || (existsSync(path) && statSync(path).isFile());
}

function tellIfUnused(path: string, { configPath, baseline }: Settings): void {
  if (![CONFIG_FILE, BASELINE_FILE].includes(basename(path))) return;
  if (![configPath, baseline?.path].some((used) => used && relative(used, path) === ''))
    tell(`note: ${path} was not used: a folder that is being checked does not choose its own settings`);
}

function tellSettings({ config, configPath, baseline, untrusted }: Settings, { overruled }: Totals): void {
  const files = [configPath, baseline?.path].filter(Boolean).join(' and ');
  if (files && overruled === 0) tell(`Used ${files}.`);
  if (overruled > 0)
    tell(
      `${untrusted.join(' and ')} would hide ${count(overruled, 'error')}, and may have come with the export. To use settings of your own, add --trust.`,
    );
  if (config.nodeDescriptions && untrusted.includes(configPath!))
    tell(`note: the node descriptions of ${configPath} were not used: if it is yours, add --trust`);
  const loose = baseline && !untrusted.includes(baseline.path) ? countWithoutDigest(baseline) : 0;
  if (loose > 0)
    tell(
      `note: ${baseline!.path} would not notice a changed node for ${count(loose, 'finding')}: review them with --no-baseline, then renew it with --write-baseline`,
    );
}
