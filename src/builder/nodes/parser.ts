import type { JsonObject } from '../../common/json.ts';
import type { Contract, ValueType } from '../contract/contract.ts';
import type { Definition } from '../step.ts';
import { anyNode } from './any.ts';

/** Structured Output Parser. */
export function parserNode({ fields }: Contract): Definition {
  const inputSchema = JSON.stringify(schemaOf({ type: 'object', fields }), null, 2);
  return anyNode('outputParserStructured@1.3', { schemaType: 'manual', inputSchema });
}

function schemaOf(value: ValueType): JsonObject {
  return value.nullable ? { anyOf: [plainSchemaOf(value), { type: 'null' }] } : plainSchemaOf(value);
}

function plainSchemaOf(value: ValueType): JsonObject {
  switch (value.type) {
    case 'boolean':
      return { type: 'boolean' };
    case 'choice':
      return { enum: [...value.choices] };
    case 'string': {
      const { minLength, maxLength, patterns = [] } = value;
      const tests = patterns.map(({ source }) => ({ type: 'string', pattern: source }));
      return { type: 'string', minLength, maxLength, ...(tests.length > 1 ? { allOf: tests } : tests[0]) };
    }
    case 'number': {
      const { integer, multipleOf, atLeast, atMost, above, below } = value;
      const bounds = { minimum: atLeast, maximum: atMost, exclusiveMinimum: above, exclusiveMaximum: below };
      return { type: integer ? 'integer' : 'number', multipleOf, ...bounds };
    }
    case 'array':
      return {
        type: 'array',
        items: schemaOf(value.of),
        minItems: value.minLength,
        maxItems: value.maxLength,
      };
    case 'object':
      return {
        type: 'object',
        properties: Object.fromEntries(
          value.fields.map((field) => [field.name, { ...schemaOf(field), description: field.description }]),
        ),
        required: value.fields.filter(({ optional }) => !optional).map(({ name }) => name),
        additionalProperties: false,
      };
  }
}
