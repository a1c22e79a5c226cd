#!/usr/bin/env node
import { Command, CommanderError } from 'commander';
import manifest from '../../package.json' with { type: 'json' };
import { refusalOf } from '../common/user-error.ts';
import { causeOf } from '../project/files.ts';
import { COMMANDS } from './commands/index.generated.ts';
import { EXIT, exitWith, tell } from './output.ts';

const program = new Command('flowlatch')
  .description(manifest.description)
  .version(manifest.version)
  .showHelpAfterError('(add --help for usage)')
  .exitOverride();
for (const command of COMMANDS) program.addCommand(command.copyInheritedSettings(program));

// A reader that stops early, such as `head`, has what it wanted. The job goes on, so that the exit code is true.
process.stdout.on('error', (error: NodeJS.ErrnoException) => {
  if (error.code === 'EPIPE') return;
  tell(`error: cannot write the output: ${causeOf(error)}`);
  process.exit(EXIT.trouble);
});
process.stderr.on('error', () => {});

// Node ends quietly when all that is left is a promise that nothing will settle, such as one in a user's template.
function stalled(): void {
  tell('error: the job stopped half-way, since something that it awaits never happens');
  exitWith(EXIT.trouble);
}
process.once('beforeExit', stalled);

void program
  .parseAsync()
  .catch((error: unknown) => {
    if (error instanceof CommanderError) return exitWith(error.exitCode === 0 ? EXIT.ok : EXIT.trouble);
    const refusal = refusalOf(error);
    tell(refusal === undefined ? `flowlatch failed: ${(error as Error).stack}` : `error: ${refusal}`);
    exitWith(EXIT.trouble);
  })
  .finally(() => process.off('beforeExit', stalled));
