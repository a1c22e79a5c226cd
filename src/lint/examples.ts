import type { JsonObject } from '../common/json.ts';

/** An Edit Fields node with one field, for the examples of rules. */
export function settingField(name: string, value: string): JsonObject & { type: string } {
  return { type: 'set', parameters: { assignments: { assignments: [{ name, type: 'string', value }] } } };
}
