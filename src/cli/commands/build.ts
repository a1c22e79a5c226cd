import { Command } from 'commander';
import type { BuildOptions } from '../build.ts';
import { presetOption } from '../preset-option.ts';

export default new Command('build')
  .description('turn templates into exports that n8n can import')
  .argument('[path...]', 'templates, or folders of them', ['templates'])
  .option('--out <dir>', "where the exports go (default: the project's workflows folder)")
  .option('--check', 'write nothing, and fail if an export is missing or stale')
  .option('--watch', 'build again after each save')
  .option('--force', 'replace a workflow that is no earlier build of its template')
  .option('--no-lint', 'write the exports even if lint would reject them')
  .addOption(presetOption('the rules to apply'))
  .addHelpText('after', '\nExample:\n  flowlatch build templates/lab.ts --out workflows')
  .action(async (paths: string[], options: BuildOptions & { watch?: boolean }) => {
    if (options.watch) return (await import('../build-watch.ts')).watchBuilds(paths, options.out);
    const { build } = await import('../build.ts');
    await build(paths, options);
  });
