import { fact } from '../common/fact.ts';
import { valueAt } from '../common/json.ts';
import type { WorkflowNode } from '../export/workflow.ts';
import { openObject } from '../script/values/value.ts';
import { knownType } from './catalog/catalog.ts';
import { parameter } from './catalog/parameters.ts';
import { own, UNKNOWN_OUTPUT } from './decoding/decoder.ts';
import { sendAndWait } from './decoding/questions.ts';
import { taintsFrom } from './decoding/sources.ts';
import type { Description, Effect } from './description.ts';
import { declaredEffect } from './operations/declared.ts';
import { DECODERS } from './types/index.generated.ts';

const BY_TYPE = new Map(DECODERS.flat());

/** What a node is and does when it is enabled. */
export const describe: (node: WorkflowNode) => Description = fact((node) => {
  const known = knownType(node);
  const usual = usualDescription(node);
  const particular = BY_TYPE.get(known?.type ?? node.type)?.(node, usual);
  return particular ? Object.assign(usual, particular) : usual;
});

/** What a node does in a run. A disabled one passes its input to its first output. */
export function behaviourOf(node: WorkflowNode): Description {
  return node.disabled ? DISABLED : describe(node);
}

/** Whether it chooses an output for each item, by conditions or by a model. */
export function isBranching({ branches, judges }: Description): boolean {
  return !!(branches ?? judges);
}

/** Every description has the same keys in the same order, which keeps reading them fast. */
function description(
  effect: Effect,
  output: Description['output'],
  count: Description['count'],
  files: Description['files'],
): Description {
  return {
    effect,
    output,
    count,
    files,
    outputLabels: undefined,
    uses: undefined,
    fillsBraces: undefined,
    code: undefined,
    runsCode: undefined,
    branches: undefined,
    judges: undefined,
    takesEveryOutput: undefined,
    batches: undefined,
    merge: undefined,
    trigger: undefined,
    model: undefined,
    question: undefined,
    subWorkflow: undefined,
    request: undefined,
    responds: undefined,
    respondsWithoutData: undefined,
    insert: undefined,
    findsKnown: undefined,
    givesNothing: undefined,
    memory: undefined,
    unfilled: undefined,
  };
}

const DISABLED = description(
  { kind: 'none', does: 'is disabled', keys: ['disabled'] },
  { kind: 'same' },
  'same',
  'same',
);

/** The operations that n8n's app nodes call a read of many. */
const LISTS = new Set<unknown>([
  'getAll',
  'search',
  'list',
  'read',
  'select',
  'find',
  'getMany',
  'readRows',
  'getRows',
]);

/** What the catalog alone shows. It is all that an app node needs. */
function usualDescription(node: WorkflowNode): Description {
  const known = knownType(node);
  const effect = declaredEffect(node);
  // n8n itself knows a community trigger by the end of its type.
  const isTrigger = known ? !!known.description.trigger : node.type.endsWith('Trigger');
  const isOwn =
    isTrigger ||
    (effect.kind !== 'none' && effect.kind !== 'unknown') ||
    (!!known && effect.kind === 'unknown');
  const operation = effect.kind === 'read' ? parameter(node, 'operation') : undefined;
  const readsMany = LISTS.has(operation) && valueAt(node.parameters, ['limit']) !== 1;
  const count = readsMany ? 'several' : 'same';
  const usual = description(
    effect,
    isOwn ? own(openObject(taintsFrom(node, 'fetched'))) : UNKNOWN_OUTPUT,
    count,
    'unknown',
  );

  if (isTrigger) {
    // A trigger that polls brings all that is new since it last looked.
    const polls = parameter(node, 'pollTimes') !== undefined;
    return Object.assign(usual, { trigger: { kind: 'event' }, count: polls ? 'several' : 'one' });
  }
  if (known?.variant === 'approvalTool' || node.type.endsWith('HitlTool'))
    return Object.assign(usual, { question: { resumesOnlyOnYes: true, canTimeOut: false } });
  if (node.parameters.operation === 'sendAndWait') return Object.assign(usual, sendAndWait(node));
  if (asksByItself(node, effect))
    return Object.assign(usual, { model: { gives: 'media', questions: 1, repeats: [] } });
  return LISTS.has(operation) ? Object.assign(usual, { givesNothing: 'nothing found' }) : usual;
}

/** A chat model or an embedding is asked by the node that it is attached to. */
function asksByItself({ incoming, outgoing }: WorkflowNode, { kind }: Effect): boolean {
  if (incoming.some((connection) => connection.kind === 'ai_languageModel')) return true;
  return (
    kind === 'model' &&
    outgoing.every((connection) => connection.kind === 'main' || connection.kind === 'ai_tool')
  );
}
