// Reading, changing and copying the objects of a running script.
import { words } from '../../common/words.ts';
import { spanOf, type Tree } from '../tree.ts';
import { caseOf, isNullish, joinCases, widened, type Cases } from '../values/cases.ts';
import { lacks } from '../values/objects.ts';
import { union, UNTAINTED, type Taints } from '../values/taint.ts';
import {
  ANY_LENGTH,
  BOOLEAN,
  canBe,
  canHaveFields,
  ELEMENT,
  fieldOf,
  given,
  isIndex,
  isOnly,
  join,
  list,
  NOTHING,
  UNDEFINED,
  unknown,
  UNKNOWN,
  valueOf,
  withCases,
  type Value,
} from '../values/value.ts';
import { handlesOf, withHandle, type Mutable } from './handles.ts';
import { notePassedOn } from './host.ts';
import type { Machine } from './machine.ts';
import type { Cell } from './memory.ts';
import type { MissingField, Reference } from './trace.ts';

function mutable(
  base: Value,
  born: number,
  parent?: Mutable,
  key = '',
  reference = parent?.reference,
  role?: Mutable['role'],
): Mutable {
  return {
    is: 'object',
    base,
    slots: undefined,
    rest: undefined,
    isChanged: false,
    growsPerItem: undefined,
    born,
    parent,
    key,
    reference,
    role,
  };
}

/** Lets the script change a value, such as what it has parsed. */
export function thaw(machine: Machine, value: Value): Value {
  return value.handles || !canHaveFields(value)
    ? value
    : withHandle(value, mutable(value, machine.memory.clock));
}

/** An object that the script makes, on top of `base`. */
export function make(
  machine: Machine,
  base: Value,
  fields: Iterable<readonly [string, Value]>,
  role?: Mutable['role'],
  reference?: Reference,
): Value {
  const made = mutable(base, machine.memory.clock, undefined, '', reference, role);
  made.slots = new Map();
  for (const [key, value] of fields) made.slots.set(key, machine.cell(given(value, machine.evidence)));
  made.isChanged = true;
  return withHandle(base, made);
}

const EMPTY_LIST = list(NOTHING);

export function makeList(
  machine: Machine,
  element: Value,
  length = ANY_LENGTH,
  role?: 'items',
  reference?: Reference,
): Value {
  return make(
    machine,
    EMPTY_LIST,
    [
      [ELEMENT, element],
      ['length', length],
    ],
    role,
    reference,
  );
}

/** The fields of an item that n8n hands over. */
export function itemFields(value: Value, reference: Reference): Value {
  return withHandle(value, mutable(value, 0, undefined, '', reference, 'fields'));
}

function slotOf(machine: Machine, object: Mutable, written: string): Cell {
  const key = isIndex(written) && canBe(object.base, 'array') ? ELEMENT : written;
  let cell = object.slots?.get(key);
  if (!cell) {
    const field = fieldOf(object.base, key);
    const isTracked = canHaveFields(field) || (!!object.reference && canBe(field, 'string'));
    cell = machine.cell(
      isTracked ? withHandle(field, mutable(field, object.born, object, key)) : field,
      object.born,
    );
    (object.slots ??= new Map()).set(key, cell);
  }
  return cell;
}

/** Reads a cell. In a loop, one that is older than the loop may have been changed by an earlier turn. */
export function load(machine: Machine, cell: Cell, owner?: Mutable): Value {
  const { loop, memory } = machine;
  cell.lastRead = memory.clock;
  const isStale = owner?.reference ? !loop.isPerItem && owner.isChanged : cell.born < loop.since;
  return isStale ? withCases(cell.value, vague(cell.value.cases)) : cell.value;
}

function vague(cases: Cases): Cases {
  if (cases.some(({ kind }) => isNullish(kind))) return joinCases(widened(cases), [caseOf('any')]);
  if (cases.some(({ kind }) => kind === 'boolean')) return joinCases(widened(cases), BOOLEAN.cases);
  return cases.some(({ kind }) => kind === 'string' || kind === 'number') ? widened(cases) : cases;
}

/** One field of one object. With the `tree` of the read, a field that an item lacks is reported. */
export function readSlot(machine: Machine, object: Mutable, key: string, tree?: Tree): Value {
  const value = load(machine, slotOf(machine, object, key), object);
  const rest = object.rest && load(machine, object.rest);
  if (rest?.cases.length) return join(value, rest);
  if (!tree || !object.reference) return value;
  if (object.role === 'items')
    return key === 'json' ? noteMissing(machine, value, object.reference, [key], tree, 'index') : value;
  if (object.role === 'item')
    return ITEM_KEYS.has(key) || machine.written.has(key)
      ? value
      : noteMissing(machine, value, object.reference, [key], tree, 'json');
  if (!isOnly(value, 'undefined') || !lacks(object.base, key)) return value;

  const path = [key];
  for (let inner = object; inner.parent; inner = inner.parent)
    if (inner.key !== ELEMENT && !isIndex(inner.key)) path.unshift(inner.key);
  return noteMissing(machine, value, object.reference, path, tree, undefined, object.base);
}

/** All that n8n lets an item have beside its fields. */
const ITEM_KEYS = words('json binary pairedItem error index metadata evaluationData sendMessage redaction');

