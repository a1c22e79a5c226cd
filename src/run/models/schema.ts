// JSON Schema as n8n applies it to a model's output: it checks the value, fills in defaults and drops unlisted fields.
import { isObject, objectsIn, own, type Json, type JsonObject } from '../../common/json.ts';
import { jsonIn } from '../answers/parameters.ts';
import { COST } from '../meter.ts';
import { asText, setting } from '../settings.ts';
import type { Turn } from '../state.ts';
import { attempt, NodeError } from '../stops.ts';

export function objectSchema(properties: JsonObject, required = Object.keys(properties)): JsonObject {
  return { type: 'object', properties, required };
}

/** The schema that a node's settings give, written out or by an example. From `strictFrom` on, an example's fields are required. */
export function schemaOf(turn: Turn, at: number, strictFrom: number): JsonObject {
  const read = (name: string): Json => turn.run.spend(jsonIn(setting(turn, name, at), name));
  const type = setting(turn, 'schemaType', at);
  if (type === 'fromJson') return fromExamples([read('jsonSchemaExample')], turn.node.version >= strictFrom);
  const schema = read(type === undefined ? 'jsonSchema' : 'inputSchema');
  return isObject(schema) ? schema : {};
}

function typeOf(value: Json | undefined): string {
  return value === null ? 'null' : Array.isArray(value) ? 'array' : typeof value;
}

/** Of several objects in a list, the fields that all of them have are required. */
function fromExamples(examples: readonly Json[], isStrict: boolean): JsonObject {
  const [type, ...otherTypes] = new Set(examples.map(typeOf));
  if (type === undefined) return {};
  if (otherTypes.length > 0) return { type: [type, ...otherTypes] };
  if (type === 'array') return { type, items: fromExamples(examples.flat(), isStrict) };
  if (type !== 'object') return { type };
  const fields = new Map<string, Json[]>();
  for (const [name, value] of examples.flatMap((example) => Object.entries(example as JsonObject)))
    fields
      .set(name, fields.get(name) ?? [])
      .get(name)!
      .push(value!);
  const isRequired = (name: string): boolean =>
    isStrict || (examples.length > 1 && fields.get(name)!.length === examples.length);
  return objectSchema(
    Object.fromEntries([...fields].map(([name, values]) => [name, fromExamples(values.slice(-1), isStrict)])),
    [...fields.keys()].filter(isRequired),
  );
}

/** The value as it leaves the check. It throws a `NodeError` that names the field which does not fit. */
export function fitted(turn: Turn, schema: Json | undefined, value: Json, path = 'the value'): Json {
  turn.run.meter.charge(COST.visit);
  if (!isObject(schema)) return value;
  const choices = objectsIn(schema.anyOf ?? schema.oneOf);
  for (const [choice] of choices) {
    const result = attempt(() => fitted(turn, choice, value, path));
    if (!(result instanceof NodeError)) return result;
  }
  const problem = choices.length > 0 ? 'fits none of its choices' : problemOf(turn, schema, value);
  if (problem) throw new NodeError(`${path} ${problem}`);
  if (Array.isArray(value))
    return value.map((entry, at) => fitted(turn, schema.items, entry, `${path}[${at}]`));
  return isObject(value) && schema.type !== undefined ? fittedFields(turn, schema, value, path) : value;
}

const BOUNDS: Record<string, [least: string, most: string]> = {
  number: ['minimum', 'maximum'],
  string: ['minLength', 'maxLength'],
  array: ['minItems', 'maxItems'],
};

function problemOf(turn: Turn, schema: JsonObject, value: Json): string | undefined {
  const type = typeOf(value);
  if (value === null && schema.nullable === true) return undefined;
  const allowed = Array.isArray(schema.enum)
    ? schema.enum
    : schema.const === undefined
      ? undefined
      : [schema.const];
  if (allowed) return allowed.includes(value) ? undefined : `is not one of ${JSON.stringify(allowed)}`;
  if (schema.type === undefined) return undefined;
  const types = [schema.type].flat();
  if (!types.includes(type) && !(types.includes('integer') && Number.isInteger(value)))
    return `is of type ${type}, not ${types.map(asText).join(' or ')}`;
  const size = typeof value === 'number' ? value : (value as { length?: number } | null)?.length;
  const [least, most] = own(BOUNDS, type)?.map((name) => Number(schema[name])) ?? [];
  if (size! < least! || size! > most!) return 'is out of its bounds';
  if (
    typeof value === 'string' &&
    typeof schema.pattern === 'string' &&
    !turn.run.sandbox.matches(turn, schema.pattern, '', value)
  )
    return 'does not match its pattern';
  return undefined;
}

function fittedFields(turn: Turn, schema: JsonObject, value: JsonObject, path: string): JsonObject {
  const { properties, required, additionalProperties } = schema;
  const listed = isObject(properties) ? properties : {};
  const fields: [string, Json][] = [];
  for (const [name, field] of Object.entries(listed)) {
    const given = Object.hasOwn(value, name) ? value[name] : isObject(field) ? field.default : undefined;
    if (given !== undefined) fields.push([name, fitted(turn, field, given, `${path}.${name}`)]);
    else if (Array.isArray(required) && required.includes(name))
      throw new NodeError(`${path} lacks "${name}"`);
  }
  for (const [name, given] of Object.entries(value)) {
    if (Object.hasOwn(listed, name)) continue;
    if (additionalProperties === false) throw new NodeError(`${path} has "${name}", which is not listed`);
    if (additionalProperties || Object.keys(listed).length === 0)
      fields.push([name, fitted(turn, additionalProperties, given!, `${path}.${name}`)]);
  }
  return Object.fromEntries(fields);
}
