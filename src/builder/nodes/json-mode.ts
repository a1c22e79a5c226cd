import { isData } from '../expression.ts';

/**
 * Whether Basic LLM Chain may parse this model's reply as JSON. Source: `getOutputParserForLLM` in n8n's chain, and the
 * options from which the model nodes set what it tests.
 */
export function givesJson({ options = {}, model }: { options?: unknown; model?: unknown }): boolean {
  // An expression can turn out to be anything.
  if (!isData(options)) return true;
  const mayMatch = (option: string, pattern: RegExp): boolean =>
    ['function', 'object'].includes(typeof options[option]) || pattern.test(String(options[option]));
  return (
    mayMatch('responseFormat', /^json_object$/) ||
    mayMatch('extraBody', /"json_object"/) ||
    mayMatch('format', /^json$/) ||
    mayMatch('thinking', /^true$/) ||
    mayMatch('thinkingMode', /^manual$/) ||
    // Mistral's reasoning models, but for the first two.
    (typeof model === 'string' && /^magistral-(?!\w+-2506$)/.test(model))
  );
}
