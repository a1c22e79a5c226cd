import { valueAt, type Json } from '../../common/json.ts';

/**
 * Whether Basic LLM Chain parses this model's reply as JSON. Source: `getOutputParserForLLM` in n8n's chain, and the
 * options from which the model nodes set what it tests.
 */
export function givesJson(parameters: object = {}): boolean {
  const at = (...path: string[]): unknown => valueAt(parameters as Json, path);
  // An expression can turn out to be the value.
  const mayBe = (option: string, value: unknown): boolean =>
    at('options', option) === value || ['function', 'object'].includes(typeof at('options', option));
  const model = at('model');
  return (
    mayBe('responseFormat', 'json_object') ||
    mayBe('format', 'json') ||
    mayBe('thinking', true) ||
    mayBe('thinkingMode', 'manual') ||
    // Mistral's reasoning models, but for the first two.
    (typeof model === 'string' && /^magistral-(?!\w+-2506$)/.test(model))
  );
}
