import { REASONS } from '../../lesson/reasons.ts';
import type { Literal } from '../expression.ts';
import type { Bounds, Contract, Field, Lengths, Match, Matches, ValueType } from './contract.ts';

function listOf(values: readonly Literal[]): string {
  return values
    .map((value) =>
      typeof value === 'string' && /^[A-Za-z][\w -]*$/.test(value) ? value : JSON.stringify(value),
    )
    .join(', ');
}

function lengthText({ minLength, maxLength }: Lengths, unit: string): string {
  if (minLength !== undefined && minLength === maxLength) return ` of exactly ${minLength} ${unit}`;
  if (minLength !== undefined && maxLength !== undefined) return ` of ${minLength} to ${maxLength} ${unit}`;
  if (minLength !== undefined) return ` of ${minLength} or more ${unit}`;
  return maxLength === undefined ? '' : ` of at most ${maxLength} ${unit}`;
}

const BOUND_WORDS = { atLeast: 'at least', above: 'above', atMost: 'at most', below: 'below' } as const;

function boundsText(bounds: Bounds): string[] {
  return Object.entries(BOUND_WORDS).flatMap(([key, words]) => {
    const limit = bounds[key as keyof Bounds];
    return limit === undefined ? [] : `${words} ${limit}`;
  });
}

function that(clauses: readonly string[]): string {
  return clauses.length > 0 ? ` that ${clauses.join(' and ')}` : '';
}

/** What a value must be, to follow "must be". The lesson fixes the words for a bounded string and for a boolean. */
function typeText(value: ValueType): string {
  return bareText(value) + (value.nullable ? ', or null' : '');
}

function bareText(value: ValueType): string {
  switch (value.type) {
    case 'boolean':
      return 'boolean';
    case 'choice':
      return value.choices.length === 1 ? listOf(value.choices) : `one of ${listOf(value.choices)}`;
    case 'string': {
      const { minLength, maxLength, patterns = [] } = value;
      const isRange = minLength !== undefined && maxLength !== undefined && minLength !== maxLength;
      const string = isRange
        ? `a ${minLength}-${maxLength} character string`
        : `a string${lengthText(value, 'characters')}`;
      return string + that(patterns.map(({ meaning }) => meaning));
    }
    case 'number': {
      const limits = [
        ...boundsText(value),
        ...(value.multipleOf ? [`a multiple of ${value.multipleOf}`] : []),
      ];
      return (value.integer ? 'a whole number' : 'a number') + that(limits.map((limit) => `is ${limit}`));
    }
    case 'array':
      return `a list${lengthText(value, 'entries')}, each ${typeText(value.of)}`;
    case 'object':
      return `an object with exactly ${value.fields.map((field) => `${field.name} (${fieldText(field)})`).join(', ')}`;
  }
}

/** The validator's reason for a wrong value. */
export function reasonFor(field: Field): string {
  if (field.reason !== undefined) return field.reason;
  if (field.copied) return REASONS.notCopied(field.name);
  if (field.byProfile) return REASONS.notForProfile(field.name);
  return `${field.name} must be ${typeText(field)}`;
}

/** The label under which a prompt shows a field of the input. */
function inputLabel(name: string): string {
  return name === 'source_text' ? 'SOURCE_TEXT' : `INPUT_${name.toUpperCase()}`;
}

function fieldText(field: Field): string {
  const { name, copied, byProfile, optional, description } = field;
  const narrowed = copied
    ? `an exact copy of ${inputLabel(name)}`
    : byProfile && `a value listed below for ${inputLabel('profile')}`;
  return [narrowed ?? typeText(field), description, optional && 'may be left out'].filter(Boolean).join('; ');
}

function matchText(match: Match): string {
  if (typeof match !== 'object' || match === null) return listOf([match]);
  if (Array.isArray(match)) return `one of ${listOf(match as Literal[])}`;
  return 'not' in match ? `anything but ${listOf([match.not])}` : boundsText(match as Bounds).join(' and ');
}

function matchesText(matches: Matches<Record<string, Literal>>, verb: string): string {
  return Object.entries(matches)
    .map(([name, match]) => `${name} ${verb} ${matchText(match!)}`)
    .join(' and ');
}

function profileLines({ name, byProfile = {} }: Field): string[] {
  const lines = Object.entries(byProfile).map(([profile, values]) => `- ${profile}: ${listOf(values)}`);
  return [`Values of ${name}, by profile:`, ...lines];
}

/** Tells a model the fields, the values that each profile allows, and the rules. */
export function describeContract({ fields, rules }: Contract): string {
  const profiles = fields.filter(({ byProfile }) => byProfile).map(profileLines);
  const sentences = rules.map(
    ({ when, require }) =>
      `When ${matchesText(when, 'is') || 'you answer'}, ${matchesText(require, 'must be')}.`,
  );
  return [fields.map((field) => `- ${field.name}: ${fieldText(field)}`), ...profiles, sentences]
    .filter((lines) => lines.length > 0)
    .map((lines) => lines.join('\n'))
    .join('\n\n');
}
