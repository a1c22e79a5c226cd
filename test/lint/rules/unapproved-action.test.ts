import { expect, test } from 'vitest';
import { findingsOf } from '../../support/lint.ts';
import { afterModel, agent, branch, code, sendMail } from '../../support/steps.ts';

const Send = sendMail("={{ $('Ask').item.json.text }}");
const Approve = sendMail('={{ $json.text }}', {
  operation: 'sendAndWait',
  approvalOptions: { values: { approvalType: 'double' } },
});
const Yes = branch('={{ $json.data.approved }}');
const Tool = { ...sendMail("={{ $fromAI('body') }}"), type: 'gmailTool' };
const Form = { type: 'wait', parameters: { resume: 'form' } };
const Answer = branch('={{ $json.decision }}', 'equals', 'yes');

const found = (nodes, routes) =>
  findingsOf('unapproved-action', afterModel(nodes, routes), { preset: 'team' }).map(({ node }) => node);

test.each([
  ['an answer that is never tested', { Approve, Send }, ['Ask > Approve > Send'], 'Send'],
  ['the declined branch', { Approve, Yes, Send }, ['Ask > Approve > Yes', 'Yes:1 > Send'], 'Send'],
  ['the other answers to a form', { Form, Answer, Send }, ['Ask > Form > Answer', 'Answer:1 > Send'], 'Send'],
  [
    'a model that approves itself',
    { Yes: branch('={{ $json.text }}', 'equals', 'yes'), Send },
    ['Ask > Yes > Send'],
    'Send',
  ],
  ['an acting tool', { Ask: agent(), Tool }, ['Tool > Ask'], 'Tool'],
])('finds %s', (_, nodes, routes, node) => expect(found(nodes, routes)).toEqual([node]));

test.each([
  ['a tested yes', { Approve, Yes, Send }, ['Ask > Approve > Yes > Send']],
  [
    'a form whose answer is validated and tested',
    {
      Form,
      Check: code("return { decision: $json.decision, valid: ['yes', 'no'].includes($json.decision) }"),
      Valid: branch('={{ $json.valid }}'),
      Answer,
      Send,
    },
    ['Ask > Form > Check > Valid > Answer > Send'],
  ],
  ['a tool behind a review', { Ask: agent(), Tool, Review: 'slackHitlTool' }, ['Tool > Review > Ask']],
  [
    'an answer to the caller',
    {
      Reply: {
        type: 'respondToWebhook',
        parameters: { respondWith: 'text', responseBody: '={{ $json.text }}' },
      },
    },
    ['Ask > Reply'],
  ],
  ['a fixed message', { Send: sendMail('Done') }, ['Ask > Send']],
])('accepts %s', (_, nodes, routes) => expect(found(nodes, routes)).toEqual([]));
