import { Command, InvalidArgumentError, Option } from 'commander';
import type { RunSettings } from '../run-file.ts';
import { EXIT, exitWith, paint, print, printJson } from '../output.ts';

const EXITS = { success: EXIT.ok, waiting: EXIT.ok, error: EXIT.rejected, unsupported: EXIT.trouble };

function withPair(pair: string, earlier: Record<string, string> = {}): Record<string, string> {
  const at = pair.indexOf('=');
  if (at < 1) throw new InvalidArgumentError('Write it as NAME=VALUE.');
  return { ...earlier, [pair.slice(0, at)]: pair.slice(at + 1) };
}

export default new Command('run')
  .description('run a workflow offline, with scripted replies and answers, and tables in memory')
  .argument('<file>', 'an export, or - for stdin')
  .option('--replies <file>', 'a JSON list with a reply for each model call; the last one repeats')
  .option('--answers <file>', 'what app nodes and requests give, as JSON: a list for each node name')
  .option('--replay <execution>', 'take the input, replies and answers from a saved n8n execution')
  .option('--input <file>', "a JSON list of items to use in place of the workflow's own input")
  .option('--tables <file>', 'the columns and starting rows of Data Tables, as JSON')
  .option('--start <node>', 'the trigger to start from')
  .option('--workflows <files...>', 'the exports of the workflows that it calls')
  .option('--env <name=value>', 'an entry of $env; can be repeated', withPair)
  .option('--vars <name=value>', 'an entry of $vars; can be repeated', withPair)
  .option('--now <date>', 'stop the clock at this ISO date')
  .addOption(new Option('--format <name>', 'how to print the run').choices(['text', 'json']).default('text'))
  .addHelpText(
    'after',
    `\nExample:\n  echo '["Looks relevant to me."]' | flowlatch run workflows/lab.json --replies -`,
  )
  .action(async (path: string, { format, ...settings }: RunSettings & { format: string }) => {
    const { runFile } = await import('../run-file.ts');
    const { runText } = await import('../../report/run-text.ts');
    (await import('../sandbox-tuning.ts')).delaySandboxOptimiser();
    const { workflow, result } = await runFile(path, settings);
    if (format === 'json') printJson(result);
    else print(runText(result, workflow, paint));
    exitWith(EXITS[result.status]);
  });
