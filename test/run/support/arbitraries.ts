// Random settings and items.
import fc from 'fast-check';

export const one = fc.constantFrom;
export const flag = fc.boolean();
export const some = (entry, maxLength = 2) => fc.array(entry, { minLength: 1, maxLength });
/** Each of the fields may be left out. */
export const partly = (fields) => fc.record(fields, { requiredKeys: [] });
export const given = (fields) =>
  fc.record(
    Object.fromEntries(
      Object.entries(fields).map(([key, value]) => [key, value instanceof fc.Arbitrary ? value : one(value)]),
    ),
  );
export const of = (type, versions, parameters, more = {}) =>
  given({ type, typeVersion: one(...versions), parameters: given(parameters), ...more });

const FILES = [
  { data: { data: 'aGk=', mimeType: 'text/plain', fileName: 'a.txt' } },
  { data: { data: 'e30=', mimeType: 'application/json' }, other: { data: 'eA==', mimeType: 'text/plain' } },
];

const json = fc.record(
  {
    n: one(1, 2, 10, 0, 2.5),
    text: one('a', 'B', 'b', '10', '2', ''),
    inner: given({ a: one(1, 2), b: one('x', 'y', null) }),
    mixed: one(1, '1', true, 'true', null, '', 0, 'a', [], [1], '[1]', { a: 1 }),
    list: one([], [1, 2], [1, null], ['x'], [{ c: 1 }, { c: 2 }]),
    'dot.ted': one(1, 2),
  },
  { requiredKeys: ['n', 'text', 'inner'] },
);
export const items = fc.array(fc.record({ json, binary: one(...FILES) }, { requiredKeys: ['json'] }), {
  minLength: 1,
  maxLength: 6,
});
