// AI Agent, by itself or as another agent's tool.
import { tryParse, type Json, type JsonObject } from '../../common/json.ts';
import { activeSubNodes } from '../../export/graph.ts';
import { LANGCHAIN, type WorkflowNode } from '../../export/workflow.ts';
import { describe } from '../../nodes/describe.ts';
import { textOf, toolCallsIn } from '../model.ts';
import { askAttached, inBatches, promptOf } from '../models/chat.ts';
import { parsed, type Parser } from '../models/parsers.ts';
import { asText, setting, settingsOf } from '../settings.ts';
import type { Execute, Executors, Ports, Turn } from '../state.ts';
import { NodeError } from '../stops.ts';
import type { ModelRequest, ToolUse } from '../types.ts';
import type { Work } from '../work.ts';
import { attachedParser, isOnlyOutput } from './output-parsers.ts';
import { toolsOf, useTool } from './tools.ts';

/** The tool by which the model hands its result to an output parser. */
const FINAL_TOOL = 'format_final_json_response';

const agent: Execute = (turn) =>
  inBatches(turn, setting(turn, 'options.batching.batchSize'), (at) => workOn(turn, at));

function* workOn(turn: Turn, at: number): Work<Ports> {
  const prompt = promptOf(turn, at, 'text');
  const memory = memoryOf(turn, at);
  const toolUses: ToolUse[] = [];
  const result = yield* converse(turn, at, { prompt, messages: memory?.recent ?? [] }, toolUses);
  memory?.all.push({ role: 'user', text: prompt }, { role: 'assistant', text: asText(result.output ?? '') });
  const showsSteps = setting(turn, 'options.returnIntermediateSteps', at) === true;
  const intermediateSteps = toolUses.map(({ tool, input, result: observation }) => ({
    action: { tool, toolInput: input },
    observation,
  }));
  return [[{ json: showsSteps ? { ...result, intermediateSteps } : result, pairedItem: { item: at } }]];
}

function* converse(
  turn: Turn,
  at: number,
  { prompt, messages: earlier }: Pick<ModelRequest, 'prompt' | 'messages'>,
  toolUses: ToolUse[],
): Work<JsonObject> {
  const parser = attachedParser(turn, at);
  const tools = toolsOf(turn, at);
  const offers = tools.map(({ offer }) => offer);
  const schema = parser?.format?.schema;
  if (schema)
    offers.push({
      name: FINAL_TOOL,
      description: 'Give your final answer with this tool.',
      parameters: schema,
    });
  const system = setting(turn, 'options.systemMessage', at);
  const messages = system ? [{ role: 'system', text: asText(system) }, ...earlier] : earlier;
  const most = Number(setting(turn, 'options.maxIterations', at) ?? 10);

  for (let round = 0; round < most; round++) {
    const reply = yield* askAttached(turn, { prompt, messages, tools: offers, toolUses: [...toolUses] });
    const calls = toolCallsIn(reply);
    const final = parser && calls.find(({ tool }) => tool === FINAL_TOOL);
    if (final) return asFields(yield* parsed(parser, JSON.stringify(final.input ?? {})));
    if (calls.length === 0) return yield* finalText(textOf(reply), parser);
    for (const call of calls) {
      toolUses.push(yield* useTool(tools, call, turn.node.version < 3));
      if (turn.run.waiting) return {};
    }
  }
  if (turn.node.version < 3) return { output: 'Agent stopped due to max iterations.' };
  throw new NodeError(
    `Max iterations (${most}) reached. The agent could not complete the task within the allowed number of iterations.`,
  );
}

/** A text that is JSON may leave out the `output` that a parser wants around it. */
function* finalText(text: string, parser: Parser | undefined): Work<JsonObject> {
  if (!parser) return { output: text };
  const json = tryParse(text);
  return asFields(
    yield* parsed(parser, json === undefined || isOnlyOutput(json) ? text : `{"output":${text}}`),
  );
}

function asFields(result: Json): JsonObject {
  return Object.fromEntries(Object.entries(result as JsonObject));
}

type Messages = ModelRequest['messages'][number][];

/** Any memory starts empty, and lasts for the run. */
function memoryOf(host: Turn, at: number): { all: Messages; recent: Messages } | undefined {
  const [node] = activeSubNodes(host.node, 'ai_memory');
  if (!node) return undefined;
  const turn = { ...host, node };
  const isFromInput = setting(turn, 'sessionIdType', at) === 'fromInput';
  const session = isFromInput
    ? (host.items[at]!.json.sessionId ?? chatSession(host))
    : setting(turn, 'sessionKey', at);
  if (!session && session !== 0 && settingsOf(node).sessionIdType)
    throw new NodeError(isFromInput ? 'No session ID found' : 'Key parameter is empty');
  const { memories } = host.run;
  const key = `${node.type} ${asText(session)}`;
  const all = memories.get(key) ?? [];
  memories.set(key, all);
  return { all, recent: all.slice(-2 * Number(setting(turn, 'contextWindowLength', at) ?? Infinity)) };
}

function chatSession({ run: { route, workflow } }: Turn): Json | undefined {
  const [first] = route;
  const isChat = describe(workflow.byName.get(first!.node)!).trigger?.kind === 'chat';
  return isChat ? first!.outputs[0]?.[0]?.sessionId : undefined;
}

/** n8n runs the OpenAI Functions Agent as a Tools Agent. The other kinds, such as ReAct, want replies in formats of their own. */
const usesTools = (node: WorkflowNode): boolean =>
  ['toolsAgent', 'openAiFunctionsAgent'].includes(asText(settingsOf(node).agent ?? 'toolsAgent'));

export default {
  [`${LANGCHAIN}agent`]: { execute: agent, when: usesTools },
  [`${LANGCHAIN}agentTool`]: agent,
} satisfies Executors;
