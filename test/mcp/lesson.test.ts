import { expect, test } from 'vitest';
import { toWorkflow } from '../../src/export/workflow.ts';
import lab from '../../workflows/lab.json' with { type: 'json' };
import { flowlatch } from '../support/cli.ts';
import { startServer } from './client.ts';

const lesson = toWorkflow(JSON.parse(JSON.stringify(lab)));

const SEARCHES = [
  'manual trigger',
  'edit fields',
  'basic llm chain',
  'openai chat model',
  'code',
  'if',
  'data table',
];

test("an agent builds the lesson's workflow from nothing, mends three mistakes from the answers, and passes the exit check", async () => {
  const { cwd, call, refused } = await startServer();
  await call('new_workflow', { name: lesson.name });

  const found = await Promise.all(
    SEARCHES.map(async (query) => (await call('search_nodes', { query })).split(' ')[0]),
  );
  expect(new Set(found)).toEqual(new Set(lesson.nodes.map(({ type }) => type)));

  // A misspelt parameter. The refusal lists the real ones.
  const { text, ...others } = lesson.byName.get('Model Attempt 1')!.parameters;
  const first = { name: 'Model Attempt 1', type: 'chainLlm' };
  const misspelt = await refused('add_node', { ...first, parameters: { ...others, txt: text } });
  const spelling = /there it has (.*)/
    .exec(misspelt)![1]!
    .split(', ')
    .find((name) => /^t.xt$/.test(name))!;
  expect(await call('add_node', { ...first, parameters: { ...others, [spelling]: text } })).toContain(
    'Added',
  );

  for (const { name, type, version, parameters } of lesson.nodes) {
    if (name !== first.name) await call('add_node', { name, type, version, parameters });
  }
  for (const { from, to, kind, output } of lesson.connections) {
    if (to.name === 'Human Review Row') continue;
    // The model is given from the chain's side, and the server turns it round.
    await call(
      'connect_nodes',
      kind === 'main' ? { from: from.name, to: to.name, output } : { from: to.name, to: from.name },
    );
  }

  // No output of an If. The refusal names them.
  const back = { from: 'Attempt 2 Valid?', to: 'Model Attempt 1' };
  const output = /or "(\w+)" as output/.exec(await refused('connect_nodes', back))![1];

  // A loop. The answer's route ends with the connection to delete.
  const looping = await call('connect_nodes', { ...back, output });
  expect(await refused('save', { path: 'triage.json' })).toContain('error[model-loop]');
  const [, from, to] = /caused error\[model-loop\].* > (.*?) \(false\) > (.*?)\. Fix/.exec(looping)!;
  expect(await call('disconnect_nodes', { from, to })).toContain('cleared [model-loop]');
  await call('connect_nodes', { from, to: 'Human Review Row', output });

  expect(await call('lint')).not.toMatch(/error\[|warning\[/);
  expect(await call('run', { replies: ['It seems relevant.'] })).toContain('AI review queue: 1 row');
  expect(await call('diff')).toContain('+ Write Human Review');
  await call('save', { path: 'triage.json' });

  const { stdout } = flowlatch(['grade', 'triage.json', '--strict', '--format', 'json'], { cwd });
  expect(JSON.parse(stdout).submissions).toMatchObject([{ verdict: 'pass' }]);
});
