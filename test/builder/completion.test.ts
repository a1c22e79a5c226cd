import { afterAll, expect, test } from 'vitest';
import { membersOf, selectorOf } from '../../src/builder/parameters/schema.ts';
import { resolveKey } from '../../src/builder/parameters/type-key.ts';
import { installIn } from '../support/builder.ts';
import { folderWith } from '../support/cli.ts';
import { languageServer } from '../support/language-server.ts';

let server;
afterAll(() => server?.stop());

async function offeredIn(name: string, calls: string[]) {
  const folder = folderWith({ [`templates/${name}.ts`]: '' });
  installIn(folder);
  server?.stop();
  server = await languageServer(folder);
  const source = ["import { manual, start, subNode } from 'flowlatch';", ...calls].join('\n');
  return server.completions(`templates/${name}.ts`, source);
}

test.each(['slack@2.3', 'gmail@2.1', 'postgres@2.6'])(
  'every operation of %s offers its parameters',
  async (key) => {
    const { known } = resolveKey(key);
    const choices = (selectorOf(known, 'resource', {})?.choices ?? [undefined]).flatMap((resource) => {
      const chosen = resource ? { resource } : {};
      return selectorOf(known, 'operation', chosen).choices.map((operation) => ({ ...chosen, operation }));
    });
    const calls = choices.map(
      (chosen) => `manual().node('A', '${key}', ${JSON.stringify(chosen).replace('}', ', § }')});`,
    );
    const offered = await offeredIn('all', calls);
    expect(choices.map((chosen, at) => [chosen, offered[at]])).toEqual(
      choices.map((chosen) => [chosen, [...membersOf(known, chosen).keys()].sort()]),
    );
  },
  60_000,
);

test('so do a start, a tool, a question, a default operation and what is inside a parameter', async () => {
  const offered = await offeredIn('others', [
    "start('A', 'postgres@2.6', { operation: 'executeQuery', § });",
    "subNode('A', 'gmailTool@2.1', { operation: 'getAll', § });",
    "manual().askFirst('A', 'slack@2.3', { § });",
    "manual().node('A', 'slack@2.3', { select: 'channel', § });",
    "manual().node('A', 'slack@2.3', { operation: 'post', text: (item) => 'a', otherOptions: { § } });",
    "manual().node('A', 'slack@2.3', { resource: 'channel', operation: '§' });",
    "manual().node('A', 'slack@2.3', { resource: '§' });",
    "manual().node('A', 'slack@2.3', {}, { credentials: { § } });",
    "manual().node('A', 'httpRequest@4.2', { § });",
  ]);
  const wanted = [
    'query',
    'toolDescription',
    'message',
    'channelId',
    'mrkdwn',
    'archive',
    'reaction',
    'slackApi',
    'url',
  ];
  expect(offered).toEqual(wanted.map((name) => expect.arrayContaining([name])));
}, 60_000);
