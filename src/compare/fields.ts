import type { Mask } from '../analysis/secrets/mask.ts';
import { masked } from '../analysis/secrets/masked.ts';
import { isObject, valueAt, type Json, type JsonObject } from '../common/json.ts';
import { referredName } from '../export/placeholders.ts';
import type { FieldChange } from './comparison.ts';
import { align, changedLines } from './lines.ts';
import type { SameText } from './references.ts';

/** How the values of one pair of workflows are compared and shown. */
export interface Reading {
  readonly same: SameText;
  readonly mask: Mask;
}

type Value = Json | undefined;

/** The smallest parts in which two sets of parameters or settings differ. */
export function changedFields(before: JsonObject, after: JsonObject, reading: Reading): FieldChange[] {
  return differences('', before, after, reading);
}

function differences(field: string, before: Value, after: Value, reading: Reading): FieldChange[] {
  if (areEqual(before, after, reading.same)) return [];
  const both = (test: (value: Value) => boolean): boolean =>
    [before, after].every((side) => side === undefined || test(side));
  if (field !== 'pinnedData' && both(Array.isArray)) {
    const inside = inLists(field, (before ?? []) as Json[], (after ?? []) as Json[], reading);
    if (inside.length > 0) return inside;
  } else if (both((value) => isObject(value) && !value.__rl)) {
    const inside = keysOf(before, after).flatMap((key) =>
      differences(fieldIn(field, key), valueAt(before, [key]), valueAt(after, [key]), reading),
    );
    if (inside.length > 0) return inside;
  }
  return [fieldChange(field, before, after, reading)];
}

/** n8n wraps many lists in an object of the same name, which would only be said twice. */
function fieldIn(field: string, key: string): string {
  if (field === key || field.endsWith(`.${key}`)) return field;
  return field ? `${field}.${key}` : key;
}

/** Entries are lined up first, so that one put in at the top does not change all the others. */
function inLists(field: string, before: Json[], after: Json[], reading: Reading): FieldChange[] {
  const isSameEntry = (old: Json, current: Json): boolean =>
    nameOf(old) === undefined ? areEqual(old, current, reading.same) : nameOf(old) === nameOf(current);
  return align(before, after, isSameEntry).flatMap((stretch) => {
    const length = Math.max(stretch.before.length, stretch.after.length);
    return Array.from({ length }, (_, nth) => {
      const [oldAt = -1, newAt = -1] = [stretch.before[nth], stretch.after[nth]];
      const [old, current] = [before[oldAt], after[newAt]];
      const entry = `${field}[${nameOf(current ?? old) ?? (newAt < 0 ? oldAt : newAt) + 1}]`;
      const isOnBothSides = old !== undefined && current !== undefined;
      return isOnBothSides
        ? differences(entry, old, current, reading)
        : loneEntry(entry, old, current, reading);
    }).flat();
  });
}

/** An entry that was added or removed is named after itself, so its name is not listed again. */
function loneEntry(field: string, before: Value, after: Value, reading: Reading): FieldChange[] {
  const entry = before ?? after;
  const fields = differences(field, before, after, reading);
  const rest = fields.filter(
    (change) => change.field !== reading.mask(fieldIn(field, nameKeyOf(entry) ?? '')),
  );
  return rest.length > 0 ? rest : fields;
}

const NAME_KEYS = ['name', 'key', 'fieldId', 'fieldName', 'fieldLabel', 'keyName', 'outputKey', 'category'];

function nameKeyOf(entry: Value): string | undefined {
  return NAME_KEYS.find((key) => typeof valueAt(entry, [key]) === 'string' && valueAt(entry, [key]));
}

function nameOf(entry: Value): string | undefined {
  const key = nameKeyOf(entry);
  return key && (valueAt(entry, [key]) as string);
}

function areEqual(before: Value, after: Value, same: SameText): boolean {
  if (typeof before === 'string' && typeof after === 'string') return same(before, after);
  if (Array.isArray(before) && Array.isArray(after))
    return before.length === after.length && before.every((entry, at) => areEqual(entry, after[at], same));
  if (!isObject(before) || !isObject(after)) return before === after;
  if (before.__rl && after.__rl)
    return (
      isChosenAs(before, after) ||
      isChosenAs(after, before) ||
      (modeOf(before) === modeOf(after) && areEqual(before.value, after.value, same))
    );
  return keysOf(before, after).every((key) => areEqual(valueAt(before, [key]), valueAt(after, [key]), same));
}

/** Whether what was chosen from the list is what the other locator names. `push` makes such a choice. */
function isChosenAs({ mode, cachedResultName }: JsonObject, named: JsonObject): boolean {
  const name =
    named.mode === 'name' ? named.value : typeof named.value === 'string' && referredName(named.value);
  return mode === 'list' && !!name && cachedResultName === name;
}

/** Choosing a table, model or document from the list stores its id. The rest of a locator is the editor's cache. */
function modeOf({ mode }: JsonObject): Value {
  return mode === 'list' ? 'id' : mode;
}

function keysOf(before: Value, after: Value): string[] {
  return [...new Set([...Object.keys(after ?? {}), ...Object.keys(before ?? {})])];
}

const LONGEST_INLINE = 80;

function fieldChange(field: string, before: Value, after: Value, { same, mask }: Reading): FieldChange {
  const [old, current] = [before, after].map(withoutLocator);
  const [oldText, newText] = [old, current].map((value) =>
    typeof value === 'string' ? value : JSON.stringify(value, null, 2),
  );
  const isLong = [oldText, newText].some((text = '') => text.length > LONGEST_INLINE || text.includes('\n'));
  return {
    field: mask(field),
    before: masked(old, mask),
    after: masked(current, mask),
    lines: isLong ? changedLines(oldText, newText, same, mask) : undefined,
  };
}

/** A locator as the editor shows it, with the id that it stands for. */
function withoutLocator(value: Value): Value {
  if (!isObject(value) || !value.__rl) return value;
  const { value: chosen, cachedResultName: name, mode } = value;
  if (typeof chosen !== 'string' || chosen === '') return chosen;
  if (modeOf(value) !== 'id' && typeof mode === 'string') return `${chosen} (by ${mode})`;
  return typeof name === 'string' && name !== chosen ? `${name} (${chosen})` : chosen;
}
