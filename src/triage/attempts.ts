import type { Branch, Chain } from '../builder/chain.ts';
import type { Flow } from '../builder/flow.ts';
import type { Ran, Untyped } from '../builder/types.ts';
import type { Question, Source, SourceFields } from './prompts.ts';

type Attempt = Source & { raw: string; raw_attempt_1: string; attempt_count: number; reason: string };
export type Passed = Attempt & { record: Untyped };
export type FailedTwice = Attempt & { raw_attempt_2: string; reason_attempt_1: string };

export interface Attempts<Extra> {
  /** The node that gives the item. */
  readonly from: string;
  /** The item's fields that go along with each reply. */
  readonly carry: (item: Untyped) => SourceFields;
  readonly valid: Branch<Passed & Extra>;
  readonly invalid: Branch<FailedTwice & Extra>;
  /** For a call that fails. Without it, the run stops. */
  readonly failed?: Branch;
}

/** A chain whose earlier nodes are named at run time, so that only the build checks what it reads. */
export type AnyChain = Chain<Untyped, Ran<string, Untyped>>;

/** Asks, checks, asks once more and checks again. */
export function askTwice<Extra>(
  items: Chain<Source>,
  { contract, model, first, retry }: Question,
  { from, carry, valid, invalid, failed }: Attempts<Extra>,
): Flow {
  return (items as AnyChain)
    .llm('Model Attempt 1', { model, prompt: (_, $) => first($(from)), onError: failed })
    .set('Normalise Attempt 1', (item, $) => ({
      ...carry($(from)),
      raw: item.text,
      raw_attempt_1: item.text,
      attempt_count: 1,
    }))
    .validate('Validate Attempt 1', contract)
    .if('Attempt 1 Valid?', (item) => item.valid, { true: valid as Branch, false: again });

  function again(rejected: AnyChain): Flow {
    return rejected
      .llm('Model Attempt 2', {
        model,
        prompt: (_, $) => {
          const { reason, raw } = $('Validate Attempt 1');
          return retry({ reason, reply: raw, first: first($(from)) });
        },
        onError: failed,
      })
      .set('Normalise Attempt 2', (item, $) => ({
        ...carry($('Validate Attempt 1')),
        raw_attempt_1: $('Validate Attempt 1').raw,
        reason_attempt_1: $('Validate Attempt 1').reason,
        raw: item.text,
        raw_attempt_2: item.text,
        attempt_count: 2,
      }))
      .validate('Validate Attempt 2', contract)
      .if('Attempt 2 Valid?', (item) => item.valid, { true: valid as Branch, false: invalid as Branch });
  }
}
