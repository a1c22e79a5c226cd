import { createRequire } from 'node:module';
import { expect, test } from 'vitest';
import { z } from 'zod';
import * as mini from 'zod/mini';
import { z as z3 } from 'zod/v3';
import { describeContract } from '../../../src/builder/contract/wording.ts';
import { contract } from '../../../src/builder/contract/zod.ts';

test.each([
  [z.string().refine(Boolean), '.refine()'],
  [z.string().trim(), '.trim()'],
  [z.string().transform(Number), '.transform()'],
  [z.string().default('a'), '.default()'],
  [z.string().catch('a'), 'catch'],
  [z.string().min(1, 'too short'), '`reasons`'],
  [z.string().optional().refine(Boolean), '.refine()'],
  [z.coerce.number(), 'z.coerce'],
  [z.number().multipleOf(0.1), 'multiple_of'],
  [z.int32(), 'int32'],
  [z.url(), 'url'],
  [z.ipv6(), 'ipv6'],
  [z.date(), 'date'],
  [z.any(), 'any'],
  [z.literal(1n), 'literal'],
  [z.looseObject({}), 'further keys'],
  [z.union([z.string(), z.number()]), 'union'],
  [z.xor([z.literal('a'), z.literal('a')]), 'union'],
  [z.array(z.record(z.string(), z.string())), 'record'],
])('refuses what it cannot check, and names the field (%#)', (schema, feature) => {
  const read = () => contract(z.object({ field: schema }));
  expect(read).toThrow(/record\.field(\[\])? cannot be checked/);
  expect(read).toThrow(feature);
});

test('refuses a schema that holds itself', () => {
  const tree = z.object({
    name: z.string(),
    get children() {
      return z.array(tree);
    },
  });
  expect(() => contract(tree)).toThrow(/holds itself/);
});

test.each([
  [{ copied: ['nope'] }, 'no field "nope"'],
  [{ rule: [] }, 'no option "rule"'],
  [{ byProfile: { label: { p: ['c'] } } }, 'the value "c"'],
  [
    { rules: [{ when: { lable: 'a' }, require: { label: 'b' }, reason: '' }] },
    '"lable", which is none of its fields',
  ],
  [{ rules: [{ when: { label: 'c' }, require: { label: 'b' }, reason: '' }] }, 'the value "c"'],
  [{ rules: [{ when: { label: { below: 1 } }, require: { label: 'b' }, reason: '' }] }, 'no value, list'],
  [{ rules: [{ when: {}, reason: '' }] }, 'lacks its'],
])('refuses the options %j', (options, message) => {
  expect(() => contract(z.object({ label: z.enum(['a', 'b']) }), options)).toThrow(message);
});

test('reads any copy of zod 4, and says what to do with zod 3', () => {
  const other = createRequire(import.meta.url)('zod').z;
  const ours = contract(z.object({ a: z.string().min(2) }));
  expect(other.ZodString).not.toBe(z.ZodString);
  expect(contract(other.object({ a: other.string().min(2) }))).toEqual(ours);
  expect(contract(mini.object({ a: mini.string().check(mini.minLength(2)) }))).toEqual(ours);
  expect(() => contract(z3.object({ a: z3.string() }))).toThrow("'zod/v4'");
});

test('tells the model every field, profile and rule', () => {
  const schema = z.object({
    item_id: z.string(),
    label: z.string(),
    score: z.number().min(0).max(1).describe('how sure you are').nullable(),
    tags: z
      .array(z.enum(['x', 'y']))
      .max(2)
      .optional(),
  });
  const rules = [{ when: { score: { below: 0.5 } }, require: { label: 'unknown' }, reason: '' }];
  expect(
    describeContract(
      contract(schema, { copied: ['item_id'], byProfile: { label: { mail: ['spam', 'unknown'] } }, rules }),
    ).split('\n'),
  ).toEqual([
    '- item_id: an exact copy of INPUT_ITEM_ID',
    '- label: a value listed below for INPUT_PROFILE',
    '- score: a number that is at least 0 and is at most 1, or null; how sure you are',
    '- tags: a list of at most 2 entries, each one of x, y; may be left out',
    '',
    'Values of label, by profile:',
    '- mail: spam, unknown',
    '',
    'When score is below 0.5, label must be unknown.',
  ]);
});
