// The package's own entry takes twice as long to load as these modules, and brings its evaluator with it.
import { executeFilterCondition } from 'n8n-workflow/dist/cjs/node-parameters/filter-parameter.js';
import { validateFieldType } from 'n8n-workflow/dist/cjs/type-validation.js';
import { jsonParse } from 'n8n-workflow/dist/cjs/utils.js';
import { isObject, objectsIn, valueAt, type Json } from '../workflow/json.ts';
import { asInN8n, NodeError } from './stops.ts';

type FieldType = Parameters<typeof validateFieldType>[2];
type ConditionArguments = Parameters<typeof executeFilterCondition>;

/** A value as n8n converts it to a field's type, such as "12" to a number. A date becomes ISO text in UTC. */
export function converted(name: string, value: Json | undefined, type: string): Json {
  const result = asInN8n(() => validateFieldType(name, value, type as FieldType));
  if (!result.valid) throw new NodeError(result.errorMessage);
  if (type !== 'dateTime' || result.newValue == null) return (result.newValue ?? null) as Json;
  return new Date(Number(result.newValue)).toISOString();
}

/** Reads JSON as Edit Fields does, which forgives such slips as a trailing comma. */
export function repairedJson(text: string): Json {
  return asInN8n(() => jsonParse<Json>(text, { repairJSON: true }));
}

/** Whether the conditions of an If, a Filter or a Switch rule hold, once their expressions are worked out. */
export function conditionsHold(filter: Json | undefined, itemIndex: number): boolean {
  if (!isObject(filter)) throw new NodeError('Invalid filter parameter');
  const options = { caseSensitive: true, typeValidation: 'strict', ...(filter.options as object) };
  const holds = ([condition, index]: [unknown, number]): boolean =>
    asInN8n(() =>
      executeFilterCondition(condition as ConditionArguments[0], options as ConditionArguments[1], {
        index,
        itemIndex,
      }),
    );
  const conditions = objectsIn(filter.conditions);
  return valueAt(filter, ['combinator']) === 'or' ? conditions.some(holds) : conditions.every(holds);
}
