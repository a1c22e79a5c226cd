import { UserError } from '../../workflow/user-error.ts';
import type { Chain } from '../chain.ts';
import type { Contract } from '../contract/contract.ts';
import { describe } from '../contract/wording.ts';
import { concat, type Expression } from '../expression.ts';
import type { Flow } from '../flow.ts';
import type { SubNode } from '../settings.ts';
import { manual } from '../starts.ts';
import { chatModel } from '../sub-nodes.ts';
import type { Path, Ran, Untyped } from '../types.ts';
import { workflow, type BuiltWorkflow } from '../workflow.ts';
import { defaultPrompts, type Prompts, type Source } from './prompts.ts';
import { queuesFor, recordCells, type QueueNames } from './queues.ts';

export interface TriageOptions {
  readonly contract: Contract;
  /** The synthetic item that the workflow runs on. */
  readonly input: Source;
  readonly name?: string;
  readonly model?: SubNode<'model'>;
  /** The names of the two Data Tables. */
  readonly tables?: QueueNames;
  /** A sentence for the default prompt, on how to answer in doubt. */
  readonly whenUnsure?: string;
  readonly prompts?: Partial<Prompts>;
}

type Attempt = Source & { raw: string; attempt_count: number; reason: string };

/** The lesson's workflow: ask, check, ask once more, check again, and write to one of two queues. */
export function triage(options: TriageOptions): BuiltWorkflow {
  const { contract, input, tables, name = 'Structured triage - synthetic test' } = options;
  const { model = chatModel('OpenAi', 'gpt-4.1-mini') } = options;
  const prompts = { ...defaultPrompts(options.whenUnsure), ...options.prompts };
  const ask = (source: Path<Source>): Expression<string> =>
    prompts.first({ fields: describe(contract), source });
  checkOptions(options);
  const queues = queuesFor(contract, tables);

  const candidate = (valid: Chain<Attempt & { record: Untyped }>): Flow =>
    valid
      .set('Candidate Row', (item) => ({
        queue_id: concat(item.item_id, '-candidate'),
        ...sourceOf(item),
        ...recordCells(contract, item.record),
        status: 'pending_human_approval',
        attempt_count: item.attempt_count,
        validation_reason: item.reason,
      }))
      .insert('Write Candidate', queues.candidates, (item) => item);

  const review = (
    invalid: Chain<Attempt & Record<'raw_attempt_1' | 'raw_attempt_2' | 'reason_attempt_1', string>>,
  ): Flow =>
    invalid
      .set('Human Review Row', (item) => ({
        queue_id: concat(item.item_id, '-human-review'),
        ...sourceOf(item),
        status: 'human_review',
        attempt_count: item.attempt_count,
        reason_attempt_1: item.reason_attempt_1,
        reason_attempt_2: item.reason,
        raw_attempt_1: item.raw_attempt_1,
        raw_attempt_2: item.raw_attempt_2,
      }))
      .insert('Write Human Review', queues.review, (item) => item);

  const retry = (
    invalid: Chain<Attempt, Ran<'Synthetic Input', Source> | Ran<'Validate Attempt 1', Attempt>>,
  ): Flow =>
    invalid
      .llm('Model Attempt 2', {
        model,
        prompt: (_, $) => {
          const { reason, raw } = $('Validate Attempt 1');
          return prompts.retry({ reason, reply: raw, first: ask($('Synthetic Input')) });
        },
      })
      .set('Normalise Attempt 2', (item, $) => ({
        ...sourceOf($('Validate Attempt 1')),
        raw_attempt_1: $('Validate Attempt 1').raw,
        reason_attempt_1: $('Validate Attempt 1').reason,
        raw: item.text,
        raw_attempt_2: item.text,
        attempt_count: 2,
      }))
      .validate('Validate Attempt 2', contract)
      .if('Attempt 2 Valid?', (item) => item.valid, { true: candidate, false: review });

  const route = manual()
    .set('Synthetic Input', input)
    .llm('Model Attempt 1', { model, prompt: (_, $) => ask($('Synthetic Input')) })
    .set('Normalise Attempt 1', (item, $) => ({
      ...sourceOf($('Synthetic Input')),
      raw: item.text,
      raw_attempt_1: item.text,
      attempt_count: 1,
    }))
    .validate('Validate Attempt 1', contract)
    .if('Attempt 1 Valid?', (item) => item.valid, { true: candidate, false: retry });

  return workflow(name, route);
}

type SourceFields = Record<keyof Source, Expression<string>>;

function sourceOf({ item_id, profile, source_text }: SourceFields): SourceFields {
  return { item_id, profile, source_text };
}

const OPTIONS = ['contract', 'input', 'name', 'model', 'tables', 'whenUnsure', 'prompts'];

function checkOptions(options: TriageOptions): void {
  const { contract, input } = options;
  const unknown = Object.keys(options).find((key) => !OPTIONS.includes(key));
  if (unknown) throw new UserError(`triage() has no option "${unknown}": it has ${OPTIONS.join(', ')}`);
  if (!contract?.fields || !input)
    throw new UserError('triage() needs a `contract` from contract(), and an `input`');
  // With a profile that the contract lacks, no reply could ever pass.
  for (const { name, byProfile } of contract.fields) {
    if (!byProfile || Object.hasOwn(byProfile, input.profile)) continue;
    throw new UserError(
      `node "Synthetic Input": the contract lists no ${name} for the profile "${input.profile}": it has ${Object.keys(byProfile).join(', ')}`,
    );
  }
}
