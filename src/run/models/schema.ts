// The JSON Schema that a node's settings give.
import { isObject, type Json, type JsonObject } from '../../common/json.ts';
import { jsonIn } from '../answers/parameters.ts';
import { setting } from '../settings.ts';
import type { Turn } from '../state.ts';
import { typeOf } from './fit.ts';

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
