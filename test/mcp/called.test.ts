import { symlinkSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { flowlatch, folderWith } from '../support/cli.ts';
import { exportText } from '../support/lint.ts';
import { add, connect, startServer, TEAM } from './client.ts';

const greeter = (value, rest) =>
  exportText({
    nodes: {
      In: { type: 'executeWorkflowTrigger', parameters: { inputSource: 'passthrough' } },
      Greet: {
        type: 'set',
        parameters: { assignments: { assignments: [{ name: 'to', type: 'string', value }] } },
      },
    },
    routes: ['In > Greet'],
    rest: { name: 'Child', ...rest },
  });

const callerOf = (value) => ({
  edits: [
    add('Start', 'manualTrigger'),
    add('Call', 'executeWorkflow', { workflowId: { mode: 'id', value } }),
    connect('Start', 'Call'),
  ],
});

test.each([
  ['its id', 'child', { id: 'child' }],
  ['a reference to its name', 'workflow:Child', {}],
])(
  'a workflow in the folder that the draft calls by %s is linted, run, and named in its scenarios',
  async (_, id, rest) => {
    const { cwd, call, refused } = await startServer({
      ...TEAM,
      'parts/child.json': greeter('{{ $json.name }}', rest),
    });
    await call('new_workflow', { name: 'Parent', path: 'parent.json' });
    await call('edit', callerOf(id));
    expect(await refused('save')).toContain('in "Child", which it runs: 1 error');

    writeFileSync(join(cwd, 'parts/child.json'), greeter('={{ $json.name }}', rest));
    await call('save');
    expect(await call('run', { input: { name: 'A' } })).toContain('[{"to":"A"}]');
    await call('save_scenario', { name: 'greets', expect: { outputs: { Call: [{ to: 'A' }] } } });
    expect(flowlatch(['test', '.'], { cwd }).stdout).toContain('1 passed');
  },
);

test.each(['child', 'workflow:Child'])(
  'a called workflow is not read through a link out of the folder: %s',
  async (id) => {
    const outside = folderWith({ 'child.json': greeter('From outside', { id: 'child' }) });
    const { cwd, call } = await startServer(TEAM);
    symlinkSync(join(outside, 'child.json'), join(cwd, 'linked.child.json'));
    await call('new_workflow', { name: 'Parent', path: 'parent.json' });
    expect(await call('edit', callerOf(id))).toContain('Not checked');
    expect(await call('run', { input: { name: 'A' } })).not.toContain('From outside');
  },
);