export function noteMissing(
  machine: Machine,
  value: Value,
  { name: nodeName }: Reference,
  path: readonly string[],
  tree: Tree,
  skipped: MissingField['skipped'],
  holder = UNKNOWN,
): Value {
  const isExpected = machine.ruledOut > 0 || !machine.isLive;
  const field = { nodeName, path, holder, span: spanOf(tree), skipped, isExpected };
  machine.missing.push(field);
  return withHandle(value, { is: 'missing', field });
}

/** Any one field of an object, for a key that is not known. */
export function readAnySlot(machine: Machine, object: Mutable): Value {
  const { base, slots, rest } = object;
  if (canBe(base, 'array') && !canBe(base, 'object')) return readSlot(machine, object, ELEMENT);
  let value = base.isOpen ? readSlot(machine, object, ELEMENT) : UNDEFINED;
  const keys = new Set([...(base.fields?.keys() ?? []), ...(slots?.keys() ?? [])]);
  machine.spend(keys.size / 4);
  for (const key of keys) value = join(value, load(machine, slotOf(machine, object, key), object));
  return rest ? join(value, load(machine, rest)) : value;
}

/** What a loop over the value gets. */
export function elementOf(machine: Machine, value: Value): Value {
  let element = value.isOpen || canBe(value, 'string') ? fieldOf(value, ELEMENT) : NOTHING;
  for (const handle of handlesOf(value)) {
    if (handle.is === 'object') element = join(element, readSlot(machine, handle, ELEMENT));
    else element = join(element, unknown(taintsOf(machine, withHandle(value, handle))));
  }
  return element;
}

export function lengthOf(machine: Machine, value: Value): Value {
  let length = NOTHING;
  for (const handle of handlesOf(value))
    if (handle.is === 'object') length = join(length, readSlot(machine, handle, 'length'));
  return isOnly(length, 'number') && !value.isOpen ? length : ANY_LENGTH;
}

/** Sets a field. With `adds`, or where the target may be another object, the old value stays possible. */
export function writeField(
  machine: Machine,
  target: Value,
  key: string | undefined,
  value: Value,
  adds = false,
): void {
  const objects = handlesOf(target).filter((handle) => handle.is === 'object');
  // What is written into something that we do not follow can come back from anywhere.
  if (objects.length === 0 && taintsOf(machine, value).length > 0) machine.isOpaque = true;
  for (const object of objects) {
    for (let outer: Mutable | undefined = object; outer && !outer.isChanged; outer = outer.parent)
      outer.isChanged = true;
    const isElement = (key === undefined || key === ELEMENT || isIndex(key)) && canBe(object.base, 'array');
    const slot = isElement ? ELEMENT : key;
    const cell =
      slot === undefined
        ? (object.rest ??= machine.cell(NOTHING, object.born))
        : slotOf(machine, object, slot);
    const isWeak = adds || isElement || key === undefined || objects.length > 1;
    const written = given(value, machine.evidence);
    machine.memory.write(cell, isWeak ? join(cell.value, written) : written);
  }
}

/** The value as it is now, without its ties to the script. */
export function freeze(machine: Machine, value: Value, frozen?: Map<Mutable, Value>): Value {
  if (!value.handles) return value;
  let contents = value.isOpen ? unknown(value.taints) : NOTHING;
  for (const handle of handlesOf(value)) {
    if (handle.is === 'object')
      contents = join(
        contents,
        handle.isChanged ? frozenObject(machine, handle, (frozen ??= new Map())) : handle.base,
      );
    else if (handle.is === 'global' || handle.is === 'node' || handle.is === 'function') {
      if (handle.is === 'global') notePassedOn(machine, handle);
      contents = join(contents, handle.is === 'global' ? UNKNOWN : unknown(machine.seen));
    }
  }
  const { taints, fields, isOpen } = contents;
  return valueOf(value.cases, union(value.taints, taints), fields, isOpen || canBe(value, 'any'));
}

function frozenObject(machine: Machine, object: Mutable, frozen: Map<Mutable, Value>): Value {
  const known = frozen.get(object);
  if (known) return known;
  const { base, slots, rest } = object;
  // An object that holds itself, or a budget that is used up, ends the descent.
  frozen.set(object, unknown(machine.seen));
  if (!machine.spend((slots?.size ?? 0) / 4)) return frozen.get(object)!;
  const fields = new Map(base.fields);
  for (const [key, { value }] of slots ?? []) fields.set(key, freeze(machine, value, frozen));
  const added = rest?.value.cases.length ? freeze(machine, rest.value, frozen).allTaints : undefined;
  if (added) for (const [key, field] of fields) fields.set(key, join(field, unknown(added)));
  const value = valueOf(base.cases, union(base.taints, added ?? UNTAINTED), fields, base.isOpen || !!added);
  frozen.set(object, value);
  return value;
}

export function taintsOf(machine: Machine, value: Value): Taints {
  if (!value.handles) return value.allTaints;
  const first = handlesOf(value)[0]!;
  if (first.is === 'object' && !first.isChanged && value.handles.length === 1)
    return union(value.taints, first.base.allTaints);
  return freeze(machine, value).allTaints;
}

export function taintsOfAll(machine: Machine, values: readonly Value[]): Taints {
  let taints = UNTAINTED;
  for (const value of values) taints = union(taints, taintsOf(machine, value));
  return taints;
}

/** Notes that a value goes into a text as a whole, if it is an item or the list of them. */
export function noteWholeRead(machine: Machine, value: Value): void {
  for (const handle of handlesOf(value))
    if (handle.is === 'object' && handle.role && handle.reference) machine.wholeReads.push(handle.reference);
}
