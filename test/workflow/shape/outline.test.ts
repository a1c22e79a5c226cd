import { expect, test } from 'vitest';
import { codeScript } from '../../../src/workflow/script/script.ts';
import { outlineOf } from '../../../src/workflow/shape/outline.ts';

const keysOf = (source: string) => {
  const outline = outlineOf(codeScript(source, 'javascript').text);
  return outline && [...outline.keys()];
};

test.each([
  ['return [{ json: { a: 1, b, "c d": f(x, y) } }];', ['a', 'b', 'c d']],
  ['return { a: { inner: 1, other }, b: [x, y] };', ['a', 'b']],
  ["return { a: 'x, y: z', // c, d\n b: `${e}, f` };", ['a', 'b']],
  ['return { json: { ...$json, a: x ? y : z } };', ['a']],
  ['return rows;', []],
  ['return { ...parsed, a: 1 };', undefined],
  ['return rows.map((row) => ({ json: row }));', undefined],
  ['return items;', undefined],
])('outlines %s', (source, keys) => expect(keysOf(source)).toEqual(keys));
