// The scenario file, version 1. Every later release must open what this accepts: add optional keys freely.
import { z } from 'zod';
import type { Json } from '../common/json.ts';
import { COLUMN_TYPES } from '../nodes/tables.ts';

/** Whatever YAML gives is JSON already, so there is no need to walk it. */
const anything = z.unknown() as z.ZodType<Json>;
const fields = z.record(z.string(), anything);
const name = z.string().min(1);
const names = z.array(name);

const pattern = anything.meta({
  id: 'pattern',
  description:
    'A value, some of its fields, or tests: equals, contains, matches, asText, oneOf, not, exists, length, atLeast, atMost.',
});

const toolCall = z.strictObject({
  tool: name.describe('The model calls this tool.'),
  input: fields.optional(),
});

const reply = z
  .union(
    [
      z.string(),
      z.strictObject({ json: anything.describe('The model writes this as JSON.') }),
      z.strictObject({ status: z.int().min(400).max(599).describe('The call fails with this HTTP status.') }),
      toolCall,
      z.array(toolCall).min(1),
    ],
    'must be text in quotes, { json: … }, { status: 400 to 599 } or { tool: NAME, input: … }',
  )
  .meta({ id: 'reply' });

const items = z.union(
  [fields, z.array(fields).min(1)],
  'must be an item, such as { id: 1 }, or a list of items',
);

const table = z
  .strictObject({
    columns: z.record(z.string(), z.enum(COLUMN_TYPES)),
    rows: z.array(
      z.record(
        z.string(),
        z.union(
          [z.string(), z.number(), z.boolean(), z.null()],
          'must be text, a number, true, false or null',
        ),
      ),
    ),
  })
  .partial()
  .meta({ id: 'table' });

const settings = z.record(z.string(), z.union([z.string(), z.number(), z.boolean()], 'must be text'));

export const setupSchema = z
  .strictObject({
    start: name.describe('The trigger to start from.'),
    input: items.describe('What the trigger puts out: an item, or a list of items.'),
    replies: z.array(reply).describe('A reply for each model call. The last one repeats.'),
    scripted: z.boolean().describe('Keeps these replies even with --model.'),
    answers: z
      .record(z.string(), z.array(anything).min(1))
      .describe('By node name, or "*" for any other: an answer for each call. The last one repeats.'),
    tables: z.record(z.string(), table).describe('The columns and starting rows of Data Tables.'),
    env: settings.describe('What $env holds.'),
    vars: settings.describe('What $vars holds.'),
    now: z.string().describe('When the run starts, such as 2026-03-04T09:30:00Z.'),
    pins: z.boolean().describe("Whether to use the workflow's pinned data beyond the trigger's."),
    limits: z
      .strictObject({ seconds: z.number().positive(), steps: z.int().positive(), output: z.int().positive() })
      .partial(),
  })
  .partial();

const expectation = z
  .strictObject({
    status: z
      .enum(['success', 'error', 'waiting'])
      .describe('Left out, it is success, or error if `error` is given.'),
    error: z.strictObject({ node: name, message: pattern }).partial().describe('What stops the run.'),
    reaches: names.describe('Nodes that must run.'),
    skips: names.describe('Nodes that must not run.'),
    outputs: z.record(z.string(), pattern).describe('By node, all items that leave it.'),
    branches: z
      .record(z.string(), z.record(z.string(), pattern))
      .describe('By node and by the name of its output, the items that leave there.'),
    modelCalls: pattern.describe('How many model calls there are.'),
    prompts: z.record(z.string(), pattern).describe('By node, all that the model is told in each call.'),
    sent: z
      .array(z.strictObject({ node: name, parameters: pattern.optional(), input: pattern.optional() }))
      .describe(
        'Every call of the nodes that are named here. An empty list allows no call but the response.',
      ),
    response: z
      .strictObject({ status: pattern, headers: pattern, body: pattern })
      .partial()
      .describe('What Respond to Webhook answers.'),
    rows: z.record(z.string(), pattern).describe('By Data Table, its rows after the run.'),
  })
  .partial()
  .meta({ id: 'expect' });

export const scenarioSchema = z.strictObject({
  name: name.describe('What this scenario shows.'),
  ...setupSchema.shape,
  examples: z
    .union([name, z.array(fields).min(1)], 'must be the path of a CSV file, or a list of rows')
    .describe('The scenario runs once for each row, with the cell in place of each <column>.')
    .optional(),
  passAt: z
    .number()
    .min(0)
    .max(1)
    .describe('The share of the examples that must pass. Left out, it is 1.')
    .optional(),
  expect: expectation.optional(),
});

export const fileSchema = z
  .strictObject({
    $schema: z.string().optional(),
    version: z.literal(1).describe('The version of this format. Left out, it is 1.').optional(),
    workflow: name.describe("The export to test, from this file's folder or one above it.").optional(),
    workflows: names.describe('The exports of the sub-workflows that it calls.').optional(),
    review: names.describe('The nodes and Data Tables at which an item is left to a person.').optional(),
    defaults: setupSchema.describe('What every scenario starts from.').optional(),
    scenarios: z.array(scenarioSchema).min(1),
  })
  .meta({ title: 'flowlatch scenarios' });

export type Setup = z.infer<typeof setupSchema>;
export type Expectation = z.infer<typeof expectation>;
export type Scenario = z.infer<typeof scenarioSchema>;
export type ScenarioFile = z.infer<typeof fileSchema>;
