import { isObject, objectsIn, type Json, type JsonObject } from '../common/json.ts';
import { loadN8nLogic, withN8nLogic } from './n8n-logic.ts';
import { matchesPattern } from './regex.ts';
import type { Turn } from './state.ts';
import { asInN8n, NodeError } from './stops.ts';

/** A value as n8n converts it to a field's type, such as "12" to a number. A date becomes ISO text in UTC. */
export function converted(name: string, value: Json | undefined, type: string): Json {
  if (value == null) return null;
  if (typeof value === type && type !== 'object' && !Number.isNaN(value)) return value;
  const result = asInN8n(() => withN8nLogic((n8n) => n8n.validateFieldType(name, value, type as never)));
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
export function conditionsHold(turn: Turn, filter: Json | undefined, itemIndex: number): boolean {
  if (!isObject(filter)) throw new NodeError('Invalid filter parameter');
  const options = { caseSensitive: true, typeValidation: 'strict', ...(filter.options as object) };
  const holds = ([condition, index]: [JsonObject, number]): boolean => {
    if (asksIfFlagIsTrue(condition)) return condition.leftValue === true;
    const asN8nDecides = (asked: JsonObject): boolean =>
      asInN8n(() =>
        withN8nLogic((n8n) =>
          n8n.executeFilterCondition(asked as never, options as never, { index, itemIndex }),
        ),
      );
    const { type, operation } = isObject(condition.operator) ? condition.operator : ({} as JsonObject);
    if (type !== 'string' || (operation !== 'regex' && operation !== 'notRegex'))
      return asN8nDecides(condition);
    // n8n checks the types of both sides, and the sandbox does the matching.
    asN8nDecides({ ...condition, operator: { ...(condition.operator as JsonObject), operation: 'equals' } });
    const left = textOf(condition.leftValue);
    const text = options.caseSensitive ? left : left.toLocaleLowerCase();
    return matchesPattern(turn, text, textOf(condition.rightValue)) === (operation === 'regex');
  };
  const conditions = objectsIn(filter.conditions);
  return filter.combinator === 'or' ? conditions.some(holds) : conditions.every(holds);
}

function textOf(value: Json | undefined): string {
  return loadN8nLogic().tryToParseString(value ?? '');
}

/** The condition that follows a check, in which there is nothing for n8n to convert or refuse. */
function asksIfFlagIsTrue({ leftValue, operator }: JsonObject): boolean {
  if (typeof leftValue !== 'boolean' || !isObject(operator)) return false;
  return operator.type === 'boolean' && operator.operation === 'true' && operator.singleValue === true;
}
