import type { Json } from '../../common/json.ts';
import { jsonModeOf } from '../../nodes/json-mode.ts';
import { isData } from '../expression.ts';

/** Whether Basic LLM Chain may parse this model's reply as JSON. */
export function givesJson(
  type: string,
  { options = {}, model }: { options?: unknown; model?: unknown },
): boolean {
  // An expression can turn out to be anything.
  if (!isData(options)) return true;
  const written = Object.entries(options).map(([name, value]) => [name, asWritten(value)] as const);
  return jsonModeOf(type, { options: Object.fromEntries(written), model: asWritten(model) }) !== 'off';
}

/** A value that is worked out later stands for any expression. */
function asWritten(value: unknown): Json | undefined {
  return typeof value === 'function' || typeof value === 'object' ? '={{ $json }}' : (value as Json);
}
