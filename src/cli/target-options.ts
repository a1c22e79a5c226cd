import type { Command } from 'commander';

export function withTargetOptions(command: Command): Command {
  return command
    .option('--env <name>', 'an environment in the config')
    .option('--trust', 'use the config and templates that are found, whichever copy of flowlatch this is')
    .option('--allow-http', 'send the key unencrypted to another machine');
}
