import { is, manual, open, table, workflow } from 'flowlatch';
import { expect, test } from 'vitest';

const items = manual().code('In', 'return [];');
const seen = table('Seen', { key: 'string' });
const lookUp = { operation: 'get', where: { key: 'a' } };
const back = (chain) => chain.backTo('Loop');
const looping = (body, settings?) => () => workflow('W', items.loop('Loop', body, settings));

test.each([
  (batch) => batch.filter('Lost', (item) => item.keep),
  (batch) => batch.rows('Lost', seen, lookUp),
  (batch) => batch.if('Lost', (item) => item.keep, { true: back, false: open }),
  (batch) => batch.switch('Lost', { a: (item) => is.string.equals(item.kind, 'a') }).to({ a: back }),
  (batch) => batch.code('Try', 'return [];', { onError: (failed) => failed.node('Lost', 'noOp@1') }),
])('refuses a loop that can skip its other batches: %s', (body) => {
  expect(looping(body)).toThrow('lose its last item at "Lost"');
  expect(looping(body, { mayEndEarly: true })).not.toThrow();
});

test('builds an imported loop as it was', () => {
  const route = items.loop('Loop', (batch) => batch.filter('Lost', (item) => item.keep));
  const { nodes } = workflow('W', route, { canvas: { Loop: { at: [0, 0], id: 'from-the-editor' } } });
  expect(nodes.find(({ name }) => name === 'Loop')).toMatchObject({ id: 'from-the-editor' });
});

test.each([
  (batch) => batch.rows('Find', seen, lookUp, { alwaysOutputData: true }),
  (batch) => batch.if('Keep?', (item) => item.keep, { true: back, false: back }),
  (batch) =>
    batch.switch('Kind', { a: (item) => item.a }, { otherwise: true }).to({ a: back, otherwise: back }),
  (batch) => batch.to((all) => all.filter('Some', (item) => item.keep), back),
  (batch) => batch.code('Try', 'return [];', { onError: back }),
  (batch) => batch.code('Try', 'return [];', { onError: (failed) => failed.node('Stop', 'stopAndError@1') }),
])('builds a loop whose every round comes back, or fails the run: %s', (body) => {
  expect(looping(body)).not.toThrow();
});
