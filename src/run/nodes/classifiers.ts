// Information Extractor, Text Classifier and Sentiment Analysis: each asks for JSON that fits a schema of its own.
import { own, type Json, type JsonObject } from '../../common/json.ts';
import { LANGCHAIN } from '../../export/workflow.ts';
import { textOf } from '../model.ts';
import { askAttached, inBatches } from '../models/chat.ts';
import { ownParser, parsed } from '../models/parsers.ts';
import { objectSchema, schemaOf } from '../models/schema.ts';
import { asText, entries, names, setting } from '../settings.ts';
import type { Execute, Executors, Turn } from '../state.ts';
import { NodeError } from '../stops.ts';
import type { Work } from '../work.ts';

interface Task {
  /** The setting that holds the text. */
  readonly input: string;
  /** What the model is told, unless the node has a system prompt of its own. */
  readonly instruction: string;
  readonly schema: JsonObject;
  readonly categories?: readonly string[];
  readonly mends: boolean;
}

function batchSizeOf(turn: Turn): Json {
  return turn.node.version < 1.1 ? 1 : (setting(turn, 'options.batching.batchSize') ?? 5);
}

function* judged(
  turn: Turn,
  at: number,
  { input, instruction, schema, categories = [], mends }: Task,
): Work<JsonObject> {
  const text = setting(turn, input, at);
  if (text == null || (input === 'text' && asText(text).trim() === ''))
    throw new NodeError(`Text for item ${at} is not defined`);
  const system = asText(setting(turn, 'options.systemPromptTemplate', at) ?? instruction);
  const parser = ownParser(turn, schema, mends);
  const messages = [{ role: 'system', text: system.replaceAll('{categories}', () => categories.join(', ')) }];
  const reply = yield* askAttached(turn, { prompt: asText(text), messages, format: parser.format });
  return (yield* parsed(parser, textOf(reply))) as JsonObject;
}

const informationExtractor: Execute = (turn) => {
  const schema =
    setting(turn, 'schemaType') === 'fromAttributes' ? attributesOf(turn) : schemaOf(turn, 0, 1.2);
  const instruction =
    'Extract from the text what the JSON Schema asks for. Leave out what the text does not say.';
  return inBatches(turn, batchSizeOf(turn), function* (at) {
    return [
      [{ json: { output: yield* judged(turn, at, { input: 'text', instruction, schema, mends: true }) } }],
    ];
  });
};

function attributesOf(turn: Turn): JsonObject {
  const attributes = entries(turn, 'attributes.attributes');
  if (attributes.length === 0) throw new NodeError('At least one attribute must be specified');
  return objectSchema(
    Object.fromEntries(
      attributes.map(({ name, type, description }) => [
        asText(name),
        { type: type === 'date' ? 'string' : type, description },
      ]),
    ),
    attributes.filter(({ required }) => required).map(({ name }) => asText(name)),
  );
}

const textClassifier: Execute = (turn) => {
  const listed = entries(turn, 'categories.categories');
  if (listed.length === 0) throw new NodeError('At least one category must be defined');
  const categories = listed.map(({ category }) => asText(category));
  if (setting(turn, 'options.fallback') === 'other')
    listed.push({ category: 'fallback', description: 'No other category fits.' });
  const flags = listed.map(
    ({ category, description }) => [asText(category), { type: 'boolean', description }] as const,
  );
  const task: Task = {
    input: 'inputText',
    instruction: `Say for each of these categories whether the text is in it: {categories}. ${setting(turn, 'options.multiClass') ? 'Several' : 'At most one'} can be true.`,
    schema: objectSchema(Object.fromEntries(flags)),
    categories,
    mends: setting(turn, 'options.enableAutoFixing') === true,
  };
  return inBatches(turn, batchSizeOf(turn), function* (at) {
    const reply = yield* judged(turn, at, task);
    return flags.map(([name]) => (own(reply, name) ? [turn.items[at]!] : []));
  });
};

const SHARE = { type: 'number', minimum: 0, maximum: 1 };

const sentimentAnalysis: Execute = (turn) =>
  inBatches(turn, batchSizeOf(turn), function* (at) {
    const isListed = setting(turn, 'options.categories', at) !== undefined;
    const categories = isListed ? names(turn, 'options.categories', at) : ['Positive', 'Neutral', 'Negative'];
    const { sentiment, ...details } = yield* judged(turn, at, {
      input: 'inputText',
      instruction: 'Say which of these sentiments the text has: {categories}.',
      schema: objectSchema({
        sentiment: { type: 'string', enum: categories },
        strength: SHARE,
        confidence: SHARE,
      }),
      categories,
      mends: setting(turn, 'options.enableAutoFixing', at) === true,
    });
    const item = turn.items[at]!;
    const result = {
      category: sentiment,
      ...(setting(turn, 'options.includeDetailedResults', at) === true && details),
    };
    return categories.map((name) =>
      name === sentiment ? [{ ...item, json: { ...item.json, sentimentAnalysis: result } }] : [],
    );
  });

export default {
  [`${LANGCHAIN}informationExtractor`]: informationExtractor,
  [`${LANGCHAIN}textClassifier`]: textClassifier,
  [`${LANGCHAIN}sentimentAnalysis`]: sentimentAnalysis,
} satisfies Executors;
