import type { PlainRead } from '../plain.ts';
import { syntaxOf, type Script } from '../script.ts';
import { evidenceOf, isNullish } from '../values/cases.ts';
import { both, either, NO_EVIDENCE, type Evidence } from '../values/evidence.ts';
import { lacks } from '../values/objects.ts';
import { union, UNTAINTED } from '../values/taint.ts';
import { boundsOf } from '../values/tests.ts';
import {
  canBe,
  canHaveFields,
  ELEMENT,
  fieldOf,
  given,
  isIndex,
  isOnly,
  join,
  NOTHING,
  openObject,
  unknown,
  valueOf,
  withCases,
  type Value,
} from '../values/value.ts';
import { evaluate } from './expressions.ts';
import { callClosure, callTheRest } from './functions.ts';
import { handleOf, type Callable } from './handles.ts';
import { freeze, noteWholeRead } from './heap.ts';
import { Machine } from './machine.ts';
import { ITEM_COUNT } from './n8n-names.ts';
import type { Inputs, MissingField, Trace } from './trace.ts';

const NONE: readonly never[] = [];

/** The trace of a script that does nothing of note. */
export function traceWith(
  result: Value,
  references: Trace['references'] = NONE,
  missing: Trace['missing'] = NONE,
  isOpaque = false,
): Trace {
  return {
    result,
    evidence: NO_EVIDENCE,
    count: 'same',
    references,
    missing,
    wholeReads: NONE,
    forbidden: NONE,
    undeclared: NONE,
    parameters: NONE,
    reaches: NONE,
    tested: UNTAINTED,
    cutParse: undefined,
    varies: false,
    returnsNothing: false,
    remembers: false,
    counts: false,
    isOpaque,
  };
}

/** Runs JavaScript once, over values that can be unknown. Both sides of every branch are taken. */
export function interpret(script: Script, inputs: Inputs): Trace {
  if (script.plain) return interpretPlain(script.plain, inputs);
  const [statement] = syntaxOf(script).tree?.body ?? [];
  if (!statement) return traceWith(unknown(inputs.item.allTaints), NONE, NONE, true);

  const machine = new Machine(script, inputs, evaluate);
  const returned =
    script.language === 'expression'
      ? runExpression(machine, statement)
      : runCode(machine, statement as Callable);
  callTheRest(machine);
  if (machine.isCutShort)
    machine.seen = union(union(machine.seen, inputs.item.allTaints), inputs.itemOf(undefined).allTaints);
  if (machine.isCutShort && script.language !== 'expression')
    machine.reach('other', 'is too large or too tangled to follow', {
      start: script.lead,
      end: script.lead + 1,
    });
  const isOpaque = machine.isOpaque || machine.isCutShort;
  const references = [...machine.references.values()];
  if (machine.asksIfRun) for (const reference of references) reference.isGuarded = true;
  return {
    result: isOpaque ? unknown(union(machine.seen, returned.result.allTaints)) : returned.result,
    evidence: isOpaque ? NO_EVIDENCE : returned.evidence,
    count: returned.count,
    returnsNothing: !isOpaque && returned.returnsNothing,
    references,
    missing: isOpaque ? NONE : machine.missing,
    wholeReads: machine.wholeReads,
    forbidden: machine.forbidden,
    undeclared: isOpaque ? NONE : machine.undeclared.filter(({ name }) => !machine.written.has(name)),
    parameters: machine.parameters,
    reaches: machine.reaches,
    tested: machine.tested,
    cutParse: machine.cutParse,
    varies: machine.varies,
    remembers: machine.remembers,
    counts: machine.counts,
    isOpaque,
  };
}

type Returned = Pick<Trace, 'result' | 'evidence' | 'count' | 'returnsNothing'>;

function runExpression(machine: Machine, statement: Parameters<typeof evaluate>[1]): Returned {
  machine.frame = { target: machine.target(), result: NOTHING, jumps: [] };
  const value = machine.evaluate(statement);
  noteWholeRead(machine, value);
  return { result: freeze(machine, value), evidence: NO_EVIDENCE, count: 'same', returnsNothing: false };
}

function runCode(machine: Machine, tree: Callable): Returned {
  let result = NOTHING;
  let evidence: Evidence | undefined;
  let count: Trace['count'] = 'one';
  let returnsNothing: boolean | undefined;
  callClosure(machine, { is: 'function', tree, scope: machine.scope }, [], (value) => {
    const frozen = freeze(machine, value);
    returnsNothing = (returnsNothing ?? true) && isOnly(frozen, 'undefined');
    const item = canBe(frozen, 'array') ? join(fieldOf(frozen, ELEMENT), asObject(frozen)) : asObject(frozen);
    const fields = machine.script.itemIsFields ? item : fieldsOfItem(item);
    if (!canHaveFields(fields)) return;
    const known = both(machine.evidence, evidenceOf(item.cases) ?? NO_EVIDENCE);
    result = join(result, given(fields, known));
    evidence = evidence ? either(evidence, known) : known;
    if (count !== 'several') count = countOf(machine, value, frozen) ?? count;
  });
  return { result, evidence: evidence ?? NO_EVIDENCE, count, returnsNothing: !!returnsNothing };
}

/** Undefined for a single item. */
function countOf(machine: Machine, value: Value, frozen: Value): Trace['count'] | undefined {
  if (isOnly(frozen, 'object') || !canHaveFields(frozen)) return undefined;
  const length = fieldOf(frozen, 'length');
  const [, most] = boundsOf(length);
  if (most <= 1) return undefined;
  const { role, growsPerItem } = handleOf(value, 'object') ?? {};
  const isPerItem = role === 'items' || growsPerItem || length.cases === ITEM_COUNT.cases;
  return isPerItem || (most === Infinity && !machine.multiplies) ? 'same' : 'several';
}

/** What the value is when it is neither a list nor missing. */
function asObject(value: Value): Value {
  const cases = value.cases.filter(({ kind }) => kind !== 'array' && !isNullish(kind));
  if (!canBe(value, 'array') || cases.length === 0) return withCases(value, cases);
  const fields = new Map([...(value.fields ?? [])].filter(([key]) => key !== ELEMENT && key !== 'length'));
  return valueOf(cases, value.taints, fields, value.isOpen);
}

/** Code returns items as `{ json: fields }`, or as the bare fields. */
function fieldsOfItem(item: Value): Value {
  const json = item.fields?.get('json');
  if (!json) return item.isOpen ? openObject(item.taints, item.fields) : item;
  return canBe(json, 'undefined') ? openObject(item.allTaints) : json;
}

/** Gives what the interpreter would, without a parser. */
function interpretPlain({ reference, keys, start }: PlainRead, inputs: Inputs): Trace {
  let value = reference.name === undefined ? inputs.item : inputs.itemOf(reference.name);
  let missing: MissingField[] | undefined;
  for (let at = 0; at < keys.length && !missing; at++) {
    const { key, end } = keys[at]!;
    if (lacks(value, key)) {
      const path = keys
        .slice(0, at + 1)
        .map((one) => one.key)
        .filter((one) => !isIndex(one));
      const isExpected = keys.slice(at + 1).some(({ isOptional }) => isOptional);
      missing = [{ nodeName: reference.name, path, holder: value, span: { start, end }, isExpected }];
    }
    value = fieldOf(value, key);
  }
  return traceWith(value, [reference], missing);
}
