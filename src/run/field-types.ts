import { isObject, objectsIn, type Json, type JsonObject } from '../common/json.ts';
import { loadN8nLogic } from './n8n-logic.ts';
import { asInN8n, NodeError } from './stops.ts';

/** A value as n8n converts it to a field's type, such as "12" to a number. A date becomes ISO text in UTC. */
export function converted(name: string, value: Json | undefined, type: string): Json {
  if (value == null) return null;
  if (typeof value === type && type !== 'object' && !Number.isNaN(value)) return value;
  const { validateFieldType } = loadN8nLogic();
  const result = asInN8n(() => validateFieldType(name, value, type as never));
  if (!result.valid) throw new NodeError(result.errorMessage);
  if (type !== 'dateTime' || result.newValue == null) return (result.newValue ?? null) as Json;
  return new Date(Number(result.newValue)).toISOString();
}

/** Reads JSON as Edit Fields does, which forgives such slips as a trailing comma. */
export function repairedJson(text: string): Json {
  const { jsonParse } = loadN8nLogic();
  return asInN8n(() => jsonParse<Json>(text, { repairJSON: true }));
}

/** Whether the conditions of an If, a Filter or a Switch rule hold, once their expressions are worked out. */
export function conditionsHold(filter: Json | undefined, itemIndex: number): boolean {
  if (!isObject(filter)) throw new NodeError('Invalid filter parameter');
  const options = { caseSensitive: true, typeValidation: 'strict', ...(filter.options as object) };
  const holds = ([condition, index]: [JsonObject, number]): boolean => {
    if (asksIfFlagIsTrue(condition)) return condition.leftValue === true;
    const { executeFilterCondition } = loadN8nLogic();
    return asInN8n(() => executeFilterCondition(condition as never, options as never, { index, itemIndex }));
  };
  const conditions = objectsIn(filter.conditions);
  return filter.combinator === 'or' ? conditions.some(holds) : conditions.every(holds);
}

/** The condition that follows a check, in which there is nothing for n8n to convert or refuse. */
function asksIfFlagIsTrue({ leftValue, operator }: JsonObject): boolean {
  if (typeof leftValue !== 'boolean' || !isObject(operator)) return false;
  return operator.type === 'boolean' && operator.operation === 'true' && operator.singleValue === true;
}
