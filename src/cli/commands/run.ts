import { Command, Option } from 'commander';
import type { RunFiles } from '../run-file.ts';
import { EXIT, exitWith, paint, print, printJson } from '../output.ts';

const EXITS = { success: EXIT.ok, waiting: EXIT.ok, error: EXIT.rejected, unsupported: EXIT.trouble };

export default new Command('run')
  .description('run a workflow offline, with scripted model replies and tables in memory')
  .argument('<file>', 'an export, or - for stdin')
  .option('--replies <file>', 'a JSON list with a reply for each model call; the last one repeats')
  .option('--replay <execution>', 'take the input and the replies from a saved n8n execution')
  .option('--input <file>', "a JSON list of items to use in place of the workflow's own input")
  .option('--tables <file>', 'the columns and starting rows of Data Tables, as JSON')
  .addOption(new Option('--format <name>', 'how to print the run').choices(['text', 'json']).default('text'))
  .addHelpText(
    'after',
    `\nExample:\n  echo '["Looks relevant to me."]' | flowlatch run workflows/lab.json --replies -`,
  )
  .action(async (path: string, { format, ...files }: RunFiles & { format: string }) => {
    const { runFile } = await import('../run-file.ts');
    const { runText } = await import('../../report/run-text.ts');
    (await import('../sandbox-tuning.ts')).delaySandboxOptimiser();
    const { workflow, result } = await runFile(path, files);
    if (format === 'json') printJson(result);
    else print(runText(result, workflow, paint));
    exitWith(EXITS[result.status]);
  });
