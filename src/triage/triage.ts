import type { Contract } from '../builder/contract/contract.ts';
import { describeContract } from '../builder/contract/wording.ts';
import { checkSource, describeValue, withoutReading } from '../builder/guard/source.ts';
import { checkKeys } from '../builder/options.ts';
import type { SubNode } from '../builder/settings.ts';
import { chatModel } from '../builder/sub-nodes.ts';
import type { Untyped } from '../builder/types.ts';
import { workflow, type BuiltWorkflow } from '../builder/workflow.ts';
import { UserError } from '../common/user-error.ts';
import { MODEL, NODES, WORKFLOW_NAME } from '../lesson/workflow.ts';
import { APPROVAL_CANVAS } from './hardened/approval.ts';
import { hardenedRoute, type Hardening } from './hardened/hardened.ts';
import type { Batch } from './hardened/intake.ts';
import { lessonQueues } from './lesson-queues.ts';
import { lessonRoute } from './lesson.ts';
import { defaultPrompts, type Prompts, type Question, type Source } from './prompts.ts';
import type { QueueNames } from './queues.ts';

interface CommonOptions<Parsed, Field extends string> {
  readonly contract: Contract<Parsed>;
  readonly name?: string;
  readonly model?: SubNode<'model'>;
  /** The names of the two queues. */
  readonly tables?: QueueNames;
  /** A sentence for the default prompt, on how to answer in doubt. */
  readonly whenUnsure?: string;
  readonly prompts?: Partial<Prompts<Field>>;
}

export type TriageOptions<
  Parsed = Untyped,
  Signal extends string = string,
  Field extends string = string,
> = CommonOptions<Parsed, NoInfer<Field>> &
  Partial<Hardening<NoInfer<Parsed>, Signal, Field>> & {
    /** The one synthetic item of the lesson's workflow. */
    readonly input?: Source;
    /** For the hardened workflow: synthetic items, or a chain that gives real ones. */
    readonly batch?: Batch;
  };

/**
 * Asks a model, checks the reply, asks once more, and writes to one of two queues. With an `input` it is the lesson's
 * workflow. With a `batch` it is hardened: each item has one row, whatever fails and however often it runs.
 */
export function triage<Parsed, Signal extends string = never, Field extends string = never>(
  given: TriageOptions<Parsed, Signal, Field>,
): BuiltWorkflow {
  const options = given as unknown as TriageOptions;
  checkOptions(options);
  const { input, batch, approval, tables, name = WORKFLOW_NAME } = options;
  const question = questionOf(options);
  if (!batch)
    return withoutReading(() =>
      workflow(name, lessonRoute(question, input!, lessonQueues(question.contract, tables))),
    );
  return workflow(name, hardenedRoute(question, batch, options), { canvas: approval && APPROVAL_CANVAS });
}

function questionOf(options: TriageOptions): Question {
  const { contract, model = chatModel(MODEL.provider, MODEL.name) } = options;
  const prompts = { ...defaultPrompts(options.whenUnsure, options.fields), ...options.prompts };
  const checked = <Given>(key: keyof Prompts, given: Given): Given => {
    if (options.prompts?.[key]) checkSource(prompts[key], [describeValue(given)]);
    return given;
  };
  return {
    contract,
    model,
    first: (source) => prompts.first(checked('first', { fields: describeContract(contract), source })),
    retry: (given) => prompts.retry(checked('retry', given)),
  };
}

const COMMON = ['contract', 'input', 'batch', 'name', 'model', 'tables', 'whenUnsure', 'prompts'];
const HARDENING = ['idFrom', 'signals', 'checks', 'approval', 'fields', 'rowFields', 'queues', 'digest'];

function checkOptions(options: TriageOptions): void {
  const { contract, input, batch } = options;
  checkKeys(options, [...COMMON, ...HARDENING], 'triage() has no option');
  checkKeys(options.tables ?? {}, ['candidates', 'review'], "triage()'s `tables` has no key");
  checkKeys(options.prompts ?? {}, ['first', 'retry'], "triage()'s `prompts` has no key");
  if (!contract?.fields || !input === !batch)
    throw new UserError('triage() needs a `contract` from contract(), and either an `input` or a `batch`');
  const misplaced = input && HARDENING.find((key) => key in options);
  if (misplaced)
    throw new UserError(`triage() takes \`${misplaced}\` only with a \`batch\`, in place of \`input\``);
  for (const key of ['fields', 'rowFields'] as const)
    if (!Array.isArray(options[key] ?? []))
      throw new UserError(`triage()'s \`${key}\` is a list of names, such as ['title']`);
  if (input) checkProfile(contract, input);
}

/** With a profile that the contract lacks, no reply could ever pass. */
function checkProfile({ fields }: Contract, { profile }: Source): void {
  for (const { name, byProfile } of fields) {
    if (!byProfile || Object.hasOwn(byProfile, profile)) continue;
    throw new UserError(
      `node "${NODES.input}": the contract lists no ${name} for the profile "${profile}": it has ${Object.keys(byProfile).join(', ')}`,
    );
  }
}
