// The methods of texts, numbers and patterns, with n8n's additions.
import { spanOf } from '../tree.ts';
import { both } from '../values/evidence.ts';
import { fitsOnlyWords, matchesAllButWords } from '../values/patterns.ts';
import { afterStep, changed, distinct, union, type Escape, type Taints } from '../values/taint.ts';
import {
  asBoolean,
  EITHER_WAY,
  fits,
  isAmong,
  matches,
  not,
  present,
  type Outcome,
} from '../values/tests.ts';
import {
  constant,
  constantIn,
  given,
  join,
  number,
  text,
  UNDEFINED,
  unknown,
  UNKNOWN,
  type Value,
} from '../values/value.ts';
import { callValue } from './functions.ts';
import { handleOf, withHandle } from './handles.ts';
import { freeze, makeList, noteWholeRead, taintsOf, taintsOfAll, thaw } from './heap.ts';
import { ANY_TURNS, repeat } from './loops.ts';
import type { Machine } from './machine.ts';
import { methods, type Call, type Method } from './method.ts';

const FENCE = /```|`\{3\}/;
/** `'{'` or `/\{/`. */
const BRACKET = /^\\?[{}[\]]$/;
/** `\{.*`, and the other ways to write "a bracket, and then anything". */
const BRACKETED = /(?:\\\[|\{)\(?(?:\[\\[sw]\\[sw]\]|\[\^[\\{}]*\]|\.|\(\?:\.\|\\n\))[*+]/i;
/** `^[^{]*`: all that comes before the first bracket. */
const LEAD_IN = /\^(?:\[\^\\?[{[][\\{[]*\][*+]|(?:\[\\s\\S\]|\.)\*\?\(?(?:\?=)?\\?\{)/;

/** The text or the regular expression that a call searches for. */
function patternIn(value: Value | undefined): string {
  return (value && (handleOf(value, 'pattern')?.source ?? constantIn(value)?.toString())) ?? '';
}

/** Whether a search is for the JSON inside a text. Replacing a single bracket only repairs the text. */
function seeksJson(pattern: string, replaces = false): boolean {
  return (
    FENCE.test(pattern) ||
    BRACKETED.test(pattern) ||
    LEAD_IN.test(pattern) ||
    (!replaces && BRACKET.test(pattern))
  );
}

function cut(taints: Taints): Taints {
  return distinct(taints.map((taint) => (taint.form === 'text' ? changed(taint, { form: 'cut' }) : taint)));
}

function pieces(machine: Machine, subject: Value, pattern: Value | undefined): Value {
  const taints = taintsOf(machine, subject);
  return makeList(machine, text(taints.length > 0 && seeksJson(patternIn(pattern)) ? cut(taints) : taints));
}

function search(machine: Machine, subject: Value, pattern = UNKNOWN): Outcome {
  machine.examine(subject);
  const source = patternIn(pattern);
  const regex = handleOf(pattern, 'pattern');
  if (!FENCE.test(source))
    return matches(
      subject,
      pattern,
      !!regex && subject.taints.length > 0 && fitsOnlyWords(`/${source}/${regex.flags ?? ''}`),
    );
  // Whether a reply has a fence says nothing about its content.
  machine.seeksFence = true;
  return EITHER_WAY;
}

function match(machine: Machine, subject: Value, pattern: Value | undefined): Value {
  const { yes, no } = seeksJson(patternIn(pattern)) ? EITHER_WAY : search(machine, subject, pattern);
  return join(given(pieces(machine, subject, pattern), yes!), given(constant(null), no!));
}

/** Whether a call looks for its argument in a list of the script's own, and not in untrusted text. */
function isLookUp({ machine, target, args: [value] }: Call): boolean {
  return (
    !!value &&
    value.taints.length > 0 &&
    taintsOf(machine, target).every(
      ({ source }) => !value.taints.some((taint) => taint.source.root === source.root),
    )
  );
}

const replace: Method = ({ machine, target, args: [pattern, replacement = UNDEFINED] }) => {
  let taints = taintsOf(machine, target);
  const source = patternIn(pattern);
  const isEverywhere = pattern && handleOf(pattern, 'pattern')?.flags?.includes('g');
  if (taints.length > 0 && seeksJson(source, true)) taints = cut(taints);
  else if (isEverywhere && matchesAllButWords(source)) taints = afterStep(taints, { escape: 'word' });
  else if (/["']|\[\^/.test(source)) taints = afterStep(taints, { escape: 'replaced' });
  if (!handleOf(replacement, 'function')) return text(union(taints, taintsOf(machine, replacement)));
  const part = text(taints);
  repeat(machine, ANY_TURNS, () => {
    taints = union(taints, taintsOf(machine, callValue(machine, replacement, [part, part, part])!));
  });
  return text(taints);
};

export const slice: Method = ({ machine, target, args }) => {
  const isCut =
    machine.seeksFence || args.some(({ taints }) => taints.some(({ form }) => form === 'position'));
  const taints = taintsOf(machine, target);
  return text(isCut ? cut(taints) : taints);
};

export function figure(machine: Machine, values: readonly Value[]): Value {
  return number(afterStep(taintsOfAll(machine, values), { form: 'figure' }));
}

export function stringified(machine: Machine, value: Value): Value {
  noteWholeRead(machine, value);
  const frozen = freeze(machine, value);
  return withHandle(text(afterStep(frozen.allTaints, { escape: 'json' })), { is: 'json', value: frozen });
}

export function parsed({ machine, tree }: Call, source: Value): Value {
  const serialised = handleOf(source, 'json');
  if (serialised && source.handles!.length === 1) return thaw(machine, serialised.value);
  const taints = taintsOf(machine, source);
  const taint = taints.find(({ form, source }) => form === 'cut' && source.origin === 'reply');
  if (taint) machine.cutParse ??= { span: spanOf(tree), taint };
  machine.risk(taints);
  return thaw(machine, unknown(afterStep(taints, { form: 'parsed', escape: 'none' })));
}

/** Gives a value, on the only way that does not throw. */
export function insisting(machine: Machine, { yes }: Outcome, value: Value): Value {
  if (yes) machine.evidence = both(machine.evidence, yes);
  return value;
}

export function encoded(machine: Machine, value: Value, escape: Escape): Value {
  return text(afterStep(taintsOf(machine, value), { escape }));
}

const converted: Method = ({ machine, target, args }) =>
  text(union(taintsOf(machine, target), taintsOfAll(machine, args)));

const WORD_ENCODINGS = new Set<unknown>(['base64', 'base64url', 'hex']);

export const TEXT_METHODS = methods({
  'trim trimStart trimEnd toLowerCase toUpperCase normalize padStart padEnd repeat charAt': converted,
  toString: (call: Call) =>
    WORD_ENCODINGS.has(constantIn(call.args[0] ?? UNDEFINED))
      ? encoded(call.machine, call.target, 'word')
      : converted(call),
  'substring substr': slice,
  'replace replaceAll': replace,
  'split matchAll': ({ machine, target, args }) => pieces(machine, target, args[0]),
  match: ({ machine, target, args }) => match(machine, target, args[0]),
  exec: ({ machine, target, args }) => match(machine, args[0] ?? UNKNOWN, target),
  test: ({ machine, target, args }) => asBoolean(search(machine, args[0] ?? UNKNOWN, target)),
  'startsWith endsWith': ({ machine, target, args }) => asBoolean(search(machine, target, args[0])),
  'includes has hasOwnProperty hasField': (call) => {
    const {
      machine,
      target,
      name,
      args: [value = UNKNOWN],
    } = call;
    machine.examine(value);
    if (isLookUp(call)) return asBoolean(isAmong(value, freeze(machine, target)));
    return asBoolean(name === 'includes' ? search(machine, target, value) : fits(target));
  },
  'indexOf lastIndexOf search': (call) => {
    const {
      machine,
      target,
      args: [value = UNKNOWN],
    } = call;
    if (isLookUp(call)) return withHandle(number(), { is: 'index', list: target, value });
    return number(
      afterStep(taintsOf(machine, target), { form: seeksJson(patternIn(value)) ? 'position' : 'figure' }),
    );
  },
  'isEmpty isNotEmpty': ({ machine, target, name }) => {
    machine.examine(target);
    return asBoolean(name === 'isEmpty' ? not(present(target, true)) : present(target, true));
  },
  'isEmail isUrl isDomain isNumeric': ({ machine, target, name }) => {
    machine.examine(target);
    // An address can have a quote in it.
    return asBoolean(matches(target, UNKNOWN, name === 'isDomain' || name === 'isNumeric'));
  },
  'toNumber toInt toFloat getTime toMillis round floor ceil': ({ machine, target }) =>
    figure(machine, [target]),
  'toFixed toISOString toISO toFormat toLocaleDateString toLocaleTimeString hash digest': ({
    machine,
    target,
  }) => text(figure(machine, [target]).taints),
  toJsonString: ({ machine, target }) => stringified(machine, target),
  // A schema's own `parse` throws on what does not fit.
  parse: ({ machine, args: [value = UNDEFINED] }) => {
    machine.examine(value);
    return insisting(
      machine,
      value.taints.some(({ form }) => form === 'parsed') ? fits(value) : EITHER_WAY,
      thaw(machine, unknown(taintsOf(machine, value))),
    );
  },
  parseJson: (call) => parsed(call, call.target),
  urlEncode: ({ machine, target }) => encoded(machine, target, 'url'),
  base64Encode: ({ machine, target }) => encoded(machine, target, 'word'),
});
