// The shape of a reply that is held to a schema.
import { isObject, objectsIn, tryParse, valueAt, type Json } from '../../common/json.ts';
import type { WorkflowNode } from '../../export/workflow.ts';
import { changed, taintFrom, type Form, type Source } from '../../script/values/taint.ts';
import {
  BOOLEAN,
  constant,
  joinAll,
  list,
  number,
  object,
  openObject,
  text,
  unknown,
  valueOf,
  type Value,
} from '../../script/values/value.ts';
import { parameter } from '../catalog/parameters.ts';
import { fixedText } from './field-paths.ts';

export function checked(source: Source, form: Form = 'parsed'): Value['taints'] {
  return [changed(taintFrom(source, form), { check: 'passed' })];
}

/** The setting in which a parser or an extractor has its schema. */
export function schemaSetting(node: WorkflowNode): string {
  const kind = parameter(node, 'schemaType');
  if (kind === 'fromJson') return 'jsonSchemaExample';
  if (kind === 'fromAttributes') return 'attributes';
  return kind ? 'inputSchema' : 'jsonSchema';
}

/** What a parser or an extractor lets through. n8n drops the keys that its schema does not name. */
export function schemaValue(node: WorkflowNode, source: Source): Value {
  const key = schemaSetting(node);
  if (key !== 'attributes') {
    const json = tryParse(fixedText(node.parameters[key]) ?? '');
    return key === 'jsonSchemaExample' ? fromExample(json, source) : fromSchema(json, source);
  }
  const attributes = objectsIn(valueAt(node.parameters, ['attributes', 'attributes'])).map(
    ([{ name, type }]) => [fixedText(name), { type }] as const,
  );
  if (attributes.some(([name]) => name === undefined)) return unknown(checked(source));
  return fromSchema({ properties: Object.fromEntries(attributes) as Json }, source);
}

function fromExample(example: Json | undefined, source: Source): Value {
  if (Array.isArray(example) && example.length > 0)
    return list(joinAll(example.map((one) => fromExample(one, source))));
  if (isObject(example) && Object.keys(example).length > 0)
    return object(
      Object.entries(example).map(([key, field]) => [key, fromExample(field, source.field(key))]),
    );
  return fromSchema({ type: typeof example === 'object' ? undefined : typeof example }, source);
}

function fromSchema(schema: Json | undefined, source: Source): Value {
  if (!isObject(schema)) return unknown(checked(source));
  const { type, properties, items, additionalProperties } = schema;
  const figure = checked(source, 'figure');
  if (Array.isArray(schema.enum) && schema.enum.every((one) => typeof one === 'string'))
    return valueOf(joinAll(schema.enum.map(constant)).cases, figure);
  if (type === 'number' || type === 'integer') return number(figure);
  if (type === 'boolean') return valueOf(BOOLEAN.cases, figure);
  if (type === 'string') return text(checked(source));
  if (type === 'array') return list(fromSchema(items, source));
  if (
    !isObject(properties) ||
    Object.keys(properties).length === 0 ||
    schema.anyOf ||
    schema.oneOf ||
    schema.allOf
  )
    return unknown(checked(source));
  const fields = Object.entries(properties).map(
    ([key, field]) => [key, fromSchema(field, source.field(key))] as const,
  );
  return additionalProperties ? openObject(checked(source), fields) : object(fields);
}
