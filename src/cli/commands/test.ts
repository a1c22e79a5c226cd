import { Command, InvalidArgumentError, Option } from 'commander';
import { EXIT, exitWith } from '../output.ts';
import type { TestOptions } from '../test/test.ts';

const EXITS = { passed: EXIT.ok, failed: EXIT.rejected, incomplete: EXIT.trouble };

function positive(text: string): number {
  if (Number(text) > 0) return Number(text);
  throw new InvalidArgumentError('Give a number above 0.');
}

export default new Command('test')
  .description('run scenario files offline, and check what the workflow does')
  .argument('[paths...]', 'scenario files, or folders to look for them in', ['.'])
  .addOption(
    new Option('--format <name>', 'how to report').choices(['text', 'json', 'junit']).default('text'),
  )
  .option('--only <text>', 'run only the scenarios with this in their name')
  .option('--workflow <file>', 'test this export in place of the one that the files name')
  .addOption(new Option('--watch', 'run again when a file changes').conflicts(['model', 'save']))
  .option('--save <file>', 'keep the result, for --since')
  .option('--since <file>', 'say what has changed since a saved result')
  .addOption(
    new Option('--record <execution>', 'write a saved n8n execution as a scenario').conflicts([
      'model',
      'watch',
      'save',
      'since',
      'only',
      'format',
    ]),
  )
  .option('--out <file>', 'the new file for --record, in place of stdout')
  .optionsGroup('With a real model:')
  .option('--model <name>', 'take the replies from this model; still no action is performed')
  .addOption(new Option('--base-url <url>', 'its OpenAI-compatible address').env('OPENAI_BASE_URL'))
  .option('--key-env <name>', 'the environment variable that holds its key', 'OPENAI_API_KEY')
  .option('--max-calls <count>', 'stop after this many calls', positive, 200)
  .option('--timeout <seconds>', 'how long one call may take', positive, 120)
  .addHelpText(
    'after',
    `\nExamples:\n  flowlatch test\n  flowlatch test --record execution.json --workflow workflows/lab.json --out incident.scenarios.yaml\n  flowlatch test tickets.scenarios.yaml --model llama3.2 --base-url http://localhost:11434/v1 --save before.json`,
  )
  .action(
    async (
      paths: string[],
      options: TestOptions & { watch?: true; record?: string; out?: string },
      command: Command,
    ) => {
      if (options.record === undefined ? options.out !== undefined : command.args.length > 0)
        command.error('error: to record, write --record EXECUTION --out FILE');
      if (options.record !== undefined)
        return (await import('../test/record.ts')).record(options.record, options);
      if (options.watch) return (await import('../test/watch.ts')).watchTests(paths, options);
      const { test } = await import('../test/test.ts');
      const { Reader } = await import('../test/load.ts');
      (await import('../sandbox-tuning.ts')).delaySandboxOptimiser();
      exitWith(EXITS[await test(paths, options, new Reader())]);
    },
  );
