// JSON Schema as n8n applies it to a model's output: it checks the value, fills in defaults and drops unlisted fields.
// n8n turns the schema into one of Zod 3, by the first keyword that it knows. `$ref` is none, and so allows anything.
import { z } from 'zod/v3';
import { isObject, own, type Json, type JsonObject } from '../../common/json.ts';
import { COST } from '../meter.ts';
import { asText } from '../settings.ts';
import type { Turn } from '../state.ts';
import { attempt, NodeError, Unsupported } from '../stops.ts';

/** Undefined is a field that is not there. */
type Value = Json | undefined;

export function typeOf(value: Value): string {
  return value === null ? 'null' : Array.isArray(value) ? 'array' : typeof value;
}

/** The value as it leaves the check. It throws a `NodeError` that names the field which does not fit. */
export function fitted(turn: Turn, schema: Value, given: Value, path = 'the value'): Value {
  turn.run.meter.charge(COST.visit);
  if (schema === false) throw new NodeError(`${path} is not allowed`);
  if (!isObject(schema)) return given;
  const value = given === undefined ? schema.default : given;
  if (value === null && schema.nullable === true) return null;
  const check = { turn, schema, value, path };
  if (schema.type === 'object') return fittedObject(check);
  if (schema.type === 'array') return fittedList(check);
  for (const [keyword, combine] of Object.entries(COMBINATIONS))
    if (Array.isArray(schema[keyword])) return combine(check, schema[keyword]);
  if (schema.not !== undefined)
    return fitsOf(check, [schema.not]).length > 0 ? refuse(check, 'is not allowed') : value;
  const allowed = schema.enum ?? (schema.const === undefined ? undefined : [schema.const]);
  if (Array.isArray(allowed))
    return allowed.includes(value!) ? value : refuse(check, `is not one of ${JSON.stringify(allowed)}`);
  if (Array.isArray(schema.type))
    return anyOf(
      check,
      schema.type.map((type) => ({ ...schema, type })),
    );
  return fittedScalar(check);
}

interface Check {
  readonly turn: Turn;
  readonly schema: JsonObject;
  readonly value: Value;
  readonly path: string;
}

function refuse({ path, value }: Check, problem: string): never {
  throw new NodeError(`${path} ${value === undefined ? 'is missing' : problem}`);
}

function refuseType(check: Check): never {
  refuse(check, `is of type ${typeOf(check.value)}, not ${asText(check.schema.type)}`);
}

/** What each of the choices that fit makes of the value. */
function fitsOf({ turn, value, path }: Check, choices: readonly Json[]): Value[] {
  return choices
    .map((choice) => attempt(() => fitted(turn, choice, value, path)))
    .filter((result): result is Value => !(result instanceof NodeError));
}

function anyOf(check: Check, choices: readonly Json[]): Value {
  if (choices.length === 0) return check.value;
  const fits = fitsOf(check, choices);
  return fits.length > 0 ? fits[0] : refuse(check, 'fits none of its choices');
}

function allOf(check: Check, parts: readonly Json[]): Value {
  if (parts.length === 0) refuse(check, 'is not allowed');
  return parts
    .map((part) => fitted(check.turn, part, check.value, check.path))
    .reduce((one, other) => merged(check, one, other));
}

/** With several choices, n8n leaves the value as it is. */
function oneOf(check: Check, choices: readonly Json[]): Value {
  if (choices.length < 2) return anyOf(check, choices);
  return fitsOf(check, choices).length === 1 ? check.value : refuse(check, 'does not fit exactly one choice');
}

const COMBINATIONS = { anyOf, allOf, oneOf };

/** What two checks leave of one value, put together. */
function merged(check: Check, one: Value, other: Value): Value {
  if (one === other) return one;
  if (Array.isArray(one) && Array.isArray(other) && one.length === other.length)
    return one.map((entry, at) => merged(check, entry, other[at])!);
  if (!isObject(one) || !isObject(other)) refuse(check, 'has defaults that disagree');
  const shared = Object.keys(one).filter((name) => Object.hasOwn(other, name));
  return {
    ...one,
    ...other,
    ...Object.fromEntries(shared.map((name) => [name, merged(check, one[name], other[name])])),
  };
}

function fittedObject(check: Check): Value {
  const { schema, value } = check;
  if (schema.patternProperties) throw new Unsupported('"patternProperties" in a schema');
  if (!isObject(value)) refuseType(check);
  // Inside an object's schema, a part that lists fields needs no type.
  const typed = (part: Json): Json =>
    isObject(part) && (part.properties ?? part.additionalProperties) ? { type: 'object', ...part } : part;
  return Object.entries(COMBINATIONS).reduce<Value>(
    (result, [keyword, combine]) => {
      const parts = schema[keyword];
      return Array.isArray(parts) ? merged(check, result, combine(check, parts.map(typed))) : result;
    },
    fittedFields(check, value),
  );
}

