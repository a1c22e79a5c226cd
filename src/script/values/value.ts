import type { Json } from '../../common/json.ts';
import {
  caseOf,
  casesGiven,
  evidenceOf,
  isSameCases,
  joinCases,
  rangeCase,
  widened,
  type Cases,
  type Kind,
} from './cases.ts';
import { NO_EVIDENCE, type Evidence } from './evidence.ts';
import {
  changed,
  distinct,
  isSameTaints,
  isUntrusted,
  ofField,
  union,
  UNTAINTED,
  type Taints,
} from './taint.ts';

/** Something that a value stands for only while a script runs, such as a function. The interpreter defines them. */
export interface Handle {
  readonly is: string;
}

/** All that is known of a value before the workflow runs: its shape, its range and its taints. It never changes. */
export interface Value {
  /** None for a value that never arrives. */
  readonly cases: Cases;
  /** Of the value itself, and of the fields that `fields` does not list. */
  readonly taints: Taints;
  /** A list has its elements under `ELEMENT`, and a `length`. */
  readonly fields: ReadonlyMap<string, Value> | undefined;
  /** It can have fields that are not listed. */
  readonly isOpen: boolean;
  readonly handles: readonly Handle[] | undefined;
  /** The taints at any depth. */
  readonly allTaints: Taints;
  /** How many values it is made of. */
  readonly size: number;
}

export const ELEMENT = '[]';

/** Past this size a value forgets its fields, which keeps the work for each node constant. */
const LARGEST = 600;

export function valueOf(
  cases: Cases,
  taints = UNTAINTED,
  fields?: ReadonlyMap<string, Value>,
  isOpen = false,
  handles?: readonly Handle[],
): Value {
  let allTaints = taints;
  let size = 1;
  if (fields) {
    for (const field of fields.values()) {
      allTaints = union(allTaints, field.allTaints);
      size += field.size;
    }
    if (size > LARGEST) return valueOf(cases, allTaints, undefined, true, handles);
  }
  return { cases, taints, fields, isOpen, handles, allTaints, size };
}

export function withCases({ taints, fields, isOpen, handles, allTaints, size }: Value, cases: Cases): Value {
  return { cases, taints, fields, isOpen, handles, allTaints, size };
}

const only = (kind: Kind): Cases => [caseOf(kind)];
export const ANY = only('any');
export const OBJECT = only('object');
const ARRAY = only('array');
const STRING = only('string');
const NUMBER = only('number');

export const NOTHING = valueOf([]);
export const UNDEFINED = valueOf(only('undefined'));
export const UNKNOWN = valueOf(ANY, UNTAINTED, undefined, true);
export const BOOLEAN = valueOf([caseOf('boolean', true), caseOf('boolean', false)]);
const NULL = valueOf(only('null'));
const TEXT = valueOf(STRING);

export function unknown(taints: Taints): Value {
  return taints.length === 0 ? UNKNOWN : valueOf(ANY, taints, undefined, true);
}

export function text(taints = UNTAINTED): Value {
  return taints.length === 0 ? TEXT : valueOf(STRING, taints);
}

export function number(taints = UNTAINTED): Value {
  return valueOf(NUMBER, taints);
}

export function range(min: number, max: number, taints = UNTAINTED): Value {
  return valueOf([rangeCase(min, max)], taints);
}

export function constant(value: string | number | boolean | null): Value {
  if (typeof value === 'number') return range(value, value);
  return value === null ? NULL : valueOf([caseOf(typeof value === 'string' ? 'string' : 'boolean', value)]);
}

/** An object with just these fields. */
export function object(fields: Iterable<readonly [string, Value]>): Value {
  return valueOf(OBJECT, UNTAINTED, new Map(fields));
}

/** An object with these fields, and any others, which have `taints`. */
export function openObject(taints: Taints, fields?: Iterable<readonly [string, Value]>): Value {
  return valueOf(OBJECT, taints, fields && new Map(fields), true);
}

export const ANY_LENGTH = range(0, Infinity);

export function list(element: Value, length = ANY_LENGTH): Value {
  return valueOf(ARRAY, UNTAINTED, new Map<string, Value>().set(ELEMENT, element).set('length', length));
}

export function fromJson(json: Json | undefined): Value {
  if (json === undefined) return UNDEFINED;
  if (typeof json !== 'object' || json === null) return constant(json);
  if (Array.isArray(json)) return list(joinAll(json.map(fromJson)), constant(json.length));
  return object(Object.entries(json).map(([key, field]) => [key, fromJson(field)]));
}

/** Whether the value is of this kind and no other. */
export function isOnly({ cases }: Value, kind: Kind): boolean {
  for (const one of cases) if (one.kind !== kind) return false;
  return cases.length > 0;
}

export function canBe({ cases }: Value, kind: Kind): boolean {
  for (const one of cases) if (one.kind === kind) return true;
  return false;
}

export function canHaveFields({ cases }: Value): boolean {
  for (const { kind } of cases) if (kind === 'object' || kind === 'any' || kind === 'array') return true;
  return false;
}

