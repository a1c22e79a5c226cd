import { Command, Option } from 'commander';
import { UserError } from '../../common/user-error.ts';
import type { Compared } from '../../compare/compare.ts';
import type { Preset } from '../../lint/rule.ts';
import type { SettingsChoice } from '../../project/settings.ts';
import { printable } from '../../report/terminal.ts';
import { EXIT, exitWith, paint, print, printJson } from '../output.ts';
import { presetOption } from '../preset-option.ts';
import { withSettingsOptions } from '../settings-options.ts';

const comparisonsOf = (all: readonly Compared[]): Compared['comparison'][] =>
  all.map(({ comparison }) => comparison);

const FORMATS = {
  text: async (title, all) =>
    print((await import('../../report/diff-text.ts')).diffText(title, comparisonsOf(all), paint)),
  json: async (_, all) => printJson((await import('../../report/diff-json.ts')).diffJson(comparisonsOf(all))),
  markdown: async (title, all) =>
    print((await import('../../report/diff-markdown.ts')).diffMarkdown(title, comparisonsOf(all))),
  html: async (title, all) => print((await import('../../report/diff-html.ts')).diffHtml(title, all)),
} satisfies Record<string, (title: string, all: readonly Compared[]) => Promise<void>>;

interface Options extends SettingsChoice {
  readonly preset?: Preset;
  readonly with?: readonly string[];
  readonly format: keyof typeof FORMATS;
}

const EXAMPLES = `
Examples:
  flowlatch diff old.json new.json
  flowlatch diff old.json new.json --format html > changes.html

To make git diff use it:
  git config diff.n8n.command "flowlatch diff --"
  echo "workflows/*.json diff=n8n" >> .gitattributes`;

export default withSettingsOptions(new Command('diff'))
  .description('show what changed between two exports')
  .usage('[options] <old> <new>')
  .argument('<file...>', 'the old export and the new one; either can be - for stdin')
  .addOption(presetOption('the rules that find new findings'))
  .addOption(
    new Option('--format <name>', 'how to print the changes').choices(Object.keys(FORMATS)).default('text'),
  )
  .option(
    '--with <path>',
    'a file or folder with workflows that they call; it can be repeated',
    (path, earlier?: string[]) => [...(earlier ?? []), path],
  )
  .addHelpText('after', EXAMPLES)
  .action(async (args: string[], options: Options) => {
    if (isFromGit(args)) return diffForGit(args, options);
    const [old, current, ...others] = args.map((path) => ({ path, name: path }));
    if (!old || !current || others.length > 0)
      throw new UserError(`diff takes two files, the old and the new, and was given ${args.length}`);
    const { compareFiles } = await import('../compare-files.ts');
    const all = await compareFiles(old, current, options);
    await FORMATS[options.format](`${old.name} → ${current.name}`, all);
    if (all.some(({ comparison }) => comparison.changes.length > 0)) exitWith(EXIT.rejected);
  });

/** Git passes a path, and then a file, a hash and a mode for each side. A rename adds two, and a conflict has only the path. */
function isFromGit(args: readonly string[]): boolean {
  if (args.length === 1) return process.env.GIT_DIFF_PATH_COUNTER !== undefined;
  return (args.length === 7 || args.length === 9) && /^(\d{6}|\.)$/.test(args[3]!);
}

/** Git gives up on the remaining files at any exit code but 0, so a file that cannot be compared is only a note. */
async function diffForGit(args: readonly string[], options: Options): Promise<void> {
  const { compareFiles, NO_FILE } = await import('../compare-files.ts');
  const [name = '', old, , , current, , , newName = name] = args;
  const state = (old === NO_FILE && ' (new file)') || (current === NO_FILE && ' (deleted)') || '';
  const title = (newName === name ? name : `${name} → ${newName}`) + state;
  try {
    if (!old || !current) throw new UserError('it has a merge conflict');
    await FORMATS[options.format](
      title,
      await compareFiles({ path: old, name }, { path: current, name: newName }, options),
    );
  } catch (error) {
    if (!(error instanceof UserError)) throw error;
    print(
      `${printable(title)}\nNot compared: ${printable(error.message)}. Add --no-ext-diff to see its lines.\n`,
    );
  }
  print('\n');
}
