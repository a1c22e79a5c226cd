import { valueAt } from '../../common/json.ts';
import { activeSubNodes } from '../../export/graph.ts';
import type { WorkflowNode } from '../../export/workflow.ts';
import { list, object, openObject, text, unknown, type Value } from '../../script/values/value.ts';
import { parameter } from '../catalog/parameters.ts';
import { ai, own, type Decoder } from '../decoding/decoder.ts';
import { fixedCount } from '../decoding/field-paths.ts';
import { iterations } from '../decoding/repeats.ts';
import { taintsFrom } from '../decoding/sources.ts';
import { asking, parsedReply, repliesInJson } from './chains.ts';

function agentReply(node: WorkflowNode, kind: unknown): Value {
  const taints = taintsFrom(node, 'reply', ['output']);
  if (kind !== 'toolsAgent' || node.version < 1.6) return openObject([], [['output', unknown(taints)]]);
  const isText = activeSubNodes(node, 'ai_outputParser').length === 0 && repliesInJson(node) === false;
  const fields = new Map([['output', parsedReply(node) ?? (isText ? text(taints) : unknown(taints))]]);
  if (valueAt(node.parameters, ['options', 'returnIntermediateSteps']))
    fields.set('intermediateSteps', list(unknown(taints)));
  return object(fields);
}

const agent: Decoder = (node, { effect }) => {
  const kind = parameter(node, 'agent') ?? 'toolsAgent';
  const hasTools = kind === 'sqlAgent' || activeSubNodes(node, 'ai_tool').length > 0;
  const plans = kind === 'planAndExecuteAgent';
  const model = asking(node, 'text');
  // A model that is offered no tool can still name one, and is then asked again.
  const rounds = {
    ...iterations(node, 'maxIterations', kind === 'sqlAgent' ? 15 : 10, (limit) => limit),
    isUnlikely: !hasTools,
  };
  const runsSql = {
    kind: 'act',
    action: 'execute',
    does: 'lets a model run any SQL on a database',
    keys: ['parameters', 'agent'],
  } as const;
  return {
    effect: kind === 'sqlAgent' ? runsSql : effect,
    model: {
      ...model,
      questions: plans ? Infinity : 1,
      unlimited: plans ? 'asks the model about each step of a plan, however many the model makes' : undefined,
      repeats: rounds.times > 1 ? [...model.repeats, rounds] : model.repeats,
      hasOtherInput: hasTools || activeSubNodes(node, 'ai_memory').length > 0,
      seesFiles: valueAt(node.parameters, ['options', 'passthroughBinaryImages']) !== false,
    },
    output: own(agentReply(node, kind)),
    uses: { text: 'prompt' },
    files: [],
  };
};

/** It asks its model about each document that the retriever under it finds. */
const compression: Decoder = (node) => {
  const [retriever] = activeSubNodes(node, 'ai_retriever');
  const questions = retriever ? fixedCount(parameter(retriever, 'topK') ?? 'any') : 0;
  const unlimited = questions === Infinity ? 'asks the model about each document that is found' : undefined;
  return { model: { gives: 'choice', questions, unlimited, repeats: [] } };
};

export default [
  ...ai('agent agentTool microsoftAgent365Trigger', agent),
  ...ai('retrieverContextualCompression', compression),
];
