import { expect, test } from 'vitest';
import { findingsOf } from '../../support/lint.ts';

const found = (...steps) =>
  findingsOf('response-mode', {
    nodes: Object.fromEntries(steps.map((step, at) => [`N${at}`, step])),
    routes: [steps.map((_, at) => `N${at}`).join(' > ')],
  });
const hook = (responseMode, rest = {}) => ({ type: 'webhook', parameters: { responseMode }, ...rest });
const chat = (parameters) => ({ type: 'chatTrigger', parameters });
const WITH_NODES = { options: { responseMode: 'responseNodes' } };
const RESPOND = 'respondToWebhook';

test.each([
  [[hook('responseNode'), 'noOp'], 'none follows'],
  [[hook('responseNode'), { type: RESPOND, disabled: true }], 'deactivated'],
  [[hook('lastNode'), RESPOND, RESPOND], 'every call gets an error'],
  [['formTrigger', RESPOND], 'a form cannot answer'],
  [['scheduleTrigger', RESPOND, RESPOND], 'only after a Webhook'],
  [['manualTrigger', 'form'], 'only after an n8n Form Trigger'],
  [['formTrigger', { type: 'form', parameters: { operation: 'completion' } }, 'form'], 'ends the form'],
  [[chat({}), 'chat'], 'not set to answer'],
  [[chat({ public: true, mode: 'webhook', ...WITH_NODES }), 'chat'], 'embedded'],
])('finds %j', (steps, cause) => {
  expect(found(...steps)).toMatchObject([{ severity: 'error', message: expect.stringContaining(cause) }]);
});

test('only warns where version 1 ignores the response', () => {
  expect(found(hook('onReceived', { typeVersion: 1 }), RESPOND)).toMatchObject([{ severity: 'warning' }]);
});

test.each([
  [[hook('streaming'), RESPOND]],
  [
    [
      hook('onReceived'),
      { type: 'wait', parameters: { resume: 'webhook', responseMode: 'responseNode' } },
      RESPOND,
    ],
  ],
  [[chat(WITH_NODES), 'chat']],
  [['noOp', RESPOND]],
])('passes %j', (steps) => expect(found(...steps)).toEqual([]));

test.each([
  ['scheduleTrigger', ['warning']],
  ['n8n-nodes-other.callTrigger', []],
])('version 1 of Respond to Webhook after %s', (trigger, expected) => {
  expect(found(trigger, { type: RESPOND, typeVersion: 1 }).map(({ severity }) => severity)).toEqual(expected);
});
