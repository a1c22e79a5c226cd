import { own } from '../../common/json.ts';
import { UserError } from '../../common/user-error.ts';
import type { Literal } from '../expression.ts';
import { checkKeys } from '../options.ts';
import {
  checkContract,
  type Contract,
  type CrossRule,
  type Field,
  type Pattern,
  type ValueType,
} from './contract.ts';

/** Schemas are read by their definitions, and zod is never imported, so any copy of zod 4 will do. */
export interface ZodSchema<Output = unknown> {
  readonly _zod: { readonly output: Output };
}

interface Schema {
  readonly _zod: { readonly def: Definition };
  readonly description?: string;
}

interface Definition extends Check {
  readonly type: string;
  readonly checks?: readonly { readonly _zod: { readonly def: Check } }[];
  readonly coerce?: boolean;
  readonly innerType: Schema;
  readonly element: Schema;
  readonly shape: Readonly<Record<string, Schema>>;
  readonly catchall?: Schema;
  readonly options: readonly Schema[];
}

interface Check {
  readonly check?: string;
  readonly format: string;
  readonly error?: unknown;
  readonly pattern?: RegExp;
  readonly minimum: number;
  readonly maximum: number;
  readonly length: number;
  readonly value: number;
  readonly inclusive: boolean;
  readonly prefix?: string;
  readonly suffix?: string;
  readonly includes?: string;
}

export interface ContractOptions<Parsed> {
  /** Fields that must equal the input's fields of the same names. */
  readonly copied?: readonly (keyof Parsed & string)[];
  /** The values that a field may have, by the input's `profile`. */
  readonly byProfile?: {
    readonly [Name in keyof Parsed]?: { readonly [profile: string]: readonly Parsed[Name][] };
  };
  /** Rules across fields, checked in order after the fields. */
  readonly rules?: readonly CrossRule<Parsed>[];
  /** Your own words for a field's wrong value. */
  readonly reasons?: { readonly [Name in keyof Parsed]?: string };
}

/** Reads a zod object as a contract. Whatever the validator could not check is an error. */
export function contract<Parsed extends object>(
  schema: ZodSchema<Parsed>,
  options: ContractOptions<NoInfer<Parsed>> = {},
): Contract<Parsed> {
  checkKeys(options, ['copied', 'byProfile', 'rules', 'reasons'], 'a contract has no option');
  const {
    copied = [],
    byProfile = {},
    rules = [],
    reasons = {},
  } = options as ContractOptions<Record<string, Literal>>;
  const record = readType(schema as unknown as Schema, 'record');
  if (record.type !== 'object' || record.nullable) throw new UserError('a contract must be a z.object()');
  const stray = [...copied, ...Object.keys({ ...byProfile, ...reasons })].find(
    (name) => !record.fields.some((field) => field.name === name),
  );
  if (stray) throw new UserError(`the contract has no field "${stray}"`);
  const fields = record.fields.map((field) => ({
    ...field,
    copied: copied.includes(field.name) || undefined,
    byProfile: own(byProfile, field.name),
    reason: own(reasons, field.name),
  }));
  checkContract({ fields, rules });
  return { fields, rules };
}

const ADVICE: Record<string, string> = {
  custom: '.refine(), since no function of yours goes to n8n. Declare it in `rules`',
  overwrite: 'a step that changes the value, such as .trim(). The validator only checks',
  pipe: '.transform() or .pipe(). The validator only checks',
  default: '.default(). The validator only checks, so use .optional()',
  coerce: 'z.coerce. The validator only checks',
  message: "an error message of zod's. Put it in `reasons`",
  catchall: 'an object that allows further keys',
  union: 'a union of anything but literals',
};

function unsupported(path: string, feature: string): UserError {
  return new UserError(
    `the contract's ${path} cannot be checked in n8n: it uses ${ADVICE[feature] ?? `zod's "${feature}"`}`,
  );
}

const DEEPEST = 20;

