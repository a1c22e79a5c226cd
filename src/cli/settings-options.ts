import type { Command } from 'commander';

/** Adds the options that make a `SettingsChoice`. */
export function withSettingsOptions(command: Command): Command {
  return command
    .option('--trust', 'let the config and baseline that are found here hide errors')
    .option('--config <file>', 'use this config, and not flowlatch.config.json')
    .option('--no-config', "use neither the project's config nor its baseline")
    .option('--baseline <file>', 'use this baseline, and not flowlatch.baseline.json')
    .option('--no-baseline', 'report old findings too');
}
