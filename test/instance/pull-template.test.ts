import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { ROOT } from '../support/cli.ts';
import { opaque } from '../support/secrets.ts';
import { fakeProject } from './project.ts';

const saying = (code: number, words = '') => ({ code, said: expect.stringContaining(words) });
const PATH = 'templates/a.ts';

const SOURCE = `import { chatModel, manual, text, workflow } from 'flowlatch';

const LIMIT = 5; // Kept low.
const model = chatModel('OpenAi', 'gpt-4.1-mini');

const route = manual()
  .set('Input', { review: 'Late', stars: 2 })
  // The prompt is short on purpose.
  .llm('Ask', { model, prompt: (item) => text\`Score this: \${item.review}. Be brief.\` })
  .node('First', 'limit@1', { maxItems: LIMIT })
  .node('Second', 'limit@1', { maxItems: LIMIT })
  .set('Result', (item, $) => ({ review: $('Input').review }));

export default workflow('A', route);
`;

async function pushed(files = { [PATH]: SOURCE }) {
  const project = await fakeProject(files);
  await project.run('build');
  expect(await project.run('push workflows')).toMatchObject(saying(0));
  const at = (name: string) => project.n8n.workflows[0].nodes.find((node) => node.name === name);
  return { ...project, at };
}

test.each([['\n'], ['\r\n']])(
  'puts each edit in its place, and leaves the rest as it is (%j)',
  async (lineEnd) => {
    const { n8n, run, read, at } = await pushed({ [PATH]: SOURCE.replaceAll('\n', lineEnd) });
    at('Ask').parameters.text = "=Rate this: {{ $json.review }}. Be brief, and don't `guess`.";
    at('Ask').retryOnFail = true;
    at('Input').parameters.assignments.assignments[1].value = 3;
    at('OpenAI Chat Model').parameters.model = { __rl: true, mode: 'id', value: 'gpt-5' };
    at('OpenAI Chat Model').parameters.options = { temperature: 0.2 };
    at('Second').parameters.maxItems = 9;
    at('Result').position = [1600, 320];
    n8n.workflows[0].settings.timezone = 'Europe/Berlin';
    expect(await run('pull')).toMatchObject(saying(0, 'applied: "Ask": text, at templates/a.ts:9'));
    expect(read(PATH)).toBe(
      SOURCE.replace('Score', 'Rate')
        .replace('Be brief.` })', "Be brief, and don't \\`guess\\`.`, retryOnFail: true })")
        .replace('stars: 2', 'stars: 3')
        .replace("'gpt-4.1-mini')", "'gpt-5', { options: { temperature: 0.2 } })")
        .replace("'Second', 'limit@1', { maxItems: LIMIT", "'Second', 'limit@1', { maxItems: 9")
        .replace(
          "'A', route)",
          "'A', route, { settings: { executionOrder: 'v1', timezone: 'Europe/Berlin' }, canvas: { Result: { at: [1600, 320] } } })",
        )
        .replaceAll('\n', lineEnd),
    );
    expect(await run('push workflows')).toMatchObject(saying(0));
  },
);

test('edits the template of an export that was built to another folder', async () => {
  const { n8n, run, read } = await fakeProject({ [PATH]: SOURCE });
  await run('build --out out');
  await run('push out');
  n8n.workflows[0].nodes.find(({ name }) => name === 'Second').parameters.maxItems = 9;
  expect(await run('pull')).toMatchObject(saying(0, 'applied'));
  expect(read(PATH)).toContain('maxItems: 9');
  expect(await run('build --out out --check')).toMatchObject(saying(0));
});

test('follows a rename, and a new field in a prompt', async () => {
  const { n8n, run, read, at } = await pushed();
  Object.assign(n8n.workflows[0], JSON.parse(JSON.stringify(n8n.workflows[0]).replaceAll('Input', 'Review')));
  at('Ask').parameters.text += ' Stars: {{ $json.stars }}';
  expect(await run('pull')).toMatchObject(saying(0, 'was renamed'));
  expect(read(PATH)).toBe(
    SOURCE.replaceAll('Input', 'Review').replace('brief.', 'brief. Stars: ${item.stars}'),
  );
  expect(await run('push workflows')).toMatchObject(saying(0));
});

test('keeps a change in the template, lists what has no place, and protects that from push', async () => {
  const { n8n, run, read, replace, at } = await pushed();
  const key = `sk-proj-${opaque(48, 'edit')}`;
  replace(PATH, 'stars: 2', 'stars: 4');
  at('Input').parameters.assignments.assignments[0].value = 'Early';
  at('First').notes = `Use ${key}`;
  at('First').parameters.maxItems = 7;
  n8n.workflows[0].nodes.push({
    id: 'n',
    name: 'New',
    type: 'n8n-nodes-base.noOp',
    typeVersion: 1,
    position: [0, 400],
    parameters: {},
  });
  for (const _ of [1, 2]) {
    const { code, said } = await run('pull');
    expect([code, said.includes(key.slice(-20))]).toEqual([1, false]);
    expect(said.match(/not pulled: .*/g)).toEqual([
      expect.stringContaining('holds a secret'),
      expect.stringContaining('"New" was added'),
    ]);
  }
  expect(read(PATH)).toBe(
    SOURCE.replace("'Late', stars: 2", "'Early', stars: 4").replace('maxItems: LIMIT', 'maxItems: 7'),
  );
  expect(await run('push workflows')).toMatchObject(saying(1, '("First", "New")'));
});

test('does not change another workflow through a file that they share', async () => {
  const shared =
    "import { manual } from 'flowlatch';\nexport const route = manual().set('Input', { word: 'Hello there' });\n";
  const using = (name: string) =>
    `import { workflow } from 'flowlatch';\nimport { route } from './shared.ts';\nexport default workflow('${name}', route);\n`;
  const { run, read, at } = await pushed({
    [PATH]: using('A'),
    'templates/b.ts': using('B'),
    'templates/shared.ts': shared,
  });
  at('Input').parameters.assignments.assignments[0].value = 'Hello you';
  expect(await run('pull')).toMatchObject(saying(1, 'would also change templates/b.ts'));
  expect(read('templates/shared.ts')).toBe(shared);
});

test('a sentence added to the prompt of triage(), and a move, cost a few lines', async () => {
  const template = `import { triage } from 'flowlatch';\nimport { inbox } from './inbox.ts';\n\nexport default triage({ ...inbox, name: 'A' });\n`;
  const { n8n, run, read, at } = await pushed({
    [PATH]: template,
    'templates/inbox.ts': readFileSync(join(ROOT, 'templates/inbox.ts'), 'utf8'),
  });
  const ask = () => n8n.workflows[0].nodes.find(({ type }) => type.endsWith('chainLlm'));
  ask().parameters.text = ask().parameters.text.replace('\n', ' Answer in English.\n');
  at('Manual Trigger').position = [-320, 160];
  expect(await run('pull')).toMatchObject(saying(0, 'applied'));
  expect(await run('push workflows')).toMatchObject(saying(0));
  ask().parameters.text = ask().parameters.text.replace('English', 'German');
  expect(await run('pull')).toMatchObject(saying(0, 'applied'));
  expect(read(PATH)).toMatch(/amend\(triage.*Answer in German.*at: \[-320, 160\]/s);
  expect(read(PATH)).toMatch(/^ {2}wording:.*^ {2}canvas:/ms);
  expect(read(PATH).split('\n').length).toBeLessThan(16);
});
