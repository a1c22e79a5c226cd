import { Command } from 'commander';
import type { Preset } from '../../lint/rule.ts';
import { sheltered } from '../interrupts.ts';
import { presetOption } from '../preset-option.ts';

const HELP = `
It reads and writes exports only inside the folder that it is started in.

Example, in an agent's settings:
  { "mcpServers": { "flowlatch": { "command": "node_modules/.bin/flowlatch", "args": ["mcp"] } } }`;

export default new Command('mcp')
  .description('let a coding agent build workflows that are checked at every step (MCP, on stdio)')
  .addOption(presetOption('the rules that a draft must pass'))
  .addHelpText('after', HELP)
  .action(async ({ preset }: { preset?: Preset }, command: Command) => {
    const { serve } = await import('../../mcp/server.ts');
    await serve({ version: command.parent!.version()!, preset, sheltered });
  });
