import { Command } from 'commander';
import { presetOption } from '../preset-option.ts';
import type { PushOptions } from '../push-files.ts';

const HELP = `
It reads the instance's address from N8N_URL, and a key from N8N_API_KEY.

Example:
  flowlatch push workflows/lab.json --dry-run`;

export default new Command('push')
  .description('upload exports to your n8n, disabled, with the tables that they need')
  .argument('<file...>', 'exports with one workflow each')
  .option('--dry-run', 'show the plan, and change nothing')
  .option('--overwrite-edits', 'discard edits made in the editor since the last push')
  .option('--overwrite-active', 'replace the draft of an active workflow; its published version runs on')
  .option('--replace', 'overwrite the workflow although the file now holds another one')
  .option('--allow-stale', 'push an export that may differ from its template')
  .option('--allow-http', 'send the key unencrypted to another machine')
  .addOption(presetOption('the rules that each export must pass'))
  .addHelpText('after', HELP)
  .action(async (paths: string[], options: PushOptions) => {
    await (await import('../push-files.ts')).pushFiles(paths, options);
  });
