import { Command } from 'commander';
import type { ImportOptions } from '../import.ts';

export default new Command('import')
  .description('write exports as templates in TypeScript')
  .argument('<file...>', 'exports, folders of them, or - for stdin')
  .option('--out <dir>', "where the templates go (default: the project's templates folder)")
  .option('--force', 'replace templates that already exist')
  .addHelpText('after', '\nExample:\n  flowlatch import Downloads/triage.json --out templates')
  .action(async (paths: string[], options: ImportOptions) => {
    const { importFiles } = await import('../import.ts');
    await importFiles(paths, options);
  });
