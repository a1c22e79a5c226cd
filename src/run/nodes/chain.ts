import { isObject, valueAt, type Json, type JsonObject } from '../../common/json.ts';
import { activeSubNodes } from '../../export/graph.ts';
import { LANGCHAIN, type WorkflowNode } from '../../export/workflow.ts';
import { jsonErrorOf } from '../json-error.ts';
import { ask, textOf, type Question } from '../model.ts';
import { asText, entries, setting, settingsOf } from '../settings.ts';
import type { Execute, Executors, Item, Turn } from '../state.ts';
import { NodeError, Unsupported } from '../stops.ts';
import { attempted, type Work } from '../work.ts';
import { errorItem } from './each-item.ts';

const DEFAULT_BATCH = 5;

/** Basic LLM Chain. All items of a batch are sent before any failure among them stops the run. */
const chain: Execute = function* (turn) {
  const { node, items } = turn;
  if (setting(turn, 'hasOutputParser') !== false && activeSubNodes(node, 'ai_outputParser').length > 0)
    throw new Unsupported('an output parser');
  const size = batchSizeOf(turn);
  const output: Item[] = [];
  for (let first = 0; first < items.length; first += size) {
    const batch: (JsonObject | NodeError)[] = [];
    for (let at = first; at < Math.min(first + size, items.length); at++)
      batch.push(yield* attempted(() => answerFor(turn, at)));
    batch.forEach((json, at) => {
      if (json instanceof NodeError && !turn.continues) throw json;
      output.push(json instanceof NodeError ? errorItem(json, first + at) : { json });
    });
  }
  return [output];
};

function batchSizeOf(turn: Turn): number {
  if (turn.node.version < 1.7) return 1;
  return Math.max(1, Number(setting(turn, 'batching.batchSize') ?? DEFAULT_BATCH) || 1);
}

/** The chat model, and then the fallback model if there is one. */
function modelsFor(node: WorkflowNode): WorkflowNode[] {
  const wanted = settingsOf(node).needsFallback === true ? 2 : 1;
  const models = activeSubNodes(node, 'ai_languageModel');
  if (models.length !== wanted)
    throw new NodeError(
      wanted === 1 ? 'connect one chat model to the chain' : 'connect a chat model and a fallback model',
    );
  const stranger = models.find(({ type }) => !type.startsWith(`${LANGCHAIN}lm`));
  if (stranger) throw new Unsupported(`the model node ${stranger.type}`);
  const inputOf = (model: WorkflowNode): number => node.incoming.find(({ from }) => from === model)!.input;
  return models.sort((a, b) => inputOf(a) - inputOf(b));
}

const ROLES = new Map<unknown, string>([
  ['SystemMessagePromptTemplate', 'system'],
  ['AIMessagePromptTemplate', 'assistant'],
]);

function questionFor(turn: Turn, index: number): Question {
  const prompt = promptFor(turn, index);
  if (prompt === undefined) throw new NodeError('No prompt specified');
  const messages = entries(turn, 'messages.messageValues', index).map(
    ({ type, messageType = 'text', message }) => {
      if (messageType !== 'text') throw new Unsupported('an image in a prompt');
      return { role: ROLES.get(type) ?? 'user', text: asText(message ?? '') };
    },
  );
  return { prompt: asText(prompt), messages };
}

function promptFor(turn: Turn, index: number): Json | undefined {
  if (turn.node.version < 1.4) return setting(turn, 'prompt', index);
  return setting(turn, 'promptType') === 'define'
    ? setting(turn, 'text', index)
    : turn.items[index]!.json.chatInput;
}

/** A failed call goes to the fallback model, if there is one. n8n repeats none, whatever Max Retries says. */
function* answerFor(turn: Turn, index: number): Work<JsonObject> {
  const [, fallback] = modelsFor(turn.node);
  const question = questionFor(turn, index);
  let reply = yield* ask(turn, question);
  if (typeof reply !== 'string' && fallback) reply = yield* ask(turn, question);
  return formatted(turn.node, textOf(reply));
}

function optionOf(model: WorkflowNode, name: string): Json | undefined {
  return valueAt(settingsOf(model), ['options', name]);
}

function formatted(node: WorkflowNode, text: string): JsonObject {
  const [model, fallback] = modelsFor(node);
  if (optionOf(model!, 'thinking') === true) throw new Unsupported('a model in thinking mode');
  const wantsJson =
    optionOf(model!, 'responseFormat') === 'json_object' || optionOf(model!, 'format') === 'json';
  const reply = wantsJson && !fallback ? parsed(text) : text;
  if (typeof reply === 'string') return { text: reply.trim() };
  if (Array.isArray(reply)) return { data: reply };
  if (!isObject(reply)) return { response: { text: reply } };
  return node.version < 1.6 ? { text: JSON.stringify(reply) } : reply;
}

/** In JSON mode the chain also takes what is inside a Markdown fence. */
function parsed(reply: string): Json {
  const fenced = reply.split('```')[1]?.replace(/^json/, '');
  const text = (jsonErrorOf(reply) ? (fenced ?? reply) : reply).trim();
  const error = jsonErrorOf(text);
  if (error) throw new NodeError(error);
  return JSON.parse(text) as Json;
}

export default { [`${LANGCHAIN}chainLlm`]: chain } satisfies Executors;
