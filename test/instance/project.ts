import { readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { flowlatchAsync, folderWith } from '../support/cli.ts';
import { fakeN8n } from './fake-n8n.ts';

/** A parent, its child and its error workflow. */
export const FAMILY = {
  'templates/a-parent.ts': `import { env, reference, start, workflow } from 'flowlatch';
import child from './child.ts';
import errors from './errors.ts';

// Orders come in here.
const route = start('Order', 'webhook@2.1', { httpMethod: 'POST', path: 'orders', responseMode: 'lastNode' })
  .set('Prepare', (item) => ({ note: \`Hello from \${env('place')}, and welcome.\`, kind: item.body.kind }))
  .node('Store', 'executeWorkflow@1.2', { workflowId: reference(child) })
  .code('Check', "if ($('Prepare').first().json.kind === 'bad') throw new Error('A bad order');\\nreturn $input.all();");

export default workflow('Parent', route, { errorWorkflow: errors });
`,
  'templates/child.ts': `import { start, table, workflow } from 'flowlatch';

const notes = table('Notes', { note: 'string' });
const route = start('Called', 'executeWorkflowTrigger@1.1', { inputSource: 'passthrough' });

export default workflow('Child', route.insert('Save', notes, (item) => ({ note: item.note })));
`,
  'templates/errors.ts': `import { start, table, workflow } from 'flowlatch';

const failures = table('Failures', { source: 'string' });
const route = start('Failed', 'errorTrigger@1');

export default workflow('Errors', route.insert('Log', failures, (item) => ({ source: item.workflow.name })));
`,
};

export function twoEnvironments(url: string) {
  return {
    dev: { url, keyVariable: 'DEV_KEY', prefix: 'dev', values: { place: 'the lab' } },
    prod: { url, keyVariable: 'PROD_KEY', values: { place: 'the shop' }, tables: { Notes: 'Live notes' } },
  };
}

/** A folder with these files, in which commands reach this n8n. */
export function projectOn(url: string, key: string, files: Record<string, string>, config: object = {}) {
  const cwd = folderWith({
    'flowlatch.config.json': JSON.stringify({ preset: 'team', ...config }),
    ...files,
  });
  const env = { N8N_URL: url, N8N_API_KEY: key, DEV_KEY: key, PROD_KEY: key, FLOWLATCH_TRUST: cwd };
  const read = (path: string) => readFileSync(join(cwd, path), 'utf8');
  const write = (path: string, text: string) => writeFileSync(join(cwd, path), text);
  return {
    cwd,
    read,
    write,
    replace: (path: string, old: string, text: string) => write(path, read(path).replace(old, text)),
    run: async (command: string, more = {}) => {
      const { code, stdout, stderr } = await flowlatchAsync(command.split(' '), {
        cwd,
        env: { ...env, ...more },
      });
      return { code, said: stdout + stderr };
    },
  };
}

export async function fakeProject(files: Record<string, string>, config = (_url: string) => ({})) {
  const n8n = await fakeN8n();
  const workflow = (name: string) => n8n.workflows.find((one) => one.name === name);
  const node = (of: string, name: string) => workflow(of).nodes.find((one) => one.name === name);
  return { n8n, workflow, node, ...projectOn(n8n.url, n8n.key, files, config(n8n.url)) };
}
