import { Command } from 'commander';

export default new Command('init')
  .description('start a project with a template, its export, a test and a scenario file')
  .argument('[dir]', 'where the project goes', '.')
  .option('--lesson', "start from the lesson's workflow, in place of the hardened one")
  .addHelpText('after', '\nExample:\n  flowlatch init my-triage')
  .action(async (folder: string, { lesson }: { lesson?: boolean }) => {
    const { init } = await import('../init/report.ts');
    await init(folder, lesson ? 'lesson' : 'hardened');
  });
