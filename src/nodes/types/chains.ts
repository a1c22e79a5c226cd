// Basic LLM Chain, and the chains that do one job.
import { forEachString, isObject, objectsIn, valueAt } from '../../common/json.ts';
import { activeSubNodes } from '../../export/graph.ts';
import { LANGCHAIN, type WorkflowNode } from '../../export/workflow.ts';
import {
  object,
  openObject,
  text,
  UNDEFINED,
  unknown,
  UNKNOWN,
  type Value,
} from '../../script/values/value.ts';
import { isBuiltInText } from '../catalog/description.ts';
import { parameter } from '../catalog/parameters.ts';
import { ai, own, PASSES_ON } from '../decoding/decoder.ts';
import { mentionsSchema } from '../decoding/model-requests.ts';
import { secondCalls } from '../decoding/repeats.ts';
import { checked, schemaSetting, schemaValue } from '../decoding/schemas.ts';
import { sourceOf, taintsFrom } from '../decoding/sources.ts';
import type { Description, Model, Unfilled } from '../description.ts';
import { jsonModeOf } from '../json-mode.ts';

/** What all chains and agents share. `setting` holds the prompt, unless that is taken from a chat. */
export function asking(node: WorkflowNode, setting: string, gives: Model['gives'] = 'text'): Model {
  return {
    gives,
    questions: 1,
    repeats: secondCalls(node),
    hasSchema: hasSchema(node),
    prompt: promptOf(node, setting),
    hasOtherInput: objectsIn(valueAt(node.parameters, ['messages', 'messageValues'])).some(
      ([{ messageType }]) => messageType && messageType !== 'text',
    ),
  };
}

function promptOf(node: WorkflowNode, setting: string): Model['prompt'] {
  const source = parameter(node, 'promptType') ?? 'define';
  if (source === 'define') return [setting];
  return source === 'auto' ? 'chatInput' : undefined;
}

/** A parser that is attached but not switched on does nothing. The first versions have no switch. */
function outputParserOf(node: WorkflowNode): WorkflowNode | undefined {
  return node.parameters.hasOutputParser === true || node.version < 1.3
    ? activeSubNodes(node, 'ai_outputParser')[0]
    : undefined;
}

function hasSchema(node: WorkflowNode): boolean {
  const parser = outputParserOf(node);
  return parser
    ? parser.type !== `${LANGCHAIN}outputParserItemList`
    : activeSubNodes(node, 'ai_languageModel').some(mentionsSchema);
}

/** What a node's parser lets through. Undefined without one that has a schema. */
export function parsedReply(node: WorkflowNode): Value | undefined {
  const outer = outputParserOf(node);
  const parser =
    outer?.type === `${LANGCHAIN}outputParserAutofixing`
      ? activeSubNodes(outer, 'ai_outputParser')[0]
      : outer;
  if (parser?.type !== `${LANGCHAIN}outputParserStructured`) return undefined;
  const source = sourceOf(node, 'reply').field('output');
  const value = schemaValue(parser, source);
  // n8n wraps a reply in `output`, and in some versions unwraps a schema that has that key itself.
  return value.fields?.has('output') ? unknown(checked(source)) : value;
}

function exampleSchema(node: WorkflowNode): Unfilled | undefined {
  const key = schemaSetting(node);
  if (!isBuiltInText(parameter(node, key) ?? '')) return undefined;
  return {
    keys: [key],
    problem: "still has n8n's example as its schema, so the model has to answer with a state and its cities",
    remedy: 'open the node and replace the example with the fields that the reply should have',
  };
}

/** In JSON mode a chain parses the reply. Undefined where that depends on the run. */
export function repliesInJson(node: WorkflowNode): boolean | undefined {
  const [model, fallback] = activeSubNodes(node, 'ai_languageModel');
  if (!model) return false;
  const mode = jsonModeOf(model.type, model.parameters);
  if (fallback || mode === 'unknown' || model.type === `${LANGCHAIN}modelSelector`) return undefined;
  if (mode !== 'off') return true;
  return valueAt(model.parameters, ['options', 'textFormat']) ? undefined : false;
}

