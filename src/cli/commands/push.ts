import { Command } from 'commander';
import { presetOption } from '../preset-option.ts';
import type { PushOptions } from '../push-files.ts';
import { withTargetOptions } from '../target-options.ts';

const HELP = `
Without --env, it reads the instance's address from N8N_URL, and a key from N8N_API_KEY.

Example:
  flowlatch push workflows/lab.json --dry-run`;

export default withTargetOptions(new Command('push'))
  .description('upload exports to your n8n, disabled, with the tables that they need')
  .argument('<path...>', 'exports with one workflow each, or folders of them')
  .option('--dry-run', 'show the plan, and change nothing')
  .option('--overwrite-edits', 'discard edits made in the editor since the last push')
  .option('--overwrite-active', 'replace the draft of an active workflow; its published version runs on')
  .option('--replace', 'overwrite the workflow although the file now holds another one')
  .option('--allow-stale', 'push an export without running its template to compare the two')
  .addOption(presetOption('the rules that each export must pass'))
  .addHelpText('after', HELP)
  .action(async (paths: string[], options: PushOptions) => {
    await (await import('../push-files.ts')).pushFiles(paths, options);
  });
