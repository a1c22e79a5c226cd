import type { Branch, Chain } from '../builder/chain.ts';
import { js } from '../builder/expression.ts';
import type { Flow } from '../builder/flow.ts';
import { TEXT_VERSION } from '../builder/nodes/llm.ts';
import type { Ran, Untyped } from '../builder/types.ts';
import { NODES } from '../lesson/workflow.ts';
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
  /** For a call that fails. Without it, the run stops, unless the model is in JSON mode. */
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
  const version = model.givesJson ? TEXT_VERSION : undefined;
  // In JSON mode, n8n fails the call for a reply that is no JSON. That too must be asked again, and reach a person.
  const onError = failed ?? (model.givesJson ? 'continueRegularOutput' : undefined);
  // It puts a list in `data`, and a number, a boolean or null in `response`.
  const replyIn = (item: Untyped): Untyped =>
    model.givesJson
      ? js`${item.text} ?? $json.error ?? JSON.stringify($json.data ?? $json.response?.text)`
      : item.text;
  return (items as AnyChain)
    .llm(NODES.model1, { model, version, prompt: (_, $) => first($(from)), onError })
    .set(NODES.normalise1, (item, $) => ({
      ...carry($(from)),
      raw: replyIn(item),
      raw_attempt_1: replyIn(item),
      attempt_count: 1,
    }))
    .validate(NODES.validate1, contract)
    .if(NODES.isValid1, (item) => item.valid, { true: valid as Branch, false: again });

  function again(rejected: AnyChain): Flow {
    return rejected
      .llm(NODES.model2, {
        model,
        version,
        prompt: (_, $) => {
          const { reason, raw } = $(NODES.validate1);
          return retry({ reason, reply: raw, first: first($(from)) });
        },
        onError,
      })
      .set(NODES.normalise2, (item, $) => ({
        ...carry($(NODES.validate1)),
        raw_attempt_1: $(NODES.validate1).raw,
        reason_attempt_1: $(NODES.validate1).reason,
        raw: replyIn(item),
        raw_attempt_2: replyIn(item),
        attempt_count: 2,
      }))
      .validate(NODES.validate2, contract)
      .if(NODES.isValid2, (item) => item.valid, { true: valid as Branch, false: invalid as Branch });
  }
}
