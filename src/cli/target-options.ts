import type { Command } from 'commander';

export function withTargetOptions(command: Command): Command {
  return command
    .option('--env <name>', 'an environment in the config')
    .option('--trust', 'follow the config that is found, whichever copy of flowlatch this is')
    .option('--allow-http', 'send the key unencrypted to another machine');
}
