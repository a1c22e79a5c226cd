import { Command, Option } from 'commander';
import { UserError } from '../../common/user-error.ts';
import { print, printJson } from '../output.ts';

export default new Command('rules')
  .description('list the lint rules, or explain one')
  .argument('[id]', 'the rule to explain')
  .addOption(new Option('--format <name>', 'how to print them').choices(['text', 'json']).default('text'))
  .addHelpText('after', '\nExample:\n  flowlatch rules model-loop')
  .action(async (wanted: string | undefined, { format }: { format: string }) => {
    const { RULES } = await import('../../lint/rules/index.generated.ts');
    const rules = RULES.filter(({ id }) => wanted === undefined || id === wanted);
    if (rules.length === 0)
      throw new UserError(`there is no rule "${wanted}": \`flowlatch rules\` lists them`);
    if (format === 'json')
      return printJson({
        rules: rules.map(({ id, summary, severity, reason }) => ({ id, summary, severity, reason })),
      });
    if (wanted) return print((await import('../../report/rule-page.ts')).rulePage(rules[0]!));
    const rows = rules.map(({ id, severity, summary }) => row(id, severity.strict, severity.team, summary));
    print(row('rule', 'strict', 'team', 'finds') + rows.join(''));
  });

function row(id: string, strict: string, team: string, summary: string): string {
  return `${id.padEnd(24)}${strict.padEnd(9)}${team.padEnd(9)}${summary}\n`;
}
