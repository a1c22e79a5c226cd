import { REASONS } from '../../lesson/reasons.ts';
import type { Literal } from '../expression.ts';
import { access, literal, propertyKey } from '../javascript.ts';
import {
  checkContract,
  type Bounds,
  type Contract,
  type CrossRule,
  type Field,
  type Lengths,
  type Match,
  type Matches,
  type ValueType,
} from './contract.ts';
import { reasonFor } from './wording.ts';

/** Pieces of JavaScript, any of which makes a value wrong. */
type Faults = string[];

/** The code of a node that runs once for each item. The first check that fails gives the reason. */
export function validatorFor(contract: Contract): string {
  checkContract(contract);
  const { fields, rules } = contract;
  const checks = [
    rejection(notAnObject('record'), REASONS.notAnObject),
    rejection([wrongKeys('record', fields)], REASONS.wrongKeys),
    ...fields.map((field) => rejection(fieldFaults('record', field), reasonFor(field))),
    ...rules.map((rule) => rejection([breach(rule)], rule.reason)),
  ];
  return [
    ...profileTable(fields),
    '// The first rule that a reply breaks, or null if it keeps them all.',
    'function faultIn(record) {',
    ...checks,
    '  return null;',
    '}',
    VERDICT,
  ].join('\n');
}

const VERDICT = `
// The whole of the model's reply, in "raw", has to be JSON.
let record = null;
let fault;
try {
  record = JSON.parse($json.raw);
  fault = faultIn(record);
} catch (error) {
  fault = error.message;
}

return { json: { ...$json, valid: fault === null, reason: fault ?? ${literal(REASONS.valid)}, record: fault === null ? record : null } };`;

function rejection(faults: Faults, reason: string): string {
  return `  if (${faults.join(' || ')}) {\n    return ${literal(reason)};\n  }`;
}

function list(values: readonly Literal[]): string {
  return `[${values.map(literal).join(', ')}]`;
}

function profileTable(fields: readonly Field[]): string[] {
  const entries = fields.flatMap(({ name, byProfile }) => {
    const profiles = Object.entries(byProfile ?? {}).map(
      ([profile, values]) => `    [${literal(profile)}, ${list(values)}],`,
    );
    return byProfile ? [`  ${propertyKey(name)}: new Map([`, ...profiles, '  ]),'] : [];
  });
  return entries.length > 0 ? ['const allowed = {', ...entries, '};', ''] : [];
}

function notAnObject(value: string): Faults {
  return [`typeof ${value} !== 'object'`, `${value} === null`, `Array.isArray(${value})`];
}

function wrongKeys(value: string, fields: readonly Field[]): string {
  const optional = fields.filter((field) => field.optional).map(({ name }) => name);
  const required = fields.filter((field) => !field.optional).map(({ name }) => name);
  const keys = `Object.keys(${value})${optional.length > 0 ? `.filter((key) => !${list(optional)}.includes(key))` : ''}`;
  return required.length > 0
    ? `${keys}.sort().join() !== ${literal(required.sort().join())}`
    : `${keys}.length > 0`;
}

function fieldFaults(owner: string, field: Field): Faults {
  const value = owner + access(field.name);
  // A profile's values are all among the field's choices, so one test does for both.
  const faults = field.byProfile && field.type === 'choice' ? [] : valueFaults(value, field);
  if (field.copied) faults.push(`${value} !== $json${access(field.name)}`);
  if (field.byProfile) faults.push(`!allowed${access(field.name)}.get($json.profile)?.includes(${value})`);
  return field.optional ? onlyIf(`Object.hasOwn(${owner}, ${literal(field.name)})`, faults) : faults;
}

function onlyIf(condition: string, faults: Faults): Faults {
  return [`(${condition} && (${faults.join(' || ')}))`];
}

function valueFaults(value: string, type: ValueType): Faults {
  const faults = bareFaults(value, type);
  return type.nullable ? onlyIf(`${value} !== null`, faults) : faults;
}

function bareFaults(value: string, type: ValueType): Faults {
  switch (type.type) {
    case 'boolean':
      return [`typeof ${value} !== 'boolean'`];
    case 'choice':
      return [`!${list(type.choices)}.includes(${value})`];
    case 'string':
      return [
        `typeof ${value} !== 'string'`,
        ...lengthFaults(value, type),
        ...(type.patterns ?? []).map(
          ({ source, flags }) => `!${String(new RegExp(source, flags))}.test(${value})`,
        ),
      ];
    case 'number':
      return [
        `!Number.${type.integer ? 'isSafeInteger' : 'isFinite'}(${value})`,
        ...comparisons(value, type, OUT_OF_BOUNDS),
        ...(type.multipleOf ? [`${value} % ${literal(type.multipleOf)} !== 0`] : []),
      ];
    case 'array':
      return [
        `!Array.isArray(${value})`,
        ...lengthFaults(value, type),
        `${value}.some((entry) => ${valueFaults('entry', type.of).join(' || ')})`,
      ];
    case 'object':
      return [
        ...notAnObject(value),
        wrongKeys(value, type.fields),
        ...type.fields.flatMap((field) => fieldFaults(value, field)),
      ];
  }
}

const IN_BOUNDS = { atLeast: '>=', above: '>', atMost: '<=', below: '<' };
const OUT_OF_BOUNDS = { atLeast: '<', above: '<=', atMost: '>', below: '>=' };

function comparisons(value: string, bounds: Bounds, operators: Record<keyof Bounds, string>): string[] {
  return Object.entries(operators).flatMap(([key, operator]) => {
    const limit = bounds[key as keyof Bounds];
    return limit === undefined ? [] : `${value} ${operator} ${literal(limit)}`;
  });
}

function lengthFaults(value: string, { minLength, maxLength }: Lengths): Faults {
  return comparisons(`${value}.length`, { atLeast: minLength, atMost: maxLength }, OUT_OF_BOUNDS);
}

/** JavaScript that is true if `record` breaks the rule. */
export function breach({ when, require }: CrossRule): string {
  const required = Object.entries(require).map(([name, match]) => {
    const value = `record${access(name)}`;
    const isValue = typeof match !== 'object' || match === null;
    return isValue ? `${value} !== ${literal(match!)}` : `!(${matchTests(value, match).join(' && ')})`;
  });
  return [...tests(when), required.length > 1 ? `(${required.join(' || ')})` : required[0]].join(' && ');
}

function tests(matches: Matches<Record<string, Literal>>): string[] {
  return Object.entries(matches).flatMap(([name, match]) => matchTests(`record${access(name)}`, match!));
}

function matchTests(value: string, match: Match): string[] {
  if (typeof match !== 'object' || match === null) return [`${value} === ${literal(match)}`];
  if (Array.isArray(match)) return [`${list(match as Literal[])}.includes(${value})`];
  if ('not' in match) return [`${value} !== ${literal(match.not)}`];
  // JavaScript would compare null as 0.
  return [`typeof ${value} === 'number'`, ...comparisons(value, match as Bounds, IN_BOUNDS)];
}
