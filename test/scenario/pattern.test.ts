import { expect, test } from 'vitest';
import { differences } from '../../src/scenario/pattern.ts';

test.for([
  [1, 1, '1'],
  [null, null, undefined],
  [{ a: 1 }, { a: 1, b: 2 }, { b: 2 }],
  [{}, { a: 1 }, undefined],
  [[{ a: 1 }], [{ a: 1 }], [{ a: 1 }, { a: 1 }]],
  [[], [], [{}]],
  [{ a: 1 }, '{"a": 1}', '{"a": 2}'],
  [{ equals: { a: 1 } }, { a: 1 }, { a: 1, b: 2 }],
  [{ equals: [] }, [], {}],
  [{ contains: 'T-1' }, 'see T-1', 'see T-2'],
  [{ contains: ['a', 'b'] }, 'b and a', 'a'],
  [{ contains: 'T-1' }, { deep: [{ text: 'see T-1' }] }, { 'T-1': 1 }],
  [{ contains: { id: 2 } }, [{ id: 1 }, { id: 2 }], [{ id: 1 }]],
  [{ contains: { equals: 'bug' } }, ['bug'], ['debug']],
  [{ not: { contains: 'secret' } }, ['a prompt'], ['a secret in a prompt']],
  [{ contains: 1 }, [1], [12]],
  [{ matches: '^T-\\d+$' }, 'T-12', 'T-12a'],
  [{ matches: 'undefined' }, 'undefined', undefined],
  [{ asText: 'TRUE' }, true, false],
  [{ asText: '0.50' }, 0.5, '0.5'],
  [{ oneOf: ['a', { atLeast: 3 }] }, 4, 'b'],
  [{ not: { contains: 'x' } }, 'y', 'x'],
  [{ exists: true }, 0, null],
  [{ exists: false }, undefined, ''],
  [{ length: { atMost: 2 } }, [1, 2], 'abc'],
  [{ atLeast: 1, atMost: 2 }, 2, 3],
  [{ atLeast: 1 }, 1, '2'],
  [{ length: 3 }, { length: 3 }, { length: 4 }],
  [{ constructor: { exists: false } }, {}, { constructor: 1 }],
])('%j takes %j, and not %j', ([pattern, fitting, other]) => {
  expect(differences(pattern, fitting)).toEqual([]);
  expect(differences(pattern, other)).not.toEqual([]);
});

test('each difference has its path, and a missing field the likely one', () => {
  expect(differences([{ a: 1, staus: 'x' }], [{ a: 2, status: 'x' }])).toEqual([
    { path: [0, 'a'], expected: 1, got: 2 },
    { path: [0, 'staus'], expected: 'x', got: undefined, likely: 'status' },
  ]);
});

test('a test that is misspelt or given the wrong thing is refused, even under `not`', () => {
  expect(() => differences({ not: { contans: 'x' } }, 'x')).toThrow('did you mean "contains"?');
  expect(() => differences({ matches: '(' }, 'x')).toThrow('takes a regular expression');
  expect(() => differences({ not: { atLeast: 'two' } }, 3)).toThrow('takes a number');
});
