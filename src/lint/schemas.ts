// The stored formats. Only the build runs this file: it compiles them, so that `lint` loads neither zod nor ajv.
// Every later release must open what these accept. Add optional keys freely, and give any other change a new version.
import { z } from 'zod';
import { TEXT_FORMS } from './config.ts';
import { PRESETS, SEVERITIES } from './rule.ts';
import { RULES } from './rules/index.generated.ts';

const text = (form: keyof typeof TEXT_FORMS): z.ZodString => z.string().regex(TEXT_FORMS[form].pattern);

const ruleId = z.enum(RULES.map(({ id }) => id)).meta({ id: 'ruleId' });

const files = z.array(text('files')).min(1).meta({
  id: 'files',
  description: 'Files, folders or glob patterns, from the folder of this config.',
});

const allowance = z
  .strictObject({
    nodeTypes: z.array(text('nodeType')).describe('Node types that may do anything.'),
    operations: z
      .record(text('nodeType'), z.array(text('operation')))
      .describe('By node type, the operations that it may use, such as "message: post".'),
    hosts: z
      .array(text('host'))
      .describe('Hosts that a request may go to, where the export makes the host certain.'),
  })
  .partial()
  .meta({ id: 'allow', description: 'What may reach outside n8n.' });

const severities = z
  .partialRecord(ruleId, z.enum([...SEVERITIES, 'off']))
  .meta({ id: 'rules', description: "By rule, a severity that replaces the preset's." });

const settings = {
  preset: z
    .enum(PRESETS)
    .describe('strict: nothing may leave n8n. team: for workflows that are meant to act.')
    .optional(),
  rules: severities.optional(),
  allow: allowance.optional(),
};

const ignore = z.strictObject({
  rule: ruleId,
  files,
  node: text('filled').describe("The node's name. Without it, the whole of each file.").optional(),
  reason: text('filled').describe('Why this finding is accepted.'),
});

const names = z.record(z.string(), text('filled'));

const environment = z.strictObject({
  url: text('filled').describe("The instance's address."),
  keyVariable: text('variable').describe('The environment variable that holds its API key.'),
  prefix: text('prefix')
    .describe('Marks its workflows, tables and webhook paths, so that it can share an instance.')
    .optional(),
  values: z.record(z.string(), z.string()).describe('By name, the text that env() stands for.').optional(),
  tables: names.describe("By a table's name in the exports, its name here.").optional(),
  credentials: names.describe("By a credential's name in the exports, its name here.").optional(),
});

export const configSchema = z
  .strictObject({
    $schema: z.string().optional(),
    version: z.literal(1).describe('The version of this format. Left out, it is 1.').optional(),
    ...settings,
    overrides: z
      .array(z.strictObject({ files, ...settings }))
      .describe('Settings for some of the files. A later entry wins, and allowances add up.')
      .optional(),
    ignore: z.array(ignore).describe('Findings that are accepted, each with its reason.').optional(),
    environments: z
      .record(z.string(), environment)
      .describe('Where push and pull go, by the name for --env.')
      .optional(),
    nodeDescriptions: z
      .array(text('filled'))
      .describe("Files saved from an n8n instance's /types/nodes.json, from the folder of this config.")
      .optional(),
  })
  .meta({ title: 'flowlatch.config.json' });

export const baselineSchema = z.strictObject({
  version: z.literal(1),
  findings: z.array(
    z.strictObject({
      file: z.string(),
      workflow: z.string().optional(),
      // Any id, so that a baseline outlives a rule.
      rule: z.string(),
      node: z.string().nullable(),
      mark: z.string(),
      digest: z.string().optional(),
    }),
  ),
});

export type Config = z.infer<typeof configSchema>;
export type Allowance = z.infer<typeof allowance>;
export type Baseline = z.infer<typeof baselineSchema>;

export function toJsonSchema(schema: z.ZodType): object {
  return z.toJSONSchema(schema, { target: 'draft-7' });
}
