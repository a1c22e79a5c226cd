// The names that n8n gives to expressions and code.
import type { Span } from '../../export/location.ts';
import { afterStep, union } from '../values/taint.ts';
import { truthy } from '../values/tests.ts';
import {
  ANY_LENGTH,
  BOOLEAN,
  constantIn,
  fieldOf,
  join,
  mapTaints,
  openObject,
  range,
  UNDEFINED,
  UNKNOWN,
  unknown,
  type Value,
} from '../values/value.ts';
import { standingFor, type NodeAccess } from './handles.ts';
import { freeze, itemFields, make, makeList, thaw } from './heap.ts';
import type { Machine } from './machine.ts';
import type { Reference } from './trace.ts';

/** A node runs only when an item arrives. */
export const ITEM_COUNT = range(1, Infinity);

function refer(
  machine: Machine,
  name: string | undefined,
  span: Span,
  access: Reference['access'],
): Reference {
  let reference = machine.references.get(span.start);
  if (!reference || reference.name !== name) {
    reference = { name, span, access, isGuarded: machine.tries > 0 };
    machine.references.set(span.start, reference);
  }
  return reference;
}

function ownInput(machine: Machine, span: Span, access: Reference['access'] = 'other'): NodeAccess {
  return { is: 'node', reference: refer(machine, undefined, span, access), isOwnInput: true };
}

/** The node that a value names. `span` is where the name is written. */
export function namedNode(machine: Machine, name: Value, span: Span): NodeAccess {
  return {
    is: 'node',
    reference: refer(machine, constantIn(name)?.toString(), span, 'other'),
    isOwnInput: false,
  };
}

/** Stands for a name that the script computes. No node has it. */
const COMPUTED = '';

function fieldsOf(machine: Machine, { reference, isOwnInput }: NodeAccess): Value {
  const key = isOwnInput ? undefined : (reference.name ?? COMPUTED);
  let fields = machine.items.get(key);
  if (!fields) {
    const value = isOwnInput ? machine.inputs.item : machine.inputs.itemOf(reference.name);
    machine.seen = union(machine.seen, value.allTaints);
    machine.items.set(key, (fields = itemFields(value, reference)));
  }
  return fields;
}

const ITEM = openObject([]);

function itemOf(machine: Machine, node: NodeAccess, access: Reference['access']): Value {
  node.reference.access = access;
  return make(machine, ITEM, [['json', fieldsOf(machine, node)]], 'item', node.reference);
}

function itemsOf(machine: Machine, node: NodeAccess): Value {
  return makeList(machine, itemOf(machine, node, 'all'), ITEM_COUNT, 'items', node.reference);
}

/** `$input.item`, `$('Name').isExecuted` and the like. */
export function memberOfNode(machine: Machine, node: NodeAccess, key: string | undefined): Value {
  const { reference, isOwnInput } = node;
  const { turn } = machine.inputs;
  switch (key) {
    case 'item':
      return itemOf(machine, node, isOwnInput ? 'current' : 'paired');
    case 'json':
    case 'data':
    case 'binary':
      reference.access = 'current';
      return key === 'binary' ? UNKNOWN : fieldsOf(machine, node);
    case undefined:
      return itemOf(machine, node, 'current');
    default:
  }
  machine.asksIfRun ||= key === 'isExecuted';
  if (key === 'isExecuted') return (reference.name && turn?.hasRun(reference.name)) || BOOLEAN;
  if (key === 'runIndex') return (reference.name && turn?.runsOf(reference.name)) || ANY_LENGTH;
  if (key === 'context' && turn && reference.name)
    return make(machine, ITEM, [['done', turn.isDone(reference.name)]]);
  return UNKNOWN;
}

export function methodOfNode(machine: Machine, node: NodeAccess, method: string): Value {
  if (method === 'first' || method === 'last') return itemOf(machine, node, 'one');
  if (method === 'itemMatching' || method === 'pairedItem') return itemOf(machine, node, 'paired');
  return method === 'all' ? itemsOf(machine, node) : UNKNOWN;
}

type Name = (machine: Machine, span: Span) => Value;

const currentFields: Name = (machine, span) => fieldsOf(machine, ownInput(machine, span, 'current'));

