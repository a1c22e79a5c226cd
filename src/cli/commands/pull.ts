import { Command, Option } from 'commander';
import { UserError } from '../../common/user-error.ts';
import type { PullOptions } from '../pull-workflows.ts';
import { withTargetOptions } from '../target-options.ts';

const HELP = `
Without --env, it reads the instance's address from N8N_URL, and a key from N8N_API_KEY.

Example:
  flowlatch pull --dry-run`;

export default withTargetOptions(new Command('pull'))
  .description("write your n8n's workflows as files, and bring edits made there into their templates")
  .argument('[path...]', 'only these templates or exports, or folders of them')
  .option(
    '--tag <name>',
    'only workflows with this tag; repeat it for several',
    (tag, tags: string[] | undefined) => [...(tags ?? []), tag],
  )
  .option('--project <name>', 'only workflows of this project, by its name or id')
  .option('--out <dir>', 'where new files go', 'workflows')
  .addOption(
    new Option('--adopt <id>', "make this workflow, by its id or link, the path's own").conflicts([
      'tag',
      'project',
    ]),
  )
  .option('--overwrite', "where both sides have changed a part, take n8n's")
  .option('--with-secrets', 'write secrets to exports')
  .option('--with-pins', 'write pinned data to exports')
  .option('--dry-run', 'show what would change, and write nothing')
  .addHelpText('after', HELP)
  .action(async (paths: string[], options: PullOptions) => {
    if (paths.length > 0 && (options.tag || options.project))
      throw new UserError('give either paths, or --tag and --project');
    await (await import('../pull-workflows.ts')).pullWorkflows(paths, options);
  });