/** The one string, number or boolean that the value is. */
export function constantIn({ cases }: Value): string | number | boolean | undefined {
  const one = cases.length === 1 ? cases[0] : undefined;
  return one && (one.min === one.max ? one.min : one.constant);
}

/** The value, on a way where this evidence holds. */
export function given(value: Value, evidence: Evidence): Value {
  return evidence.length === 0 ? value : withCases(value, casesGiven(value.cases, evidence));
}

/** A value that is one or the other. */
export function join(a: Value, b: Value): Value {
  if (a === b || b.cases.length === 0) return a;
  if (a.cases.length === 0) return b;
  const cases = joinCases(a.cases, b.cases);
  const taints = union(a.taints, b.taints);
  const isOpen = a.isOpen || b.isOpen;
  const handles = joinHandles(a.handles, b.handles);
  if (a.fields || b.fields) return valueOf(cases, taints, joinFields(a, b), isOpen, handles);
  const isA = cases === a.cases && taints === a.taints && isOpen === a.isOpen && handles === a.handles;
  return isA ? a : valueOf(cases, taints, undefined, isOpen, handles);
}

export function joinAll(values: readonly Value[]): Value {
  let all = NOTHING;
  for (const value of values) all = join(all, value);
  return all;
}

function joinHandles(a: Value['handles'], b: Value['handles']): Value['handles'] {
  if (!a || !b || a === b) return a ?? b;
  const added = b.filter((handle) => !a.includes(handle));
  return added.length > 0 ? a.concat(added) : a;
}

function joinFields(a: Value, b: Value): Value['fields'] {
  if (a.fields === b.fields || !canHaveFields(b)) return a.fields;
  if (!canHaveFields(a)) return b.fields;
  const fields = new Map<string, Value>();
  for (const [key, field] of a.fields ?? [])
    fields.set(key, join(field, b.fields?.get(key) ?? unlisted(b, key)));
  for (const [key, field] of b.fields ?? [])
    if (!fields.has(key)) fields.set(key, join(unlisted(a, key), field));
  return fields;
}

/** That a field is missing is evidence too: it shows which of two objects this is. */
function unlisted(value: Value, key: string): Value {
  return given(fieldOf(value, key), evidenceOf(value.cases) ?? NO_EVIDENCE);
}

/** Whether a key picks an element of a list. */
export function isIndex(key: string): boolean {
  const first = key.charCodeAt(0);
  return first >= 0x30 && first <= 0x39 && /^\d+$/.test(key);
}

export function fieldOf(value: Value, key: string): Value {
  const listed = value.fields?.get(key);
  if (listed) return listed;
  if (key === ELEMENT)
    return value.isOpen ? unknown(value.taints) : canBe(value, 'string') ? text(value.taints) : NOTHING;
  if (isIndex(key))
    return isOnly(value, 'object') && !value.isOpen ? UNDEFINED : orUnknown(fieldOf(value, ELEMENT));
  if (key === 'length' && !isOnly(value, 'object')) return range(0, Infinity, lengthTaints(value.taints));
  if (value.isOpen) return unknown(ofField(value.taints, key));
  return value.cases.length === 0 ? NOTHING : UNDEFINED;
}

function orUnknown(value: Value): Value {
  return value.cases.length === 0 ? UNKNOWN : value;
}

function lengthTaints(taints: Taints): Taints {
  return distinct(taints.map((one) => changed(one, { form: one.form === 'parsed' ? 'figure' : 'length' })));
}

export function valueAtPath(value: Value, path: readonly string[]): Value {
  let inner = value;
  for (const key of path) inner = fieldOf(inner, key);
  return inner;
}

/** The same shape with other taints. */
export function mapTaints(value: Value, change: (taints: Taints) => Taints): Value {
  if (value.allTaints.length === 0) return value;
  const fields =
    value.fields && new Map([...value.fields].map(([key, field]) => [key, mapTaints(field, change)]));
  const taints = value.taints.length > 0 ? change(value.taints) : value.taints;
  return valueOf(value.cases, taints, fields, value.isOpen, value.handles);
}

/** A value that covers this one and has less detail, so that a loop which keeps changing it comes to rest. */
export function widen(value: Value, depth = 3): Value {
  const cases = widened(value.cases);
  if (!value.fields) return withCases(value, cases);
  if (depth === 0) return valueOf(cases, value.allTaints, undefined, true);
  const fields = new Map([...value.fields].map(([key, field]) => [key, widen(field, depth - 1)]));
  return valueOf(cases, value.taints, fields, value.isOpen);
}

export function isSame(a: Value, b: Value): boolean {
  if (a === b) return true;
  if (a.isOpen !== b.isOpen || a.size !== b.size) return false;
  if (!isSameCases(a.cases, b.cases) || !isSameTaints(a.taints, b.taints)) return false;
  for (const [key, field] of a.fields ?? []) {
    const other = b.fields?.get(key);
    if (!other || !isSame(field, other)) return false;
  }
  return true;
}

export function hasUntrusted({ allTaints }: Value): boolean {
  return allTaints.some(({ source }) => isUntrusted(source));
}