const changing: Name = (machine) => {
  machine.varies = true;
  return UNKNOWN;
};

const ANYWHERE: Record<string, Name> = {
  $json: currentFields,
  $data: currentFields,
  $input: (machine, span) => standingFor(ownInput(machine, span)),
  $binary: (machine, span) => memberOfNode(machine, ownInput(machine, span, 'current'), 'binary'),
  $runIndex: ({ inputs }) => inputs.turn?.runsOf(undefined) ?? ANY_LENGTH,
  $itemIndex: () => ANY_LENGTH,
  $prevNode: (machine) => make(machine, ITEM, [['name', machine.inputs.turn?.previousNode ?? UNKNOWN]]),
  $now: changing,
  $today: changing,
  $execution: changing,
  undefined: () => UNDEFINED,
};

const IN_CODE: Record<string, Name> = {
  ...ANYWHERE,
  items: (machine, span) => itemsOf(machine, ownInput(machine, span)),
  item: (machine, span) =>
    machine.script.itemIsFields
      ? currentFields(machine, span)
      : itemOf(machine, ownInput(machine, span), 'current'),
  query: (machine) => thaw(machine, machine.inputs.fromModel ?? UNKNOWN),
};

const NAMES = { expression: new Map(Object.entries(ANYWHERE)), code: new Map(Object.entries(IN_CODE)) };

/** The value of one of n8n's names. Undefined for any other. */
export function n8nValue(machine: Machine, name: string, span: Span): Value | undefined {
  return NAMES[machine.script.language === 'expression' ? 'expression' : 'code'].get(name)?.(machine, span);
}

/** `spans` are those of the arguments, and last that of the whole call. */
type N8nFunction = (machine: Machine, args: readonly Value[], spans: readonly Span[]) => Value;

const fromModel: N8nFunction = (machine, [key = UNKNOWN, , type = UNKNOWN]) => {
  if (!machine.inputs.fromModel) return UNKNOWN;
  const value = fieldOf(machine.inputs.fromModel, String(constantIn(key)));
  // n8n holds the model to the type.
  const isFigure = constantIn(type) === 'number' || constantIn(type) === 'boolean';
  return thaw(
    machine,
    isFigure ? mapTaints(value, (taints) => afterStep(taints, { form: 'figure' })) : value,
  );
};

const inputItems: N8nFunction = (machine, _, spans) => itemsOf(machine, ownInput(machine, spans.at(-1)!));

export const N8N_FUNCTIONS: ReadonlyMap<string, N8nFunction> = new Map<string, N8nFunction>([
  ['$', (machine, [name], [span]) => (name ? standingFor(namedNode(machine, name, span!)) : UNKNOWN)],
  [
    '$items',
    (machine, args, spans) =>
      args[0] ? itemsOf(machine, namedNode(machine, args[0], spans[0]!)) : inputItems(machine, args, spans),
  ],
  ['this.getInputData', inputItems],
  ['$item', (_, __, spans) => standingFor({ is: 'global', name: 'globalThis', span: spans.at(-1)! })],
  [
    '$evaluateExpression',
    (machine, [source = UNDEFINED], spans) => {
      const { inputs } = machine;
      machine.reach('expression', 'evaluates an expression', spans.at(-1)!, [freeze(machine, source)]);
      return unknown(union(inputs.item.allTaints, inputs.itemOf(undefined).allTaints));
    },
  ],
  ['$fromAI', fromModel],
  ['$fromAi', fromModel],
  ['$fromai', fromModel],
  [
    '$if',
    (machine, [test = UNKNOWN, yes = UNDEFINED, no = UNDEFINED]) => {
      for (const value of [test, yes, no]) machine.expect(value);
      return machine.branch(
        truthy(test),
        () => yes,
        () => no,
      );
    },
  ],
  [
    '$ifEmpty',
    (machine, [value = UNDEFINED, fallback = UNDEFINED]) => {
      for (const one of [value, fallback]) machine.expect(one);
      return join(value, fallback);
    },
  ],
  [
    'this.getInputConnectionData',
    (machine) => {
      machine.hasModel = true;
      return UNKNOWN;
    },
  ],
]);
