import { expect, test } from 'vitest';
import { outlineOf } from '../../../src/analysis/shape/outline.ts';
import { codeScript } from '../../../src/script/script.ts';

const keysOf = (source: string) => {
  const outline = outlineOf(codeScript(source, 'javascript').text);
  return outline?.fields && [...outline.fields.keys()];
};

test('follows objects inside, and a spread of the input', () => {
  const outline = outlineOf('return { ...$json, order: { id: 1 }, total };');
  expect(outline?.keepsInput).toBe(true);
  expect([...outline!.fields!]).toEqual([
    ['order', { inside: new Map([['id', {}]]) }],
    ['total', {}],
  ]);
});

test.each([
  ['return [{ json: { a: 1, b, "c d": f(x, y) } }];', ['a', 'b', 'c d']],
  ['return { a: { inner: 1, other }, b: [x, y] };', ['a', 'b']],
  ["return { a: 'x, y: z', // c, d\n b: `${e}, f` };", ['a', 'b']],
  ['return { json: { ...$json, a: x ? y : z } };', ['a']],
  ['rows.push({ a: 1 }); return rows;', []],
  ['return rows;', undefined],
  ['return { ...parsed, a: 1 };', undefined],
  ['return rows.map((row) => ({ json: row }));', undefined],
  ['return items;', undefined],
])('outlines %s', (source, keys) => expect(keysOf(source)).toEqual(keys));
