import { chatModel, lint, manual, run, text, workflow } from 'flowlatch';
import { expect, test } from 'vitest';

const drafts = () =>
  manual()
    .code('Topics', "return [{ json: { topic: 'a' } }, { json: { topic: 'b' } }, { json: { topic: 'c' } }];")
    .llm('Draft', {
      model: chatModel('OpenAi', 'gpt-4.1-mini'),
      prompt: (item) => text`Write on ${item.topic}`,
    });
const post = (name) => (chain) => chain.node(name, 'twitter@2', { text: (item) => item.text });
const message = (item) => item.text;
const APPS = {
  'slack@2.3': { select: 'channel', channelId: { mode: 'name', value: '#posts' } },
  'gmail@2.1': { sendTo: 'desk@example.com', subject: 'May this be posted?' },
  'telegram@1.2': { chatId: '1' },
  'microsoftTeams@2': { chatId: { mode: 'id', value: '1' } },
};
const asking = (type = 'slack@2.3', branches = { yes: post('Post') }) =>
  workflow('Posts', drafts().askFirst('Post?', type, { ...APPS[type], message }, { hours: 24, ...branches }));
const findingsIn = (built) => lint(JSON.stringify(built), { preset: 'team' }).findings;

test.each(Object.keys(APPS))('through %s, team finds nothing', (type) => {
  expect(findingsIn(asking(type))).toEqual([]);
});

test('an action after a no is still an error', () => {
  expect(findingsIn(asking('slack@2.3', { yes: post('Post'), no: post('Anyway') }))).toMatchObject([
    { rule: 'unapproved-action', node: 'Anyway', severity: 'error' },
  ]);
});

test('each item is asked about, and only a yes to its own question acts, even if the action gives nothing', async () => {
  const said = (decision, question) => ({ data: { 'Go ahead?': decision, question } });
  const { sent, status } = await run(asking(), {
    replies: ['A', 'B', 'C'],
    answers: { 'Post?': [said('yes', '0'), said('yes', '0'), said('no', '1'), said('yes', '2')], Post: [[]] },
  });
  expect(status).toBe('success');
  expect(
    sent.map(({ node, parameters }) => `${node} ${(parameters.message ?? parameters.text) as string}`),
  ).toEqual(['Post? A', 'Post A', 'Post? B', 'Post? B', 'Post? C', 'Post C']);
});

test.each([
  [() => asking('httpRequest@4.2'), 'cannot send a form and wait'],
  [() => asking('chat@1.3'), 'cannot send a form and wait'],
  [() => asking('slack@2.3', {}), 'needs `hours`, a number above 0, and `yes`'],
])('%s is refused', (build, sentence) => {
  expect(build).toThrow(sentence);
});
