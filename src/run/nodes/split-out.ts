import type { Json, JsonObject } from '../../common/json.ts';
import { BASE } from '../../export/workflow.ts';
import { fieldOf, removeField } from '../fields.ts';
import { names, setting } from '../settings.ts';
import type { Executors, Item, Ports, Turn } from '../state.ts';
import { NodeError } from '../stops.ts';
import { fieldNames } from './field-names.ts';

/** In place of a field's name, this stands for the item's files. */
const FILES = '$binary';

export function splitOut(turn: Turn): Ports {
  return [turn.items.flatMap((item, index) => itemsFrom(turn, item, index))];
}

function itemsFrom(turn: Turn, item: Item, index: number): Item[] {
  const fields = names(turn, 'fieldToSplitOut', index).map((name) => name.replace(/^\$json\./, ''));
  const files = fields.includes(FILES) ? Object.entries(item.binary ?? {}) : [];
  const shared = setting(turn, 'options.includeBinary', index) ? item.binary : undefined;
  return split(turn, item.json, index, fields, files.length).map((json, at) => ({
    json,
    binary: files[at] ? Object.fromEntries([files[at]]) : shared,
    pairedItem: { item: index },
  }));
}

function split(turn: Turn, json: JsonObject, index: number, fields: string[], atLeast: number): JsonObject[] {
  const destinations = names(turn, 'options.destinationFieldName', index);
  const dotted = !setting(turn, 'options.disableDotNotation', index);
  const include = setting(turn, 'include', index);
  if (destinations.length > 0 && destinations.length !== fields.length)
    throw new NodeError('give as many destination fields as there are fields to split out');

  const unwraps = include === 'noOtherFields' && fields.length === 1 && destinations.length === 0;
  const parts = Array.from({ length: atLeast }, (): JsonObject => ({}));
  fields.forEach((field, at) => {
    elementsOf(fieldOf(json, field, dotted)).forEach((element, position) => {
      const isWhole = unwraps && typeof element === 'object' && element !== null;
      parts[position] = {
        ...parts[position],
        ...(isWhole ? (element as JsonObject) : { [destinations[at] ?? field]: element }),
      };
    });
  });

  if (include === 'allOtherFields') {
    const others = { ...json };
    for (const field of fields) removeField(others, field, dotted);
    return parts.map((part) => turn.run.spend({ ...others, ...part }));
  }
  if (include !== 'selectedOtherFields' || parts.length === 0) return parts;
  const selected = fieldNames(turn, 'fieldsToInclude', index).map(
    (name) => [name, fieldOf(json, name, dotted)] as const,
  );
  if (selected.length === 0) throw new NodeError('No fields specified');
  return parts.map((part) => ({ ...part, ...Object.fromEntries(selected) }));
}

function elementsOf(value: Json | undefined): (Json | undefined)[] {
  if (value === undefined) return [];
  return typeof value === 'object' && value !== null ? Object.values(value) : [value];
}

export default { [`${BASE}splitOut`]: splitOut } satisfies Executors;
