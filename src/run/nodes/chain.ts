import { isObject, type Json, type JsonObject } from '../../common/json.ts';
import { LANGCHAIN } from '../../export/workflow.ts';
import { jsonModeOf, type JsonMode } from '../../nodes/json-mode.ts';
import { evaluate } from '../expression/evaluate.ts';
import { jsonErrorOf } from '../json-error.ts';
import { textOf } from '../model.ts';
import { askAttached, inBatches, modelsFor, promptOf } from '../models/chat.ts';
import { parsed } from '../models/parsers.ts';
import { asText, entries, setting, settingsOf } from '../settings.ts';
import type { Execute, Executors, Ports, Turn } from '../state.ts';
import { NodeError } from '../stops.ts';
import type { ModelRequest } from '../types.ts';
import type { Work } from '../work.ts';
import { attachedParser } from './output-parsers.ts';

const DEFAULT_BATCH = 5;

/** Basic LLM Chain. */
const chain: Execute = (turn) => {
  const { node } = turn;
  const size = node.version < 1.7 ? 1 : (setting(turn, 'batching.batchSize') ?? DEFAULT_BATCH);
  return inBatches(turn, size, (at) => askAbout(turn, at));
};

function* askAbout(turn: Turn, at: number): Work<Ports> {
  const { node } = turn;
  const mode = jsonModeAt(turn, at);
  const parser = attachedParser(turn, at);
  const format = parser?.format ?? (mode === 'asked' ? { type: 'json' } : undefined);
  const question = {
    prompt: promptOf(turn, at, 'prompt'),
    messages: messagesOf(turn, at),
    ...(format && { format }),
  };
  const text = textOf(yield* askAttached(turn, question));
  const reply = parser ? yield* parsed(parser, text) : mode === 'off' ? text : fromJsonMode(text);
  const results = parser && Array.isArray(reply) ? reply : [reply];
  return [results.map((result) => ({ json: formatted(result, !!parser || node.version >= 1.6) }))];
}

const ROLES = new Map<unknown, string>([
  ['SystemMessagePromptTemplate', 'system'],
  ['AIMessagePromptTemplate', 'assistant'],
]);

function messagesOf(turn: Turn, at: number): ModelRequest['messages'] {
  return entries(turn, 'messages.messageValues', at).map(
    ({ type, messageType = 'text', message, imageUrl, binaryImageDataKey }) => ({
      role: ROLES.get(type) ?? 'user',
      text:
        messageType === 'text' ? asText(message ?? '') : `[image: ${asText(imageUrl ?? binaryImageDataKey)}]`,
    }),
  );
}

/** With a fallback model, the chain does not see the first model's options. */
function jsonModeAt(turn: Turn, at: number): JsonMode {
  const [model, fallback] = modelsFor(turn.node);
  if (fallback) return 'off';
  const settings = settingsOf(model!);
  const mode = jsonModeOf(model!.type, settings);
  return mode === 'unknown' ? jsonModeOf(model!.type, evaluate(settings, turn, at) as JsonObject) : mode;
}

function formatted(reply: Json, keepsObjects: boolean): JsonObject {
  if (typeof reply === 'string') return { text: reply.trim() };
  if (Array.isArray(reply)) return { data: reply };
  if (!isObject(reply)) return { response: { text: reply } };
  return keepsObjects ? reply : { text: JSON.stringify(reply) };
}

/** In JSON mode the chain also takes what is inside a Markdown fence. */
function fromJsonMode(reply: string): Json {
  const fenced = reply.split('```')[1]?.replace(/^json/, '');
  const text = (jsonErrorOf(reply) ? (fenced ?? reply) : reply).trim();
  const error = jsonErrorOf(text);
  if (error) throw new NodeError(error);
  return JSON.parse(text) as Json;
}

export default { [`${LANGCHAIN}chainLlm`]: chain } satisfies Executors;
