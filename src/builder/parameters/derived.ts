// The parts of parameters that follow from the rest, and so need not be in a template.
import { isDeepStrictEqual } from 'node:util';
import { isObject, type Json, type JsonObject } from '../../common/json.ts';
import { referredName } from '../../export/placeholders.ts';
import type { KnownType } from '../../nodes/catalog/catalog.ts';
import type { Parameter } from '../../nodes/catalog/description.ts';
import { byName } from '../../nodes/catalog/parameters.ts';
import { hasUntypedColumns } from '../../nodes/columns.ts';

type Change = Record<'locator' | 'mapper', (value: JsonObject) => JsonObject>;

/** Adds `__rl` to each locator, and writes out each mapper's `schema`. */
export function withDerived(known: KnownType, parameters: JsonObject): JsonObject {
  return changed(parameters, [known.description.parameters], {
    locator: (locator) => ({ __rl: true, ...locator }),
    mapper(mapper) {
      const schema = mapper.schema ?? impliedSchema(known, mapper);
      if (!Array.isArray(schema)) return mapper;
      const isShort = (entry: Json): entry is JsonObject => isObject(entry) && !('displayName' in entry);
      const entries = schema.map((entry) => (typeof entry === 'string' ? { id: entry } : entry));
      return {
        ...mapper,
        schema: entries.map((entry) =>
          isShort(entry) ? { ...usualColumn(entry.id!, mapper), ...entry } : entry,
        ),
      };
    },
  });
}

/** Leaves out what `withDerived` would add. */
export function withoutDerived(known: KnownType, parameters: JsonObject): JsonObject {
  return changed(parameters, [known.description.parameters], {
    locator({ __rl, ...rest }) {
      // `reference()` stands for a whole locator.
      const isReference = typeof rest.value === 'string' && referredName(rest.value);
      return __rl === true && !isReference ? rest : { __rl, ...rest };
    },
    mapper(mapper) {
      const { schema, ...rest } = mapper;
      if (!Array.isArray(schema)) return mapper;
      const short = schema.map((entry) => shortColumn(entry, mapper));
      return isDeepStrictEqual(short, impliedSchema(known, mapper)) ? rest : { ...mapper, schema: short };
    },
  });
}

function impliedSchema(known: KnownType, { value }: JsonObject): string[] | undefined {
  return hasUntypedColumns(known) && isObject(value) ? Object.keys(value) : undefined;
}

/** A text column, as the editor lists it. */
function usualColumn(id: Json, { matchingColumns }: JsonObject): JsonObject {
  const isKey = Array.isArray(matchingColumns) && matchingColumns.includes(id);
  const column = {
    id,
    displayName: id,
    required: false,
    defaultMatch: id === 'id',
    display: true,
    type: 'string',
  };
  return { ...column, canBeUsedToMatch: true, ...(isKey && { removed: false }) };
}

function shortColumn(entry: Json, mapper: JsonObject): Json {
  if (!isObject(entry) || typeof entry.id !== 'string' || entry.displayName !== entry.id) return entry;
  const usual = usualColumn(entry.id, mapper);
  if (!Object.keys(usual).every((key) => key in entry)) return entry;
  const own = Object.entries(entry).filter(([key, value]) => value !== usual[key]);
  return own.length === 0 ? entry.id : { id: entry.id, ...Object.fromEntries(own) };
}

function changed(values: JsonObject, lists: readonly (readonly Parameter[])[], change: Change): JsonObject {
  const member = (value: Json, declared: readonly Parameter[]): Json => {
    if (Array.isArray(value)) return value.map((entry) => member(entry, declared));
    if (!isObject(value)) return value;
    const is = (...types: string[]): boolean => declared.some(({ type = '' }) => types.includes(type));
    if (is('resourceLocator', 'workflowSelector') && 'mode' in value && 'value' in value)
      return change.locator(value);
    if (is('resourceMapper')) return change.mapper(value);
    return changed(
      value,
      declared.flatMap(({ fields }) => (fields ? [fields] : [])),
      change,
    );
  };
  const declaredAs = (name: string): Parameter[] => lists.flatMap((list) => byName(list).get(name) ?? []);
  return Object.fromEntries(
    Object.entries(values).map(([name, value]) => [
      name,
      typeof value === 'object' ? member(value, declaredAs(name)) : value,
    ]),
  );
}
