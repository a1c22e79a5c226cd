// JavaScript's own functions, where what they give is more than a mix of their arguments.
import { words } from '../../common/words.ts';
import { asBoolean, boundsOf, fits, isOfKind, matches, not, truthy } from '../values/tests.ts';
import {
  canHaveFields,
  constantIn,
  isOnly,
  join,
  joinAll,
  NOTHING,
  range,
  text,
  UNDEFINED,
  unknown,
  UNKNOWN,
  type Value,
} from '../values/value.ts';
import { handleOf, handlesOf, standingFor } from './handles.ts';
import { elementOf, freeze, makeList, readAnySlot, taintsOf, taintsOfAll, thaw, writeField } from './heap.ts';
import { map } from './list-methods.ts';
import type { Machine } from './machine.ts';
import { methods, type Method } from './method.ts';
import { encoded, figure, insisting, parsed, stringified } from './text-methods.ts';

/** None of their functions changes an argument, but for those in the table below. */
export const BUILT_IN_OBJECTS = words(
  'Array Buffer Date DateTime Error Intl JSON Math Number Promise String URL console setTimeout',
);

/** A function of its first argument. */
function ofFirst(give: (value: Value, machine: Machine) => Value): Method {
  return ({ machine, args: [value = UNDEFINED] }) => give(value, machine);
}

/** A test of its first argument. */
function testOfFirst(test: typeof truthy): Method {
  return ofFirst((value, machine) => {
    machine.examine(value);
    return asBoolean(test(value));
  });
}

function valuesOf(object: Value, machine: Machine): Value {
  const values = handlesOf(object).map((handle) =>
    handle.is === 'object' ? readAnySlot(machine, handle) : NOTHING,
  );
  return join(joinAll(values), unknown(freeze(machine, object).taints));
}

const assign: Method = ({ machine, args: [target = UNDEFINED, ...sources] }) => {
  for (const source of sources) {
    const { fields, isOpen, taints } = freeze(machine, source);
    if (isOpen) writeField(machine, target, undefined, unknown(taints));
    for (const [key, field] of fields ?? []) writeField(machine, target, key, thaw(machine, field));
  }
  return target;
};

const toNumber = ofFirst((value, machine) => {
  const [min, max] = boundsOf(value);
  const { taints } = figure(machine, [value]);
  return isOnly(value, 'number') ? value : range(min, max, taints);
});

const collection = ofFirst((entries, machine) => {
  const element = elementOf(machine, entries);
  return makeList(machine, isOnly(element, 'array') ? elementOf(machine, element) : element);
});

export const BUILT_IN_FUNCTIONS = methods({
  'JSON.parse': (call) => parsed(call, call.args[0] ?? UNDEFINED),
  'JSON.stringify': ofFirst((value, machine) => stringified(machine, value)),
  structuredClone: ofFirst((value, machine) => thaw(machine, freeze(machine, value))),
  'Object.assign': assign,
  'Object.freeze Promise.resolve Promise.all': ofFirst((value) => value),
  'Object.keys': ofFirst((value, machine) => makeList(machine, text(freeze(machine, value).taints))),
  'Object.values': ofFirst((value, machine) => makeList(machine, valuesOf(value, machine))),
  'Object.entries': ofFirst((value, machine) =>
    makeList(machine, makeList(machine, valuesOf(value, machine))),
  ),
  'Object.hasOwn': testOfFirst(fits),
  'Array.isArray': testOfFirst((value) => isOfKind(value, 'array')),
  'Array.from': (call) => {
    const {
      machine,
      args: [source = UNDEFINED, callback],
    } = call;
    const list = canHaveFields(source) ? source : makeList(machine, text(taintsOf(machine, source)));
    return callback
      ? map({ ...call, target: list, args: [callback] })
      : makeList(machine, elementOf(machine, list));
  },
  'Map Set': collection,
  RegExp: ofFirst((value) =>
    standingFor({
      is: 'pattern',
      source: handleOf(value, 'pattern')?.source ?? String(constantIn(value) ?? ''),
    }),
  ),
  Boolean: testOfFirst(truthy),
  'assert assert.ok': ofFirst((value, machine) => insisting(machine, truthy(value), UNDEFINED)),
  'Number.isInteger Number.isFinite isFinite': testOfFirst((value) => matches(value, UNKNOWN, true)),
  'Number.isNaN isNaN': testOfFirst((value) => not(matches(value, UNKNOWN, true))),
  'Number parseInt parseFloat Number.parseInt Number.parseFloat': toNumber,
  'Math.round Math.floor Math.ceil Math.min Math.max Math.abs Date.parse': ({ machine, args }) =>
    figure(machine, args),
  String: ({ machine, args }) => text(taintsOfAll(machine, args)),
  encodeURIComponent: ofFirst((value, machine) => encoded(machine, value, 'url')),
  btoa: ofFirst((value, machine) => encoded(machine, value, 'word')),
  'console.log console.info console.warn console.error console.debug': ({ machine, args }) => {
    for (const value of args) machine.expect(value);
    return UNDEFINED;
  },
});
