import { expect, test } from 'vitest';
import { lint } from '../../src/lint/lint.ts';
import { exportText } from '../support/lint.ts';
import { afterModel, branch, code, editFields, sendMail } from '../support/nodes.ts';

const call = { type: 'httpRequest', parameters: { url: '={{ $json.url }}', method: '={{ $json.verb }}' } };
const inRow = (...steps) => {
  const nodes = {
    Start: 'manualTrigger',
    ...Object.fromEntries(steps.map((node, at) => [`Step${at}`, node])),
  };
  return { nodes, routes: [Object.keys(nodes).join(' > ')] };
};
const fields = (changes = {}) =>
  editFields({ url: 'https://example.com/', verb: 'GET', note: 'a', ...changes });
const viaBase = (base: string) => inRow(editFields({ base }), fields({ url: '={{ $json.base }}/a' }), call);
const viaCode = (url: string) => inRow(code(`const url = '${url}'; return [{ json: { url } }];`), call);
const mail = (fields) =>
  inRow(editFields(fields), sendMail('={{ $json.text }}', { sendTo: '={{ $json.to }}' }));
const loop = (left: string) => afterModel({ Again: branch(left, 'lt', 3) }, ['Ask > Again > Ask']);

function returning(before, after): string[] {
  const baseline = lint(exportText(before), { withDigests: true }).findings;
  return lint(exportText(after), { baseline }).findings.map(({ rule }) => rule);
}

test.each([
  ['a host in Edit Fields', inRow(fields(), call), inRow(fields({ url: 'https://example.org/' }), call)],
  ['a method in Edit Fields', inRow(fields(), call), inRow(fields({ verb: 'DELETE' }), call)],
  ['a host two nodes away', viaBase('https://example.com'), viaBase('https://example.org')],
  ['a host in code', viaCode('https://example.com'), viaCode('https://example.org')],
  ['a recipient in Edit Fields', mail({ to: 'a@example.com' }), mail({ to: 'b@example.org' })],
  ['a node that is switched on', inRow(fields(), { ...call, disabled: true }), inRow(fields(), call)],
  ['a node that is connected', { ...inRow('noOp', call), routes: ['Start > Step0'] }, inRow('noOp', call)],
])('a baseline does not hide an action after a change to %s', (_, before, after) => {
  expect(returning(before, after)).toContain('external-action');
});

test('a baseline does not hide a model loop that has lost its bound', () => {
  expect(returning(loop('={{ $runIndex }}'), loop('={{ $json.text.length }}'))).toContain('model-loop');
});

test.each([
  [inRow(fields(), call), inRow(fields({ note: 'b' }), call)],
  [mail({ to: 'a@example.com', text: 'a' }), mail({ to: 'a@example.com', text: 'b' })],
])('a change to another field leaves the action hidden', (before, after) => {
  expect(returning(before, after)).toEqual([]);
});