function readType(schema: Schema, path: string): ValueType {
  const definition = schema?._zod?.def;
  if (!definition)
    throw new UserError(
      `the contract's ${path} is no schema of zod 4. With zod 3.25, import it from 'zod/v4'`,
    );
  // A format such as z.email() is a schema and its own first check.
  const checks = [
    ...(definition.check ? [definition] : []),
    ...(definition.checks ?? []).map(({ _zod }) => _zod.def),
  ];
  if (path.split(/[.[]/).length > DEEPEST)
    throw new UserError(`the contract is over ${DEEPEST} levels deep, or holds itself`);
  if (definition.coerce) throw unsupported(path, 'coerce');
  const checked = checks.reduce((type, check) => withCheck(type, check, path), bareType(schema, path));
  if ([definition, ...checks].some(({ error }) => error)) throw unsupported(path, 'message');
  return checked;
}

function bareType(schema: Schema, path: string): ValueType {
  const { type, innerType, element, shape, catchall, options } = schema._zod.def;
  switch (type) {
    case 'string':
    case 'number':
    case 'boolean':
      return { type };
    case 'null':
    case 'enum':
    case 'literal':
      return { type: 'choice', choices: choicesOf(schema, path) };
    case 'union':
      // z.xor() is a union that only one member may match.
      if (schema._zod.def.inclusive === false) throw unsupported(path, 'union');
      return {
        type: 'choice',
        choices: options.flatMap((option) => choicesIn(readType(option, path), path)),
      };
    case 'nullable':
      return { ...readType(innerType, path), nullable: true };
    case 'optional':
    case 'readonly':
      return readType(innerType, path);
    case 'array':
      return { type, of: readType(element, `${path}[]`) };
    case 'object':
      if (catchall && catchall._zod.def.type !== 'never') throw unsupported(path, 'catchall');
      return {
        type,
        fields: Object.entries(shape).map(([name, field]) => readField(name, field, `${path}.${name}`)),
      };
    default:
      throw unsupported(path, type);
  }
}

function choicesOf(schema: Schema, path: string): Literal[] {
  const values = [...(schema._zod as unknown as { values: Set<unknown> }).values];
  const isJson = (value: unknown): boolean =>
    value === null || ['string', 'boolean'].includes(typeof value) || Number.isFinite(value);
  if (!values.every(isJson)) throw unsupported(path, 'literal that JSON lacks');
  return values as Literal[];
}

function choicesIn(option: ValueType, path: string): readonly Literal[] {
  if (option.type !== 'choice') throw unsupported(path, 'union');
  return option.nullable ? [...option.choices, null] : option.choices;
}

function readField(name: string, schema: Schema, path: string): Field {
  const type = readType(schema, path);
  const layers: Schema[] = [];
  for (let layer: Schema | undefined = schema; layer; layer = layer._zod.def.innerType) layers.push(layer);
  const optional = layers.some((layer) => layer._zod.def.type === 'optional') || undefined;
  return { name, ...type, optional, description: layers.find((layer) => layer.description)?.description };
}

/** The limits that each of zod's checks sets. */
const LIMITS: Record<string, (check: Check) => Record<string, number>> = {
  min_length: ({ minimum }) => ({ minLength: minimum }),
  max_length: ({ maximum }) => ({ maxLength: maximum }),
  length_equals: ({ length }) => ({ minLength: length, maxLength: length }),
  greater_than: ({ value, inclusive }) => ({ [inclusive ? 'atLeast' : 'above']: value }),
  less_than: ({ value, inclusive }) => ({ [inclusive ? 'atMost' : 'below']: value }),
};

const LOWER_LIMITS = ['minLength', 'atLeast', 'above'];

function withCheck(type: ValueType, check: Check, path: string): ValueType {
  const { check: kind = '', format, value } = check;
  const limits = LIMITS[kind]?.(check);
  if (limits && (kind.includes('length') ? ['string', 'array'] : ['number']).includes(type.type)) {
    const tightest = Object.entries(limits).map(([key, limit]) => {
      const earlier = (type as unknown as Record<string, number>)[key] ?? limit;
      return [key, LOWER_LIMITS.includes(key) ? Math.max(earlier, limit) : Math.min(earlier, limit)];
    });
    return { ...type, ...(Object.fromEntries(tightest) as object) };
  }
  if (type.type === 'number' && format === 'safeint') return { ...type, integer: true };
  // zod allows for rounding in other steps, which `%` does not.
  if (type.type === 'number' && kind === 'multiple_of' && Number.isInteger(value) && !type.multipleOf)
    return { ...type, multipleOf: value };
  const pattern = kind === 'string_format' && patternOf(check);
  if (type.type === 'string' && pattern) return { ...type, patterns: [...(type.patterns ?? []), pattern] };
  throw unsupported(path, format ?? kind);
}

/** The formats that zod checks with their pattern and nothing more. */
const FORMATS: Record<string, (check: Check) => string> = {
  regex: ({ pattern }) => `matches ${String(pattern)}`,
  email: () => 'is an e-mail address',
  uuid: () => 'is a UUID',
  date: () => 'is a date as YYYY-MM-DD',
  time: () => 'is an ISO time',
  datetime: () => 'is an ISO date and time',
  lowercase: () => 'is in lower case',
  uppercase: () => 'is in upper case',
  starts_with: ({ prefix }) => `starts with "${prefix}"`,
  ends_with: ({ suffix }) => `ends with "${suffix}"`,
  includes: ({ includes }) => `contains "${includes}"`,
};

function patternOf(check: Check): Pattern | undefined {
  const { format, pattern } = check;
  if (!pattern || !Object.hasOwn(FORMATS, format) || 'position' in check) return undefined;
  // zod's pattern for a suffix starts with `.*`, which makes a search quadratic.
  const source = format === 'ends_with' ? pattern.source.slice('.*'.length) : pattern.source;
  return { source, flags: pattern.flags, meaning: FORMATS[format]!(check) };
}
