import { Command, Option } from 'commander';
import { FORMATS } from '../../report/findings-formats.ts';
import { sheltered } from '../interrupts.ts';
import type { LintFlags } from '../lint/report.ts';
import { presetOption } from '../preset-option.ts';
import { withSettingsOptions } from '../settings-options.ts';

const EXAMPLES = `
Examples:
  flowlatch lint download.json
  flowlatch lint workflows --preset team --fix
  flowlatch lint workflows --format sarif > flowlatch.sarif

Exit code 0: no error was found. 1: an error was found. 2: a file could not be checked.`;

export default withSettingsOptions(new Command('lint'))
  .description('check exports before they are imported')
  .argument('<path...>', 'files, folders, zips, n8n packages, or - for stdin')
  .addOption(presetOption('the rules to apply'))
  .addOption(
    new Option('--format <name>', 'how to print the findings').choices(Object.keys(FORMATS)).default('text'),
  )
  .option('--fix', 'make the safe repairs, in place')
  .addOption(
    new Option(
      '--write-baseline',
      "accept these files' findings, so that only new ones are reported",
    ).conflicts('format'),
  )
  .option('--skip-other-json', 'skip a named file that is no workflow, as in a folder')
  .addHelpText('after', EXAMPLES)
  .action(async (paths: string[], flags: LintFlags) => {
    const { recordBaseline, report } = await import('../lint/report.ts');
    const lint = (): Promise<void> => (flags.writeBaseline ? recordBaseline : report)(paths, flags);
    await (flags.fix ? sheltered(lint) : lint());
  });
