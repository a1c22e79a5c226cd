import { UserError } from '../../common/user-error.ts';
import { FORBIDDEN_NAMES } from '../../script/forbidden-names.ts';
import type { Literal } from '../expression.ts';
import { checkKeys } from '../options.ts';
import type { Fields, Shape } from '../shape.ts';

export interface Lengths {
  readonly minLength?: number;
  readonly maxLength?: number;
}

export interface Bounds {
  readonly atLeast?: number;
  readonly above?: number;
  readonly atMost?: number;
  readonly below?: number;
}

/** A regular expression, with the words for what it matches. */
export interface Pattern {
  readonly source: string;
  readonly flags: string;
  readonly meaning: string;
}

export type ValueType = { readonly nullable?: boolean } & (
  | ({ readonly type: 'string'; readonly patterns?: readonly Pattern[] } & Lengths)
  | ({ readonly type: 'number'; readonly integer?: boolean; readonly multipleOf?: number } & Bounds)
  | { readonly type: 'boolean' }
  | { readonly type: 'choice'; readonly choices: readonly Literal[] }
  | ({ readonly type: 'array'; readonly of: ValueType } & Lengths)
  | { readonly type: 'object'; readonly fields: readonly Field[] }
);

export type Field = ValueType & {
  readonly name: string;
  readonly optional?: boolean;
  /** Tells the model what to put there. */
  readonly description?: string;
  /** It must equal the input's field of the same name. */
  readonly copied?: boolean;
  /** The values that it may have, by the input's `profile`. */
  readonly byProfile?: Readonly<Record<string, readonly Literal[]>>;
  /** Replaces the validator's own words for a wrong value. */
  readonly reason?: string;
};

/** A field has this value, one of these values, any other value, or a number within bounds. */
export type Match<Value = Literal> = Value | readonly Value[] | { readonly not: Value } | Bounds;

export type Matches<Parsed> = { readonly [Name in keyof Parsed]?: Match<Parsed[Name]> };

/** A record that meets every match in `when` must meet every match in `require`. */
export interface CrossRule<Parsed = Record<string, Literal>> {
  readonly when: Matches<Parsed>;
  readonly require: Matches<Parsed>;
  readonly reason: string;
}

declare const RECORD: unique symbol;

/** What a reply must be. It is plain JSON, and the only source of the record's type, its prompt and its validator. */
export interface Contract<Parsed = unknown> {
  readonly fields: readonly Field[];
  readonly rules: readonly CrossRule[];
  readonly [RECORD]?: Parsed;
}

/** The type of a reply that passed: `RecordOf<typeof myContract>`. */
export type RecordOf<Given> = Given extends Contract<infer Parsed> ? Parsed : never;

/** The fields that the validator reads from its input. */
export function inputsRead({ fields }: Contract): string[] {
  const copied = fields.filter((field) => field.copied).map(({ name }) => name);
  return ['raw', ...copied, ...(fields.some((field) => field.byProfile) ? ['profile'] : [])];
}

export function recordShape({ fields }: Pick<Contract, 'fields'>): Fields {
  return Object.fromEntries(fields.map((field) => [field.name, shapeOf(field)]));
}

export function shapeOf(value: ValueType): Shape {
  if (value.type === 'object') return recordShape(value);
  if (value.type !== 'choice') return value.type;
  const [type, other] = new Set(
    value.choices.filter((choice) => choice !== null).map((choice) => typeof choice),
  );
  return type && !other ? (type as Shape) : 'mixed';
}

/** The values that a match names. */
function valuesIn(match: Match): readonly Literal[] {
  if (typeof match !== 'object' || match === null) return [match];
  if (Array.isArray(match)) return match as Literal[];
  return 'not' in match ? [match.not] : [];
}

const BOUNDS = ['atLeast', 'above', 'atMost', 'below'];

/** Refuses a contract whose parts do not fit one another, since a rule that can never apply checks nothing. */
export function checkContract({ fields, rules }: Contract, subject = 'the contract'): void {
  const fault = (what: string): UserError => new UserError(`${subject} ${what}`);
  const checkValues = (field: Field, values: readonly Literal[]): void => {
    const stray = values.find((value) => !canHold(field, value));
    if (stray !== undefined)
      throw fault(`names the value ${JSON.stringify(stray)}, which its field "${field.name}" cannot have`);
  };
  if (fields.every(({ optional }) => optional)) throw fault('needs at least one field that is not optional');
  const forbidden = fields.flatMap(namesIn).find((name) => FORBIDDEN_NAMES.has(name));
  if (forbidden)
    throw fault(
      `has a field named "${forbidden}", and n8n stops the run when an expression reads one: rename it`,
    );
  for (const field of fields)
    checkValues({ ...field, byProfile: undefined }, Object.values(field.byProfile ?? {}).flat());
  for (const rule of rules) {
    checkKeys(rule, ['when', 'require', 'reason'], `a rule of ${subject} has no key`);
    if (!rule.when || Object.keys(rule.require ?? {}).length === 0 || typeof rule.reason !== 'string')
      throw fault('has a rule that lacks its `when`, `require` or `reason`');
    for (const [name, match] of [...Object.entries(rule.when), ...Object.entries(rule.require)]) {
      const field = fields.find((one) => one.name === name);
      if (!field) throw fault(`has a rule about "${name}", which is none of its fields`);
      if (!isMatch(match, field))
        throw fault(
          `has a rule about "${name}" that is no value, list, { not } or bounds of a number (${BOUNDS.join(', ')})`,
        );
      checkValues(field, valuesIn(match));
    }
  }
}

/** The names of a field and of all the fields inside it. */
function namesIn(value: ValueType & { readonly name?: string }): string[] {
  const inner = value.type === 'array' ? [value.of] : value.type === 'object' ? value.fields : [];
  return [...(value.name ? [value.name] : []), ...inner.flatMap(namesIn)];
}

function isMatch(match: Match | undefined, field: Field): match is Match {
  if (typeof match !== 'object' || match === null || Array.isArray(match)) return match !== undefined;
  const entries = Object.entries(match);
  if ('not' in match) return entries.length === 1;
  const isBound = ([key, limit]: [string, unknown]): boolean =>
    BOUNDS.includes(key) && Number.isFinite(limit);
  return shapeOf(field) === 'number' && entries.length > 0 && entries.every(isBound);
}

function canHold(field: Field, value: Literal): boolean {
  if (field.byProfile) return Object.values(field.byProfile).some((values) => values.includes(value));
  if (value === null && field.nullable) return true;
  return field.type === 'choice'
    ? field.choices.includes(value)
    : value !== null && typeof value === field.type;
}
