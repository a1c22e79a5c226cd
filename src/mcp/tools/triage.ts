import { z } from 'zod';
import type { ContractOptions } from '../../builder/contract/zod.ts';
import { chatModel, contract } from '../../builder/index.ts';
import type { Provider } from '../../builder/nodes/chat-model.ts';
import { toWorkflow } from '../../export/workflow.ts';
import { IDENTIFY } from '../../triage/hardened/intake.ts';
import { triage } from '../../triage/triage.ts';
import { tool, type Tool } from '../tool.ts';
import { futurePath, overview } from './drafts.ts';

type Reply = Record<string, string | number | boolean>;

const literal = z.union([z.string(), z.number(), z.boolean()]);
const bounds = z
  .strictObject({ atLeast: z.number(), above: z.number(), atMost: z.number(), below: z.number() })
  .partial();
const matches = z.record(
  z.string(),
  z.union([literal, z.array(literal), z.strictObject({ not: literal }), bounds]),
);

const field = z
  .strictObject({
    name: z.string(),
    type: z.enum(['string', 'number', 'integer', 'boolean']),
    description: z.string().optional().describe('Tells the model what to put there.'),
    choices: z.array(literal).min(1).optional().describe('The only values allowed.'),
    min: z.number().optional().describe("A number's least value, or a string's least length."),
    max: z.number().optional(),
  })
  .refine(({ min = -Infinity, max = Infinity }) => min <= max, 'min is above max, so no reply could pass')
  .refine(
    ({ type, choices, min, max }) => (min ?? max) === undefined || (!choices && type !== 'boolean'),
    'min and max do not apply to choices or a boolean',
  );

const item = z.strictObject({ profile: z.string(), item_id: z.string(), source_text: z.string() });

function toSchema({ type, description, choices, min, max }: z.infer<typeof field>): z.ZodType {
  const bounded = (open: z.ZodString | z.ZodNumber): z.ZodType => {
    const floored = min === undefined ? open : open.min(min);
    return max === undefined ? floored : floored.max(max);
  };
  const types = {
    string: () => bounded(z.string()),
    number: () => bounded(z.number()),
    integer: () => bounded(z.number().int()),
    boolean: z.boolean,
  };
  const schema = choices ? z.literal(choices) : types[type]();
  return description ? schema.describe(description) : schema;
}

export const TRIAGE_TOOL: Tool = tool({
  name: 'start_from_triage',
  description:
    'Start a draft from the hardened triage route. For each item it asks a model, checks the reply against a contract, retries once, and writes one row to a Data Table of candidates or of items for review, whatever fails and however often it runs. The reply must also repeat the item_id.',
  input: {
    fields: z
      .array(field)
      .min(1)
      .refine((all) => new Set(all.map(({ name }) => name)).size === all.length, 'two fields have one name')
      .describe("The fields of the model's reply."),
    rules: z
      .array(z.strictObject({ when: matches, require: matches, reason: z.string() }))
      .default([])
      .describe('Rules across fields.'),
    item: z.union([item, z.array(item).min(1)]).describe('A synthetic item to run on, or a list of them.'),
    model: z
      .strictObject({
        provider: z.string().describe('Such as OpenAi, Anthropic or Ollama.'),
        name: z.string(),
      })
      .optional(),
    tables: z
      .strictObject({
        candidates: z.string().default('Triage candidates'),
        review: z.string().default('Triage review'),
      })
      .prefault({}),
    whenUnsure: z.string().optional().describe('A sentence for the prompt, on how to answer in doubt.'),
    name: z.string().optional(),
    path: futurePath,
  },
  answer({ fields, rules, item: items, model, path, ...rest }, session) {
    const shape = Object.fromEntries([
      ['item_id', z.string()],
      ...fields.map((one) => [one.name, toSchema(one)] as const),
    ]);
    const options = { copied: ['item_id'], rules } as ContractOptions<Reply>;
    const built = triage({
      ...rest,
      contract: contract(z.object(shape) as z.ZodType<Reply>, options),
      batch: [items].flat(),
      model: model && chatModel(model.provider as Provider, model.name),
    });
    session.begin(toWorkflow(built), path);
    return `${overview(session)}\nFor real items, replace the nodes before "${IDENTIFY}" with ones that give item_id, profile and source_text.`;
  },
});
