// From the item that arrives at a node to the one that leaves, by the node's description.
import type { Assignment, Edit, Output } from '../../nodes/description.ts';
import { caseOf, isNullish, joinCases, type Case, type Cases } from '../../script/values/cases.ts';
import { EMPTY_OBJECT, spread, withField, withFields, withoutField } from '../../script/values/objects.ts';
import { afterStep, union } from '../../script/values/taint.ts';
import { boundsOf } from '../../script/values/tests.ts';
import {
  canHaveFields,
  ELEMENT,
  fieldOf,
  isOnly,
  join,
  list,
  openObject,
  range,
  text,
  unknown,
  valueAtPath,
  valueOf,
  withCases,
  type Value,
} from '../../script/values/value.ts';
import { taintsInSettings, type Setting, type ValueOf } from './settings.ts';

export interface Given {
  readonly item: Value;
  readonly settings: readonly Setting[];
  readonly valueOf: ValueOf;
}

export function itemAfter(output: Output, given: Given): Value {
  if (output.kind === 'same') return given.item;
  if (output.kind === 'own') return output.value;
  return output.kind === 'edit'
    ? edited(output, given)
    : openObject(union(given.item.allTaints, taintsInSettings(given.settings)));
}

function edited({ keeps, assignments }: Edit, given: Given): Value {
  let item = keptPart(keeps, given.item);
  // Most names are plain, and setting them together copies the item once.
  let plain: [string, Value][] = [];
  for (const assignment of assignments) {
    const { path } = assignment;
    const value = converted(assigned(assignment, given), assignment.type);
    if (path?.length === 1) {
      plain.push([path[0]!, value]);
      continue;
    }
    if (plain.length > 0) item = withFields(item, plain);
    plain = [];
    if (path && path.length > 0) item = withField(item, path, value);
    else item = spread(item, path && !isOnly(value, 'string') ? value : openObject(value.allTaints));
  }
  return plain.length > 0 ? withFields(item, plain) : item;
}

function keptPart(keeps: Edit['keeps'], item: Value): Value {
  if (keeps === 'all' || keeps === 'none') return keeps === 'all' ? item : EMPTY_OBJECT;
  if ('except' in keeps) return keeps.except.reduce(withoutField, item);
  return withFields(
    EMPTY_OBJECT,
    keeps.only.map((path) => [path.at(-1)!, orUnknown(valueAtPath(item, path))]),
  );
}

/** A field that is read in vain is reported where it is read, and not again at each later node. */
function orUnknown(value: Value): Value {
  return value.cases.length === 0 || isOnly(value, 'undefined') ? unknown([]) : value;
}

function assigned({ from }: Assignment, given: Given): Value {
  if ('value' in from) return from.value;
  if ('setting' in from) return orUnknown(given.valueOf(from.setting));
  if ('allSettings' in from)
    return from.allSettings === 'text'
      ? text(taintsInSettings(given.settings))
      : unknown(afterStep(taintsInSettings(given.settings), { form: 'figure' }));
  const field = orUnknown(valueAtPath(given.item, from.field));
  if (from.as !== 'element') return from.as === 'list' ? list(field) : field;
  // Splitting an object gives its values, and anything else is its own one element.
  return isOnly(field, 'array') ? orUnknown(fieldOf(field, ELEMENT)) : unknown(field.allTaints);
}

/** A value as n8n converts it to the type of a field. */
function converted(value: Value, type: Assignment['type']): Value {
  if (!type || isOnly(value, type)) return value;
  const taints = value.allTaints;
  if (type === 'string')
    return valueOf(
      asKind(value.cases, 'string'),
      canHaveFields(value) && value.fields ? afterStep(taints, { escape: 'json' }) : taints,
    );
  const figures = afterStep(taints, { form: 'figure' });
  if (type === 'number') return range(...boundsOf(value), figures);
  if (type === 'boolean') return valueOf(asKind(value.cases, 'any'), figures);
  // n8n parses a text into a list or an object.
  if (value.cases.every(({ kind }) => kind !== 'string' && kind !== 'any')) return value;
  const parsed = unknown(afterStep(value.taints, { form: 'parsed', escape: 'none' }));
  return value.fields ? join(value, parsed) : withCases(parsed, asKind(value.cases, 'any'));
}

/** A number that becomes a text can still be compared as one. */
function spelt(one: Case): Case {
  const known = one.min === one.max ? one.min : one.constant;
  return known === undefined ? { ...one, kind: 'string' } : caseOf('string', String(known), one.evidence);
}

/** Each case keeps its evidence. A missing value stays missing, and a boolean that is already one stays as it is. */
function asKind(cases: Cases, kind: 'string' | 'any'): Cases {
  let all: Cases = [];
  for (const one of cases) {
    const stays = one.kind === kind || isNullish(one.kind) || (kind === 'any' && one.kind === 'boolean');
    all = joinCases(all, [
      stays ? one : kind === 'string' ? spelt(one) : caseOf(kind, undefined, one.evidence),
    ]);
    if (one.kind === 'any' && kind === 'string')
      all = joinCases(all, [caseOf('null', undefined, one.evidence)]);
  }
  return all;
}
