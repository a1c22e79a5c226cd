import fc from 'fast-check';
import { findNodeAtLocation, parseTree } from 'jsonc-parser';
import { expect, test } from 'vitest';
import { locate, positionsIn } from '../../src/export/locate.ts';

function pathsIn(value: unknown, path: (string | number)[] = []): (string | number)[][] {
  if (typeof value !== 'object' || value === null) return [path];
  const inner = Object.entries(value).flatMap(([key, child]) =>
    pathsIn(child, [...path, Array.isArray(value) ? Number(key) : key]),
  );
  return [path, ...inner];
}

test('finds any value where a full JSON parser does', () => {
  const property = fc.property(
    fc.jsonValue({ stringUnit: 'binary-ascii' }),
    fc.nat(4),
    fc.nat(),
    (value, indent, pick) => {
      const text = JSON.stringify(value, null, indent);
      const paths = pathsIn(value);
      const path = paths[pick % paths.length]!;
      const { offset, length } = findNodeAtLocation(parseTree(text)!, [...path])!;
      expect(locate(text, 0, [{ path }])).toEqual([{ start: offset, end: offset + length }]);
    },
  );
  fc.assert(property, { seed: 1, numRuns: 500 });
});

test('steps over a string with very many escapes', () => {
  const text = JSON.stringify([{ a: '"]'.repeat(5000) }, 7]);
  expect(locate(text, 0, [{ path: [1] }])).toEqual([{ start: text.length - 2, end: text.length - 1 }]);
});

test.each([
  ['a string that is longer than one search sees', { a: '"]'.repeat(100_000) }],
  [
    'a list that is longer than one search sees',
    Array.from({ length: 30_000 }, (_, at) => ({ at, text: `]${at}` })),
  ],
  ['a value that is deeper than one search goes', JSON.parse(`${'[{"a":'.repeat(20)}"}"${'}]'.repeat(20)}`)],
])('steps over %s', (_, value) => {
  const text = JSON.stringify([value, 7]);
  expect(locate(text, 0, [{ path: [1] }])).toEqual([{ start: text.length - 2, end: text.length - 1 }]);
});

test('finds characters inside a string with escapes', () => {
  const text = '{"code":"a\\n\\u00e9 fetch()"}';
  const [span] = locate(text, 0, [{ path: ['code'], span: { start: 4, end: 9 } }]);
  expect(text.slice(span!.start, span!.end)).toBe('fetch');
});

test('gives the value around a path that is not written', () => {
  expect(locate('{"a":{"b":1}}', 0, [{ path: ['a', 'c', 'd'] }])).toEqual([{ start: 5, end: 12 }]);
});

test.each(['\n', '\r\n', '\r'])('counts lines that end in %j', (lineBreak) => {
  const text = ['a', 'bc', 'def'].join(lineBreak);
  const positionAt = positionsIn(text);
  expect([positionAt(text.indexOf('f')), positionAt(text.indexOf('b'))]).toEqual([
    { line: 3, column: 3 },
    { line: 2, column: 1 },
  ]);
});
