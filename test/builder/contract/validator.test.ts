import { compileFunction } from 'node:vm';
import fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { z } from 'zod';
import { validatorFor } from '../../../src/builder/contract/validator.ts';
import { contract } from '../../../src/builder/contract/zod.ts';
import { record as lesson } from '../../../templates/contract.ts';

function judgeOf(given) {
  const validate = compileFunction(validatorFor(given), ['$json']);
  return (reply, input = {}) =>
    validate({ ...input, raw: typeof reply === 'string' ? reply : JSON.stringify(reply) }).json;
}

const SOURCE = { item_id: 'PAPER-SYN-031', profile: 'lab_paper' };
const GOOD = {
  item_id: 'PAPER-SYN-031',
  summary: 'x'.repeat(20),
  category: 'relevant',
  review_required: false,
};
const LENGTH = 'summary must be a 20-240 character string';

describe("the lesson's contract", () => {
  const judge = judgeOf(lesson);

  test('keeps the input, and adds the record', () => {
    expect(judge(GOOD, SOURCE)).toEqual({
      ...SOURCE,
      raw: JSON.stringify(GOOD),
      valid: true,
      reason: 'OK',
      record: GOOD,
    });
  });

  test('gives its reasons in order, as each fault is mended', () => {
    let reply = { item_id: 'other', summary: 'short', category: 'delivery', review_required: 'no', extra: 1 };
    const mends = [
      {},
      { extra: undefined },
      { item_id: GOOD.item_id },
      { summary: GOOD.summary },
      { category: 'needs_review' },
      { review_required: false },
      { review_required: true },
    ];
    expect(mends.map((mend) => judge((reply = { ...reply, ...mend }), SOURCE).reason)).toEqual([
      'fields must match the contract exactly',
      'item_id must match the source',
      LENGTH,
      'category is not allowed for this profile',
      'review_required must be boolean',
      'needs_review category requires human review',
      'OK',
    ]);
  });

  test.each([
    ['The paper seems relevant, so I would include it.', /not valid JSON/],
    [`\`\`\`json\n${JSON.stringify(GOOD)}\n\`\`\``, /not valid JSON/],
    ['', /JSON/],
    ...['null', '[]', '0', '"text"', 'true'].map((reply) => [reply, /^response must be one JSON object$/]),
    [{ ...GOOD, summary: undefined }, /^fields must match the contract exactly$/],
    [{ ...GOOD, summary: 'x'.repeat(19) }, LENGTH],
    [{ ...GOOD, summary: 'x'.repeat(241) }, LENGTH],
    [{ ...GOOD, summary: '😀'.repeat(121) }, LENGTH],
    [{ ...GOOD, category: ['relevant'] }, /^category is not allowed/],
  ])('rejects %j', (reply, reason) => {
    const verdict = judge(reply, SOURCE);
    expect(verdict).toMatchObject({ valid: false, record: null });
    expect(verdict.reason).toMatch(reason);
  });

  test.each(['x'.repeat(240), '😀'.repeat(10)])('counts a length as JavaScript does', (summary) => {
    expect(judge({ ...GOOD, summary }, SOURCE).valid).toBe(true);
  });

  test.each(['company_email', 'constructor', undefined])(
    'allows no lab category for the profile %s',
    (profile) => {
      expect(judge(GOOD, { ...SOURCE, profile }).reason).toBe('category is not allowed for this profile');
    },
  );
});

