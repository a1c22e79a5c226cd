// The comparisons of If 1, Filter 1, and Switch 1 and 2, from before n8n had one kind of condition for all of them.
import { own, type Json } from '../../common/json.ts';
import { matchesPattern } from '../regex.ts';
import { asText } from '../settings.ts';
import type { Turn } from '../state.ts';
import { asInN8n, NodeError } from '../stops.ts';
import { dateOnServer } from '../time-zone.ts';

type Value = Json | undefined;
type Comparison = (left: Value, right: Value) => boolean;

const size = (value: Value): number => (value || 0) as number;
// oxlint-disable-next-line typescript/no-base-to-string -- n8n compares an object as "[object Object]" too
const text = (value: Value): string => String(value || '');

function isEmpty(value: Value): boolean {
  return (
    value == null ||
    value === '' ||
    Number.isNaN(value) ||
    (typeof value === 'object' && Object.keys(value).length === 0)
  );
}

const POSITIVE = {
  equal: (left, right) => left === right,
  contains: (left, right) => text(left).includes(text(right)),
  startsWith: (left, right) => (left as string).startsWith(right as string),
  endsWith: (left, right) => (left as string).endsWith(right as string),
} satisfies Record<string, Comparison>;

const COMPARISONS: Record<string, Comparison> = {
  ...POSITIVE,
  notEqual: (left, right) => !POSITIVE.equal(left, right),
  notContains: (left, right) => !POSITIVE.contains(left, right),
  notStartsWith: (left, right) => !POSITIVE.startsWith(left, right),
  notEndsWith: (left, right) => !POSITIVE.endsWith(left, right),
  larger: (left, right) => size(left) > size(right),
  largerEqual: (left, right) => size(left) >= size(right),
  smaller: (left, right) => size(left) < size(right),
  smallerEqual: (left, right) => size(left) <= size(right),
  after: (left, right) => timeOf(left) > timeOf(right),
  before: (left, right) => timeOf(left) < timeOf(right),
  isEmpty,
  isNotEmpty: (value) => !isEmpty(value),
};

function timeOf(value: Value): number {
  const time = value == null || typeof value === 'boolean' ? NaN : dateOnServer(value).getTime();
  if (Number.isNaN(time)) throw new NodeError(`The value "${asText(value)}" is not a valid DateTime.`);
  return time;
}

export function compares(turn: Turn, operation: Value, left: Value, right: Value): boolean {
  if (operation === 'regex' || operation === 'notRegex')
    return matchesPattern(turn, text(left), text(right)) === (operation === 'regex');
  const comparison = own(COMPARISONS, asText(operation));
  if (!comparison)
    throw new NodeError(`n8n has no comparison "${asText(operation)}": choose one in the editor`);
  return asInN8n(() => comparison(left, right));
}
