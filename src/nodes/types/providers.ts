// The nodes that call one provider's API themselves, such as OpenAI's "Message a model".
import { objectsIn, valueAt, type JsonPath } from '../../common/json.ts';
import { activeSubNodes } from '../../export/graph.ts';
import { LANGCHAIN, type WorkflowNode } from '../../export/workflow.ts';
import { openObject, UNDEFINED, unknown, type Value } from '../../script/values/value.ts';
import { parameter } from '../catalog/parameters.ts';
import { ai, core, own, type Decoder } from '../decoding/decoder.ts';
import { mentionsSchema } from '../decoding/model-requests.ts';
import { iterations } from '../decoding/repeats.ts';
import { checked } from '../decoding/schemas.ts';
import { sourceOf, taintsFrom } from '../decoding/sources.ts';
import type { Repeat } from '../description.ts';

/** Where the providers' APIs, and n8n's simplified forms of them, have the model's words. The rest is ids and usage. */
const REPLY_FIELDS =
  'text output response message content choices candidates mergedResponse merged_response output_text body data'.split(
    ' ',
  );

/** Which of those a node's simplified answer to a message has, by its type and operation. */
const SIMPLIFIED = new Map([
  [`${LANGCHAIN}openAi message`, ['message']],
  [`${LANGCHAIN}openAi response`, ['output']],
  [`${LANGCHAIN}anthropic message`, ['content', 'merged_response']],
  [`${LANGCHAIN}googleGemini message`, ['content', 'mergedResponse']],
  [`${LANGCHAIN}ollama message`, ['content']],
]);

function replyFieldsOf(node: WorkflowNode): readonly string[] {
  const isSimplified = parameter(node, 'resource') === 'text' && parameter(node, 'simplify') === true;
  return (
    (isSimplified && SIMPLIFIED.get(`${node.type} ${parameter(node, 'operation') as string}`)) || REPLY_FIELDS
  );
}

export function providerReply(node: WorkflowNode, hasSchema: boolean): Value {
  const given = replyFieldsOf(node);
  const taintsOf = (name: string): Value['taints'] =>
    hasSchema ? checked(sourceOf(node, 'reply').field(name)) : taintsFrom(node, 'reply', [name]);
  return openObject(
    [],
    REPLY_FIELDS.map((name) => [name, given.includes(name) ? unknown(taintsOf(name)) : UNDEFINED]),
  );
}

/** The last message, which is the user's. */
function promptOf(node: WorkflowNode): JsonPath | undefined {
  const list = ['messages', 'responses'].find(
    (name) => node.parameters[name] && parameter(node, name) !== undefined,
  );
  const [message, at] = (list && objectsIn(valueAt(node.parameters, [list, 'values'])).at(-1)) || [];
  return message && (message.type ?? 'text') === 'text' ? [list!, 'values', at!, 'content'] : undefined;
}

/** The limit counts the rounds of tool calls that follow the first request, and 0 is no limit. */
function toolRounds(node: WorkflowNode): Repeat[] {
  if (activeSubNodes(node, 'ai_tool').length === 0) return [];
  const predatesLimit = node.type === `${LANGCHAIN}openAi` && node.version < 1.5;
  return [
    iterations(node, 'maxToolsIterations', 15, (limit) =>
      limit === 0 || predatesLimit ? Infinity : limit + 1,
    ),
  ];
}

const provider: Decoder = (node, { effect }) => {
  if (effect.kind !== 'model') return undefined;
  const makesMedia =
    ['audio', 'video', 'image'].includes(parameter(node, 'resource') as string) &&
    parameter(node, 'operation') !== 'analyze';
  if (makesMedia) return { model: { gives: 'media', questions: 1, repeats: [] }, files: 'unknown' };
  const hasSchema = mentionsSchema(node);
  const { addAttachments, builtInTools } = node.parameters;
  const repeats = toolRounds(node);
  const hasOtherInput = repeats.length > 0 || !!addAttachments || Object.keys(builtInTools ?? {}).length > 0;
  return {
    model: { gives: 'text', questions: 1, repeats, hasSchema, prompt: promptOf(node), hasOtherInput },
    output: own(providerReply(node, hasSchema)),
  };
};

export default [
  ...ai('alibabaCloud anthropic googleGemini minimax moonshot ollama openAi openAiAssistant', provider),
  ...core('openAi perplexity', provider),
  ...core('messageAnAgent', () => ({
    model: {
      gives: 'media',
      questions: Infinity,
      unlimited: 'hands the message to an agent, whose calls are not counted',
      repeats: [],
    },
  })),
];
