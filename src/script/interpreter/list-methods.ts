// The methods of lists, maps and promises.
import { joinCases, rangeCase } from '../values/cases.ts';
import { NO_EVIDENCE } from '../values/evidence.ts';
import { union } from '../values/taint.ts';
import { asBoolean, boundsOf, EITHER_WAY, truthy, type Outcome } from '../values/tests.ts';
import {
  ANY_LENGTH,
  canBe,
  ELEMENT,
  given,
  isOnly,
  join,
  joinAll,
  NOTHING,
  range,
  text,
  UNDEFINED,
  unknown,
  UNKNOWN,
  valueOf,
  type Value,
} from '../values/value.ts';
import { callValue } from './functions.ts';
import { handleOf } from './handles.ts';
import {
  elementOf,
  lengthOf,
  makeList,
  noteWholeRead,
  taintsOf,
  taintsOfAll,
  thaw,
  writeField,
} from './heap.ts';
import { repeat, someElement, turnsOver } from './loops.ts';
import type { Machine } from './machine.ts';
import { methods, type Call, type Method } from './method.ts';
import { slice } from './text-methods.ts';

/** Calls a method's callback on the elements, and gives what it returns. */
function eachElement(
  { machine, target, args: [callback] }: Call,
  argumentsFor = (element: Value): Value[] => [element, ANY_LENGTH, target],
): Value {
  let result = NOTHING;
  repeat(machine, turnsOver(machine, target), () => {
    const element = someElement(machine, target);
    result = join(
      result,
      callValue(machine, callback, argumentsFor(element)) ?? unknown(taintsOf(machine, element)),
    );
  });
  return result;
}

function testElements(call: Call): Outcome {
  const result = eachElement(call);
  call.machine.examine(result);
  return truthy(result);
}

/** A list with some of the target's elements. One of items stays one of items, and its length shows how a test came out. */
function part({ machine, target }: Call, element: Value, { yes, no } = EITHER_WAY): Value {
  const { role, reference } = handleOf(target, 'object') ?? {};
  const [, most] = boundsOf(lengthOf(machine, target));
  const length = join(
    given(range(0, 0), no ?? NO_EVIDENCE),
    given(range(1, Math.max(1, most)), yes ?? NO_EVIDENCE),
  );
  return makeList(machine, element, length, role === 'items' ? role : undefined, reference);
}

export const map: Method = (call) => {
  const { machine, target } = call;
  const { role, reference } = handleOf(target, 'object') ?? {};
  machine.multiplies ||= role !== 'items';
  return makeList(
    machine,
    eachElement(call),
    lengthOf(machine, target),
    role === 'items' ? role : undefined,
    reference,
  );
};

function flattened(machine: Machine, element: Value): Value {
  machine.multiplies = true;
  return makeList(
    machine,
    isOnly(element, 'array') ? elementOf(machine, element) : join(element, elementOf(machine, element)),
  );
}

function add({ machine, target }: Call, values: readonly Value[]): Value {
  machine.multiplies ||= !machine.loop.isPerItem && values.some((value) => !isOnly(value, 'string'));
  const list = handleOf(target, 'object');
  if (list) list.growsPerItem = list.growsPerItem !== false && machine.loop.isPerItem;
  writeField(machine, target, ELEMENT, joinAll(values), true);
  if (!canBe(target, 'array')) return UNKNOWN;
  const grown = lengthOf(machine, target).cases.map(({ evidence }) => rangeCase(1, Infinity, evidence));
  writeField(
    machine,
    target,
    'length',
    valueOf(grown.reduce((all, one) => joinCases(all, [one]), NOTHING.cases)),
  );
  return UNKNOWN;
}

const takeOne: Method = ({ machine, target, name }) => {
  const element = join(elementOf(machine, target), UNDEFINED);
  if (name === 'pop' || name === 'shift') writeField(machine, target, 'length', ANY_LENGTH);
  return element;
};

export const LIST_METHODS = methods({
  map,
  flatMap: (call) => flattened(call.machine, eachElement(call)),
  flat: ({ machine, target }) => flattened(machine, elementOf(machine, target)),
  forEach: (call) => {
    eachElement(call, (element) => [element, join(ANY_LENGTH, text(element.taints)), call.target]);
    return UNDEFINED;
  },
  filter: (call) => {
    const outcome = testElements(call);
    return part(call, given(elementOf(call.machine, call.target), outcome.yes ?? NO_EVIDENCE), outcome);
  },
  'find findLast': (call) => {
    const { yes = NO_EVIDENCE, no = NO_EVIDENCE } = testElements(call);
    return join(given(elementOf(call.machine, call.target), yes), given(UNDEFINED, no));
  },
  'some every': (call) => {
    const { yes = NO_EVIDENCE, no = NO_EVIDENCE } = testElements(call);
    return asBoolean({ yes, no });
  },
  'reduce reduceRight': (call) => {
    const { machine, target, args } = call;
    const total = machine.cell(args[1] ?? elementOf(machine, target));
    repeat(machine, turnsOver(machine, target), () => {
      const soFar =
        isOnly(total.value, 'number') || isOnly(total.value, 'string')
          ? unknown(total.value.taints)
          : total.value;
      total.value = join(
        total.value,
        callValue(machine, args[0], [soFar, someElement(machine, target), ANY_LENGTH]) ?? UNKNOWN,
      );
    });
    return total.value;
  },
  'sort toSorted': (call) => {
    if (call.args[0]) eachElement(call, (element) => [element, element]);
    return call.target;
  },
  'reverse toReversed values': ({ target }) => target,
  entries: ({ machine, target }) =>
    makeList(machine, makeList(machine, join(elementOf(machine, target), ANY_LENGTH))),
  slice: (call) => {
    if (canBe(call.target, 'array')) return part(call, elementOf(call.machine, call.target));
    return isOnly(call.target, 'string') ? slice(call) : thaw(call.machine, unknown(slice(call).taints));
  },
  concat: ({ machine, target, args }) => {
    if (!canBe(target, 'array')) return thaw(machine, unknown(taintsOfAll(machine, [target, ...args])));
    return flattened(machine, joinAll([target, ...args]));
  },
  join: ({ machine, target, args }) => {
    noteWholeRead(machine, target);
    return text(union(taintsOf(machine, target), taintsOfAll(machine, args)));
  },
  'push unshift add set': (call) => add(call, call.args),
  splice: (call) => {
    add(call, call.args.slice(2));
    writeField(call.machine, call.target, 'length', ANY_LENGTH);
    return part(call, elementOf(call.machine, call.target));
  },
  'at pop shift get first last': takeOne,
  'then catch finally': ({ machine, target, name, args }) => {
    const result = callValue(machine, args[0], [name === 'then' ? target : UNKNOWN]) ?? UNKNOWN;
    return name === 'then' ? result : join(target, result);
  },
});