function fittedFields({ turn, schema, path }: Check, value: JsonObject): JsonObject {
  const { properties, required, additionalProperties: others = !properties || undefined } = schema;
  const listed = isObject(properties) ? properties : {};
  const fields: [string, Value][] = [];
  for (const [name, field] of Object.entries(listed)) {
    const { default: preset, required: saysRequired } = isObject(field) ? field : ({} as JsonObject);
    const isRequired = Array.isArray(required) ? required.includes(name) : saysRequired === true;
    if (Object.hasOwn(value, name) || isRequired || preset !== undefined)
      fields.push([name, fitted(turn, field, own(value, name), `${path}.${name}`)]);
  }
  if (others !== undefined)
    for (const [name, given] of Object.entries(value))
      if (!Object.hasOwn(listed, name)) fields.push([name, fitted(turn, others, given, `${path}.${name}`)]);
  return Object.fromEntries(fields.filter(([, field]) => field !== undefined));
}

function fittedList(check: Check): Value {
  const { turn, schema, value, path } = check;
  if (!Array.isArray(value)) refuseType(check);
  const { items } = schema;
  const isTuple = Array.isArray(items);
  if (isTuple ? value.length !== items.length : isOutside(value.length, schema.minItems, schema.maxItems))
    refuse(check, 'has too few or too many entries');
  return value.map((entry, at) => fitted(turn, isTuple ? items[at] : items || {}, entry, `${path}[${at}]`)!);
}

function isOutside(size: number, least: Value, most: Value): boolean {
  return (typeof least === 'number' && size < least) || (typeof most === 'number' && size > most);
}

const SCALARS = new Set<unknown>(['string', 'number', 'integer', 'boolean', 'null']);

function fittedScalar(check: Check): Value {
  const { schema, value } = check;
  if (!SCALARS.has(schema.type)) {
    if (schema.if && schema.then && schema.else) throw new Unsupported('"if" in a schema');
    return value;
  }
  if (typeOf(value) !== (schema.type === 'integer' ? 'number' : schema.type)) refuseType(check);
  if (typeof value === 'number') checkNumber(check, value);
  if (typeof value === 'string') checkText(check, value);
  return value;
}

function checkNumber(check: Check, value: number): void {
  const { type, format, multipleOf, minimum, maximum, exclusiveMinimum, exclusiveMaximum } = check.schema;
  if ((type === 'integer' || format === 'int64') && !Number.isInteger(value)) refuse(check, 'is not whole');
  if (typeof multipleOf === 'number' && !z.number().multipleOf(multipleOf).safeParse(value).success)
    refuse(check, `is not a multiple of ${multipleOf}`);
  const isLeftOut = (bound: Value, exclusive: Value): boolean =>
    bound === undefined ? value === exclusive : value === bound && exclusive === true;
  if (
    isOutside(value, minimum ?? exclusiveMinimum, maximum ?? exclusiveMaximum) ||
    isLeftOut(minimum, exclusiveMinimum) ||
    isLeftOut(maximum, exclusiveMaximum)
  )
    refuse(check, 'is out of its bounds');
}

/** n8n ignores any other format. */
const FORMATS: Record<string, (text: z.ZodString) => z.ZodString> = {
  binary: (text) => text.base64(),
  date: (text) => text.date(),
  'date-time': (text) => text.datetime({ offset: true }),
  duration: (text) => text.duration(),
  email: (text) => text.email(),
  ip: (text) => text.ip(),
  ipv4: (text) => text.ip({ version: 'v4' }),
  ipv6: (text) => text.ip({ version: 'v6' }),
  time: (text) => text.time(),
  uri: (text) => text.url(),
  uuid: (text) => text.uuid(),
};

function checkText(check: Check, value: string): void {
  const { turn, schema } = check;
  const { format, contentEncoding, pattern, minLength, maxLength } = schema;
  if (isOutside(value.length, minLength, maxLength)) refuse(check, 'is too short or too long');
  for (const name of [format, contentEncoding && 'binary'])
    if (typeof name === 'string' && own(FORMATS, name)?.(z.string()).safeParse(value).success === false)
      refuse(check, `does not have the format "${name}"`);
  if (typeof pattern === 'string' && !turn.run.sandbox.matches(turn, pattern, '', value))
    refuse(check, 'does not match its pattern');
}