/** Schemas, each with values on and around its edges. */
const KINDS = [
  [z.string().min(2).max(4).min(1), ['a', 'ab', 'abcd', 'abcde']],
  [z.string().length(2).startsWith('.').endsWith('$'), ['.$', 'a$', '.a', '.a$']],
  [z.string().regex(/^a\/b'$/i), ["a/b'", "A/B'", 'a/b']],
  [z.string().includes('a.'), ['ba.', 'ab']],
  [z.email(), ['a@example.org', 'a@b']],
  [z.iso.date(), ['2024-02-29', '2023-02-29']],
  [z.number().gt(0).lte(1), [0, 0.5, 1, 1.5]],
  [z.int().gte(-2).lt(6).multipleOf(2), [-4, -2, 1, 4, 4.5, 6]],
  [z.boolean(), [true, false, 'true']],
  [z.enum(["it's", '}}', 'a\\b']), ["it's", '}}', 'a\\b', 'ab']],
  [z.union([z.literal(1), z.literal('1'), z.null()]), [1, '1', 2]],
  [z.string().min(1).nullable(), ['', 'a', null]],
  [z.number().optional(), [1, undefined]],
  [z.array(z.array(z.int()).max(1)).min(1), [[], [[]], [[1]], [[1, 2]], [[0.5]], [1]]],
  [
    z.strictObject({ a: z.boolean(), b: z.int().optional() }),
    [{ a: true }, { a: true, b: 1 }, { b: 1 }, { a: true, c: 1 }],
  ],
];

test('the validator agrees with zod on any contract and any reply', () => {
  const names = fc.uniqueArray(fc.constantFrom('a', 'b', 'a,b', "it's", 'length', 'two words', '0'), {
    minLength: 1,
    maxLength: 3,
  });
  const trial = names.chain((keys) =>
    fc.tuple(
      ...keys.map((key) =>
        fc
          .constantFrom(...KINDS)
          .chain(([schema, values]) =>
            fc.tuple(
              fc.constant(key),
              fc.constant(schema),
              fc.oneof(
                { weight: 9, arbitrary: fc.constantFrom(...values) },
                { weight: 1, arbitrary: fc.jsonValue({ stringUnit: 'grapheme-ascii' }) },
              ),
            ),
          ),
      ),
    ),
  );
  const damage = fc.option(fc.oneof(fc.json(), fc.string()), { freq: 2, nil: undefined });
  const seen = { true: 0, false: 0 };
  fc.assert(
    fc.property(trial, damage, fc.boolean(), (fields, other, isDamaged) => {
      const schema = z.strictObject({
        id: z.literal(1),
        ...Object.fromEntries(fields.map(([key, kind]) => [key, kind])),
      });
      const raw =
        (isDamaged ? other : undefined) ??
        JSON.stringify({ id: 1, ...Object.fromEntries(fields.map(([key, , value]) => [key, value])) });
      const parsed = z
        .string()
        .transform((text, context) => {
          try {
            return JSON.parse(text);
          } catch {
            context.addIssue('no JSON');
          }
        })
        .pipe(schema)
        .safeParse(raw);
      const verdict = judgeOf(contract(schema))(raw);
      expect([verdict.valid, verdict.record]).toEqual([parsed.success, parsed.data ?? null]);
      seen[verdict.valid]++;
    }),
    { seed: 2, numRuns: 4000 },
  );
  expect(Math.min(seen.true, seen.false)).toBeGreaterThan(400);
});

test.each([
  [{ label: 'a', score: 0.5, ask: false }, 'unsure'],
  [{ label: 'a', score: 0.5, ask: true }, 'OK'],
  [{ label: 'a', score: 0.85, ask: false }, 'OK'],
  [{ label: 'a', score: null, ask: false }, 'OK'],
  [{ label: 'b', score: null, ask: false }, "b's need a score"],
  [{ label: 'c', score: 1, ask: true }, "b's need a score"],
  [{ label: 'c', score: 1, ask: 1 }, 'yes or no'],
])('rules across fields judge %j', (reply, reason) => {
  const ruled = contract(
    z.object({ label: z.enum(['a', 'b', 'c']), score: z.number().nullable(), ask: z.boolean() }),
    {
      reasons: { ask: 'yes or no' },
      rules: [
        { when: { score: { below: 0.85 } }, require: { ask: true }, reason: 'unsure' },
        {
          when: { label: ['b', 'c'] },
          require: { score: { not: null }, ask: false },
          reason: "b's need a score",
        },
      ],
    },
  );
  expect(judgeOf(JSON.parse(JSON.stringify(ruled)))(reply).reason).toBe(reason);
});
