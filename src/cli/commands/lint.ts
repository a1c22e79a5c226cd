import { Command, Option } from 'commander';
import type { FileResult } from '../../lint/finding.ts';
import { lint, type LintOptions } from '../../lint/lint.ts';
import { PRESETS, type Preset } from '../../lint/rule.ts';
import { fileText, totalsText, type Totals } from '../../report/findings-text.ts';
import { causeOf, findFiles, readBytes } from '../../project/files.ts';
import { EXIT, exitWith, paint, print, printJson, tell } from '../output.ts';
import { lintOptionsFor } from '../../project/lint-options.ts';

export default new Command('lint')
  .description('check exports before they are imported')
  .argument('<path...>', 'files, folders, or - for stdin')
  .addOption(new Option('--preset <name>', 'the rules to apply (default: strict)').choices(PRESETS))
  .addOption(
    new Option('--format <name>', 'how to print the findings').choices(['text', 'json']).default('text'),
  )
  .addHelpText('after', '\nExample:\n  flowlatch lint workflows --preset team')
  .action(async (paths: string[], { preset, format }: { preset?: Preset; format: string }) => {
    const totals: Totals = { workflows: 0, unreadable: 0, skipped: 0, error: 0, warning: 0, info: 0 };
    const files: FileResult[] = [];
    for (const { path, inFolder } of findFiles(paths, /\.json$/i)) {
      const file = await lintFile(path, lintOptionsFor(path, preset));
      if (file.notAWorkflow && inFolder) {
        totals.skipped++;
        continue;
      }
      totals.workflows += file.workflows;
      if (file.error) totals.unreadable++;
      for (const { severity } of file.findings) totals[severity]++;
      if (format === 'json') files.push(file);
      else print(fileText(file, paint));
    }
    if (format === 'json') printJson({ files, totals });
    tell(totalsText(totals));
    if (totals.error > 0) exitWith(EXIT.rejected);
    if (totals.unreadable > 0 || totals.workflows === 0) exitWith(EXIT.trouble);
  });

async function lintFile(path: string, options: LintOptions): Promise<FileResult> {
  return readBytes(path).then(
    (bytes) => ({ path, ...lint(bytes, options) }),
    (error: unknown) => ({ path, workflows: 0, findings: [], error: causeOf(error) }),
  );
}
