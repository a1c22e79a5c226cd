// The rubric file, version 1. Every later release must open what this accepts: add optional keys freely.
import { z } from 'zod';
import type { Json } from '../../common/json.ts';
import { scenarioSchema, setupSchema } from '../../scenario/schema.ts';
import { KINDS } from '../roles.ts';

const text = z.string().min(1);
const texts = z.array(text);
const fields = z.record(z.string(), z.unknown() as z.ZodType<Json>);
const { name, examples, expect } = scenarioSchema.shape;

const expectation = expect
  .unwrap()
  .extend({
    has: texts.describe('Nodes that the workflow must have.').optional(),
    lacks: texts.describe('Nodes that it must not have.').optional(),
    computed: z.record(z.string(), texts).describe('By Data Table, cells that are not typed in.').optional(),
    spelled: texts.describe("Data Tables that, under this name, have the rubric's column names.").optional(),
  })
  .meta({ id: 'rubricExpect' });

const criterion = z
  .strictObject({
    id: text.describe('Names the check for `needs` and in reports. Checks with one id count as one.'),
    title: text.describe('The mistake, in a few words.'),
    points: z.number().positive().describe('Left out, failing it fails the whole exercise.'),
    level: z.enum(['fail', 'review', 'note']).describe('What it is to fail it. Left out, it is fail.'),
    feedback: text.describe('What to do, where flowlatch cannot name a node and a field.'),
    revisit: text.describe('The part of the course to read again.'),
  })
  .partial();

const check = criterion.extend({
  needs: texts.describe('Earlier checks that must have passed.').optional(),
  expect: expectation.optional(),
  never: expectation.describe('The check fails if this holds.').optional(),
  unless: expectation.describe('The check also passes if this holds.').optional(),
});

const scenario = check.extend({
  name,
  ...setupSchema.shape,
  examples,
  record: fields.describe("Values to put in place of those in the student's record.").optional(),
  trace: z
    .literal('prose')
    .describe('An execution in which no reply is JSON shows this scenario.')
    .optional(),
  checks: z.array(check.required({ id: true })).optional(),
});

const role = z
  .strictObject({
    does: z.enum(Object.keys(KINDS)),
    type: text.describe("The end of n8n's type name, such as gmail."),
    mentions: text.describe('A regular expression that one of its settings fits.'),
  })
  .partial();

const recordField = z.strictObject({
  sample: text.describe('Given to a trigger that has no pinned data.'),
  looksLike: text.describe('Under another name, its value fits this regular expression.').optional(),
  named: text.describe('Failing that, its name fits this one.').optional(),
  invented: z.boolean().describe('A person is to look if it seems to be about a real person.').optional(),
});

export const rubricSchema = z
  .strictObject({
    $schema: z.string().optional(),
    version: z.literal(1).optional(),
    title: text,
    passed: text.describe('What a pass means, to follow "passes:".').optional(),
    answer: z
      .union([text, texts.min(1)], 'must be the path of an export, or a list of them')
      .describe(
        "A model answer, from this file's folder, with any workflows that it calls. It must get full marks.",
      ),
    passAt: z.number().min(0).max(1).describe('The share of the points that a pass needs.').optional(),
    rules: z
      .array(criterion.extend({ rule: text }))
      .describe('Rules that must not fire.')
      .optional(),
    nodes: z.record(z.string(), role).describe('Names for nodes, by what they do.').optional(),
    labels: z.record(z.string(), text).describe('By field, what feedback says it should hold.').optional(),
    record: z.record(z.string(), recordField).describe('The record that students type in.').optional(),
    variants: z.array(fields).describe('More values, from the first entry that fits the record.').optional(),
    standIns: z
      .strictObject({ models: z.int().positive(), text: text.optional() })
      .describe("Students may type a reply in a model's place.")
      .optional(),
    defaults: setupSchema.optional(),
    scenarios: z.array(scenario).min(1),
  })
  .meta({ title: 'flowlatch rubric' });

export type RubricFile = z.infer<typeof rubricSchema>;
export type Wanted = z.infer<typeof expectation>;
export type Role = z.infer<typeof role>;
