import { inKeyOrder } from '../../../../common/key-order.ts';
import { stringify } from '../wall.ts';
import { demand, hasFields, type Fields, type Helpers } from './kinds.ts';
import { compacted, CONTAINERS, isWorthKeeping } from './objects.ts';

/** The same for values that are equal at every depth. */
const identityOf = (value: unknown): unknown =>
  hasFields(value) || typeof value === 'string' ? stringify(value, inKeyOrder) : value;

function unique(list: unknown[], ...fields: string[]): unknown[] {
  const seen = new Set<unknown>();
  const compared = (entry: unknown): unknown =>
    fields.length > 0 && hasFields(entry)
      ? Object.fromEntries(fields.map((key) => [key, entry[key]]))
      : entry;
  return list.filter((entry) => seen.size < seen.add(identityOf(compared(entry))).size);
}

function asList(value: unknown): unknown[] {
  demand(Array.isArray(value), 'this helper takes a list, such as [1, 2]');
  return value;
}

const byMembership =
  (keepsMembers: boolean) =>
  (list: unknown[], other: unknown): unknown[] => {
    const members = new Set(asList(other).map(identityOf));
    return unique(list.filter((entry) => members.has(identityOf(entry)) === keepsMembers));
  };

function numbersIn(list: unknown[]): number[] {
  demand(
    list.every((entry) => typeof entry === 'number'),
    'all array elements must be numbers',
  );
  return list;
}

const sum = (list: unknown[]): number => numbersIn(list).reduce((total, next) => total + next, 0);

export const average = (list: unknown[]): number => sum(list) / Math.max(1, list.length);

function chunk<T>(list: T[], size: unknown): T[][] {
  demand(typeof size === 'number' && size !== 0, 'chunk() takes a size, such as chunk(5)');
  const chunks: T[][] = [];
  for (let at = 0; at < list.length; at += size) chunks.push(list.slice(at, at + size));
  return chunks;
}

function pluck(list: unknown[], ...fields: unknown[]): unknown[] {
  if (fields.length === 0) return list;
  return list
    .filter(hasFields)
    .map((entry) =>
      Object.keys(entry).flatMap((key) => fields.filter((field) => field === key).map(() => entry[key])),
    )
    .filter((found) => found.length > 0)
    .map((found) => (found.length === 1 ? found[0] : found));
}

function renameKeys(list: unknown[], ...names: string[]): unknown[] {
  demand(names.length > 0 && names.length % 2 === 0, 'renameKeys() takes pairs of an old and a new name');
  return list.map((entry) => {
    if (!hasFields(entry)) return entry;
    const fields = new Map(Object.entries(entry));
    for (const [from, to] of chunk(names, 2) as [string, string][])
      if (fields.has(from)) fields.set(to, fields.get(from)).delete(from);
    return Object.fromEntries(fields);
  });
}

/** Where two have a field, the first one's value stays. */
const filledFrom = (first: unknown, second: unknown): Fields => ({
  ...(first as Fields),
  ...(second as Fields),
  ...(first as Fields),
});

const assigned = (parts: Fields[]): Fields =>
  Object.fromEntries(parts.flatMap((part) => Object.entries(part)));

function merge(list: unknown[], other?: unknown): Fields {
  if (other === undefined)
    return list.filter((entry) => hasFields(entry) && !Array.isArray(entry)).reduce<Fields>(filledFrom, {});
  const others = asList(other);
  return assigned(
    list.map((entry, at) =>
      typeof entry === 'object' && typeof others[at] === 'object' ? filledFrom(entry, others[at]) : {},
    ),
  );
}

function mergeIntoObject(list: unknown[], other: unknown): Fields {
  const others = asList(other);
  const fieldsOf = (entry: unknown): Fields => (hasFields(entry) ? entry : {});
  const length = Math.max(list.length, others.length);
  return assigned(Array.from({ length }, (_, at) => filledFrom(fieldsOf(list[at]), fieldsOf(others[at]))));
}

function smartJoin(list: unknown[], key: unknown, value: unknown): Fields {
  demand(
    key && value && typeof key === 'string' && typeof value === 'string',
    'smartJoin() takes the names of two fields',
  );
  const complete = list
    .filter(hasFields)
    .filter((entry) => Object.hasOwn(entry, key) && Object.hasOwn(entry, value));
  return Object.fromEntries(complete.map((entry) => [entry[key] as string, entry[value]]));
}

export const LISTS: Helpers = {
  ...CONTAINERS,
  first: (list: unknown[]) => list[0],
  last: (list: unknown[]) => list.at(-1),
  reverse: (list: unknown[]) => [...list].reverse(),
  randomItem: (list: unknown[]) => list[Math.floor(Math.random() * list.length)],
  append: (list: unknown[], ...more: unknown[]) => [...list, ...more],
  compact: (list: unknown[]) => list.filter(isWorthKeeping).map(compacted),
  unique,
  removeDuplicates: unique,
  union: (list: unknown[], other: unknown) => unique([...list, ...asList(other)]),
  intersection: byMembership(true),
  difference: byMembership(false),
  sum,
  average,
  min: (list: unknown[]) => numbersIn(list).reduce((a, b) => Math.min(a, b), Infinity),
  max: (list: unknown[]) => numbersIn(list).reduce((a, b) => Math.max(a, b), -Infinity),
  chunk,
  pluck,
  renameKeys,
  merge,
  mergeIntoObject,
  smartJoin,
};
