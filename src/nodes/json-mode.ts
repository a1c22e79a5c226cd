// Source: `getOutputParserForLLM` in n8n's Basic LLM Chain, and the options from which the model nodes set what it tests.
import { valueAt, type Json, type JsonObject } from '../common/json.ts';
import { LANGCHAIN } from '../export/workflow.ts';
import { fixedText } from './decoding/field-paths.ts';

/**
 * Whether a chain parses a chat model's reply as JSON. With `asked`, the provider is told to write JSON. With `assumed`
 * it is not, and the chain fails on other text all the same. `unknown` depends on an expression.
 */
export type JsonMode = 'asked' | 'assumed' | 'unknown' | 'off';

/** Mistral's reasoning models, but for the first two. */
const MAGISTRAL = /magistral(?!-(?:small|medium)-2506$)/;

export function jsonModeOf(type: string, parameters: JsonObject): JsonMode {
  const option = (name: string): Json | undefined => valueAt(parameters, ['options', name]);
  const signs: [Json | undefined, RegExp, JsonMode][] = [
    [option('responseFormat'), /^json_object$/, 'asked'],
    [option('extraBody'), /"json_object"/, 'asked'],
    [option('format'), /^json$/, 'asked'],
    [option('thinking'), /^true$/, 'assumed'],
    [option('thinkingMode'), /^manual$/, 'assumed'],
    [type === `${LANGCHAIN}lmChatMistralCloud` ? parameters.model : undefined, MAGISTRAL, 'assumed'],
  ];
  let mode: JsonMode = 'off';
  for (const [value = '', pattern, meaning] of signs) {
    const text = typeof value === 'string' ? fixedText(value) : JSON.stringify(value);
    if (text === undefined) mode = 'unknown';
    else if (pattern.test(text)) return meaning;
  }
  return mode;
}