function chainReply(node: WorkflowNode): Value {
  const parsed = parsedReply(node);
  if (parsed && node.version >= 1.4) return object([['output', parsed]]);
  const isJson = repliesInJson(node);
  if (node.version < 1.4 || outputParserOf(node) || isJson === undefined)
    return openObject(taintsFrom(node, 'reply'));
  if (!isJson || node.version < 1.6) return object([['text', text(taintsFrom(node, 'reply', ['text']))]]);
  // The reply's own keys become the fields, so there is a `text` only if the prompt asks for one.
  let asksForText = false;
  forEachString(node.parameters, (value) => (asksForText ||= /["'`]text\\?["'`]|\btext\s*:/.test(value)));
  return openObject(taintsFrom(node, 'reply', [], 'parsed'), asksForText ? [] : [['text', UNDEFINED]]);
}

function summarisation(node: WorkflowNode): Partial<Description> {
  const method = valueAt(node.parameters, [
    'options',
    'summarizationMethodAndPrompts',
    'values',
    'summarizationMethod',
  ]);
  const isWhole = (method ?? node.parameters.type) === 'stuff';
  const unlimited = isWhole ? undefined : 'calls the model for each piece of its text, however long that is';
  return {
    model: { gives: 'text', questions: isWhole ? 1 : Infinity, unlimited, repeats: [] },
    output: own(openObject(taintsFrom(node, 'reply'))),
  };
}

function guardrails(node: WorkflowNode): Partial<Description> {
  const checks = isObject(node.parameters.guardrails) ? node.parameters.guardrails : {};
  const questions =
    ['jailbreak', 'nsfw', 'topicalAlignment'].filter((check) => checks[check]).length +
    objectsIn(valueAt(checks, ['custom', 'guardrail'])).length;
  const hasModel = activeSubNodes(node, 'ai_languageModel').length > 0;
  return { judges: true, model: hasModel ? { gives: 'choice', questions, repeats: [] } : undefined };
}

function hasOtherBranch({ parameters }: WorkflowNode): boolean {
  return valueAt(parameters, ['options', 'fallback']) === 'other';
}

function categoriesOf(node: WorkflowNode): string[] {
  const named = objectsIn(valueAt(node.parameters, ['categories', 'categories'])).map(([{ category }, at]) =>
    typeof category === 'string' && category ? category : `${at}`,
  );
  return hasOtherBranch(node) ? [...named, 'Other'] : named;
}

export default [
  ...ai('chainLlm', (node) => ({
    model: asking(node, 'text'),
    output: own(chainReply(node)),
    uses: { text: 'prompt' },
    files: [],
  })),
  ...ai('chainRetrievalQa', (node) => ({
    model: { ...asking(node, 'text'), prompt: undefined },
    output: own(openObject(taintsFrom(node, 'reply'))),
  })),
  ...ai('chainSummarization', summarisation),
  ...ai('informationExtractor', (node) => ({
    model: { ...asking(node, 'text'), hasSchema: true },
    output: own(object([['output', schemaValue(node, sourceOf(node, 'reply').field('output'))]])),
    unfilled: exampleSchema(node),
  })),
  ...ai('textClassifier', (node) => ({
    ...PASSES_ON,
    judges: true,
    model: asking(node, 'inputText', 'choice'),
    outputLabels: categoriesOf(node),
    givesNothing: hasOtherBranch(node) ? undefined : 'no category',
    takesEveryOutput: !!valueAt(node.parameters, ['options', 'multiClass']),
  })),
  ...ai('sentimentAnalysis', (node) => {
    const categories = valueAt(node.parameters, ['options', 'categories']);
    return {
      judges: true,
      model: asking(node, 'inputText', 'choice'),
      output: {
        kind: 'edit',
        keeps: 'all',
        assignments: [{ path: ['sentimentAnalysis'], from: { value: UNKNOWN } }],
      },
      outputLabels: (typeof categories === 'string' ? categories : 'Positive, Neutral, Negative')
        .split(',')
        .map((one) => one.trim()),
    };
  }),
  ...ai('guardrails', guardrails),
  // Their calls are among those of the node that they serve.
  ...ai('modelSelector outputParserAutofixing', () => ({ model: undefined })),
  ...ai('outputParserStructured', (node) => ({ model: undefined, unfilled: exampleSchema(node) })),
];
