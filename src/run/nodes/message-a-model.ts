// "Message a model" of OpenAI, Gemini, Anthropic and Ollama. An item has the provider's shape, without its ids and counts.
import { isObject, tryParse, valueAt, type Json, type JsonObject } from '../../common/json.ts';
import { LANGCHAIN, type WorkflowNode } from '../../export/workflow.ts';
import { jsonIn } from '../answers/parameters.ts';
import { ask, textOf, toolCallsIn, type Question } from '../model.ts';
import { inBatches } from '../models/chat.ts';
import { asText, entries, setting, settingsOf } from '../settings.ts';
import type { Executors, Turn } from '../state.ts';
import type { ToolUse } from '../types.ts';
import { toolsOf, useTool } from './tools.ts';

interface Reading {
  readonly text: string;
  /** The text, or in JSON mode what it holds. */
  readonly content: Json;
  readonly isSimple: boolean;
  readonly isMerged: boolean;
  readonly version: number;
}

function questionOf(turn: Turn, at: number): Question {
  const system = ['systemMessage', 'system', 'instructions']
    .map((name) => setting(turn, `options.${name}`, at))
    .find(Boolean);
  const messages = [...entries(turn, 'messages.values', at), ...entries(turn, 'responses.values', at)].map(
    ({ role = 'user', type = 'text', content }) => ({
      role: role === 'model' ? 'assistant' : asText(role),
      text: type === 'text' ? asText(content ?? '') : `[${asText(type)}]`,
    }),
  );
  const [last] = messages.splice(
    messages.findLastIndex(({ role }) => role === 'user'),
    1,
  );
  if (system) messages.unshift({ role: 'system', text: asText(system) });
  const format = formatOf(turn, at);
  return { prompt: last?.text ?? '', messages, ...(format && { format }) };
}

function formatOf(turn: Turn, at: number): Question['format'] {
  const options = [setting(turn, 'options.textFormat.textOptions', at)].flat()[0];
  const type = valueAt(options, ['type']);
  const schema = type === 'json_schema' ? jsonIn(valueAt(options, ['schema']), 'schema') : undefined;
  if (isObject(schema)) return { type: 'json', schema };
  const isJson =
    type === 'json_object' ||
    setting(turn, 'jsonOutput', at) === true ||
    setting(turn, 'options.format', at) === 'json';
  return isJson ? { type: 'json' } : undefined;
}

function isMessage(node: WorkflowNode): boolean {
  const { resource, operation } = settingsOf(node);
  return resource === 'text' && (operation === 'message' || operation === 'response');
}

function provider(shape: (reading: Reading) => JsonObject, usualRounds = 15): Executors[string] {
  return {
    when: isMessage,
    execute: (turn) =>
      inBatches(turn, 1, function* (at) {
        const question = questionOf(turn, at);
        const tools = toolsOf(turn, at);
        const offers = tools.map(({ offer }) => offer);
        const most = Number(setting(turn, 'options.maxToolsIterations', at) ?? usualRounds) || Infinity;
        const toolUses: ToolUse[] = [];
        const next = () =>
          ask(turn, tools.length > 0 ? { ...question, tools: offers, toolUses: [...toolUses] } : question);
        let reply = yield* next();
        for (let round = 1; round < most && toolCallsIn(reply).length > 0; round++) {
          for (const call of toolCallsIn(reply)) toolUses.push(yield* useTool(tools, call));
          if (turn.run.waiting) break;
          reply = yield* next();
        }
        const text = textOf(reply);
        const json = shape({
          text,
          content: (question.format && tryParse(text)) ?? text,
          isSimple: setting(turn, 'simplify', at) !== false,
          isMerged: setting(turn, 'options.includeMergedResponse', at) === true,
          version: turn.node.version,
        });
        return [[{ json, pairedItem: { item: at } }]];
      }),
  };
}

function openAi({ content, isSimple, version }: Reading): JsonObject {
  if (version >= 2) {
    const part = { type: 'output_text', text: content, annotations: [] };
    return { output: [{ type: 'message', role: 'assistant', content: [part] }] };
  }
  const choice = { index: 0, message: { role: 'assistant', content }, finish_reason: 'stop' };
  return isSimple ? choice : { choices: [choice] };
}

function gemini({ text, isSimple, isMerged }: Reading): JsonObject {
  const candidate = {
    content: { parts: [{ text }], role: 'model' },
    finishReason: 'STOP',
    index: 0,
    ...(isMerged && { mergedResponse: text }),
  };
  return isSimple ? candidate : { candidates: [candidate] };
}

function anthropic({ text, isMerged }: Reading): JsonObject {
  return { content: [{ type: 'text', text }], ...(isMerged && { merged_response: text }) };
}

function ollama({ text, isSimple }: Reading): JsonObject {
  return isSimple ? { content: text } : { message: { role: 'assistant', content: text } };
}

export default {
  [`${LANGCHAIN}openAi`]: provider(openAi),
  [`${LANGCHAIN}googleGemini`]: provider(gemini),
  [`${LANGCHAIN}anthropic`]: provider(anthropic),
  // It uses tools in one round only.
  [`${LANGCHAIN}ollama`]: provider(ollama, 2),
} satisfies Executors;
