import { existsSync } from 'node:fs';
import { basename, relative } from 'node:path';
import manifest from '../../../package.json' with { type: 'json' };
import { UserError } from '../../common/user-error.ts';
import type { Export } from '../../export/read.ts';
import type { FileResult } from '../../lint/finding.ts';
import type { Preset } from '../../lint/rule.ts';
import { BASELINE_FILE, readBaseline, record, writeBaseline } from '../../project/baseline.ts';
import { findFiles } from '../../project/files.ts';
import { pathFrom, repositoryRoot } from '../../project/folders.ts';
import {
  CONFIG_FILE,
  readSettings,
  usualBaselinePath,
  type Settings,
  type SettingsChoice,
} from '../../project/settings.ts';
import { trackStaleEntries } from '../../project/stale-entries.ts';
import { FORMATS, type Format } from '../../report/findings-formats.ts';
import { addToTotals, emptyTotals, type Totals } from '../../report/findings-reporter.ts';
import { faultText, totalsText } from '../../report/findings-text.ts';
import { count } from '../../report/terminal.ts';
import { batchedOutput } from '../batched-output.ts';
import { allowInterrupt, sheltered } from '../interrupts.ts';
import { EXIT, exitWith, paint, tell } from '../output.ts';
import { lintFiles } from './files.ts';

export interface LintFlags extends SettingsChoice {
  readonly preset?: Preset;
  readonly format: Format;
  readonly fix?: true;
  readonly skipOtherJson?: true;
  readonly writeBaseline?: true;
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
  const totals = await lintEach(paths, flags, settings, (file, read) => {
    stale.see(file);
    return output.add(reporter.file(file, read));
  });
  const notices = stale.notices();
  await output.add(reporter.end({ totals, notices }));
  await output.flush();

  for (const notice of notices) tell(`warning: ${notice}`);
  tellSettings(settings, root === undefined && !flags.config && !flags.baseline);
  tell(totalsText(totals));
  if (totals.error > 0) exitWith(EXIT.rejected);
}

export async function recordBaseline(paths: string[], flags: LintFlags): Promise<void> {
  if (paths.includes('-')) throw new UserError('a baseline lists files, so it cannot be written for stdin');
  const settings = readSettings({ config: flags.config, baseline: false });
  const path = flags.baseline || usualBaselinePath(settings.configPath);
  const baseline = existsSync(path) ? readBaseline(path) : { path, entries: new Map() };
  let secrets = 0;
  const totals = await lintEach(paths, flags, settings, (file) => {
    if (file.error) return tell(`error: ${faultText(file)}`);
    secrets += file.findings.filter(({ rule }) => rule === 'leaked-credential').length;
    record(baseline, file);
  });
  tell(totalsText(totals));
  if (totals.workflows === 0) return;
  await sheltered(() => writeBaseline(baseline));
  tell(`Wrote ${path}. Commit it, and only new findings will be reported.`);
  if (secrets > 0)
    tell(`warning: it hides ${count(secrets, 'leaked credential')}, which you still need to revoke`);
}

async function lintEach(
  paths: string[],
  { preset, fix, format, skipOtherJson }: LintFlags,
  settings: Settings,
  take: (file: FileResult, read?: Export) => Promise<void> | void,
): Promise<Totals> {
  const totals = emptyTotals();
  const inFolder = new Map([...findFiles(paths, /\.json$/i)].map((found) => [found.path, found.inFolder]));
  const run = { settings, preset, fix, needsExports: format === 'html' };
  for await (const { file, read, repaired = [], unfixed } of lintFiles([...inFolder.keys()], run)) {
    if (fix) await allowInterrupt();
    for (const { rule, node } of repaired) tell(`Repaired ${rule} at "${node}" in ${file.path}`);
    if (unfixed) {
      tell(`error: cannot repair ${file.path}: ${unfixed}`);
      exitWith(EXIT.trouble);
    }
    if (file.notAWorkflow && (inFolder.get(file.path) || skipOtherJson)) {
      tellIfUnused(file.path, settings);
      totals.skipped++;
      continue;
    }
    addToTotals(totals, file);
    await take(file, read);
  }
  const foundNothing = totals.workflows === 0 && !(skipOtherJson && totals.skipped > 0);
  if (totals.unreadable > 0 || foundNothing) exitWith(EXIT.trouble);
  return totals;
}

function tellIfUnused(path: string, { configPath, baseline }: Settings): void {
  if (![CONFIG_FILE, BASELINE_FILE].includes(basename(path))) return;
  if (![configPath, baseline?.path].some((used) => used && relative(used, path) === ''))
    tell(`note: ${path} was not used: a folder that is being checked does not choose its own settings`);
}

/** Outside a repository the working folder may itself be a download, and nothing shows whose its settings are. */
function tellSettings({ configPath, baseline }: Settings, mayBeDownloaded: boolean): void {
  const files = [configPath, baseline?.path].filter(Boolean).join(' and ');
  if (!files) return;
  const caution = ' Settings can hide findings: if these came with the export, check again with --no-config.';
  tell(`Used ${files}.${mayBeDownloaded ? caution : ''}`);
}
