import { isObject } from '../../common/json.ts';
import { asText, entries, names, setting } from '../settings.ts';
import type { Turn } from '../state.ts';

/** A setting that names fields: with commas, or in Item Lists 1 and 2 as a list of entries. */
export function fieldNames(turn: Turn, path: string, index = 0): string[] {
  if (!isObject(setting(turn, path, index))) return names(turn, path, index);
  return entries(turn, `${path}.fields`, index).map(({ fieldName }) => asText(fieldName));
}

export const isDotted = (turn: Turn, index = 0): boolean =>
  !setting(turn, 'options.disableDotNotation', index);
