// The conditions of If, Filter and Switch, as `executeFilter` of n8n-workflow reads them.
import { isObject, valueAt, type Json, type JsonPath } from '../../common/json.ts';
import { likelyMeant } from '../../common/likely.ts';
import { words } from '../../common/words.ts';
import { isExpression } from '../../script/segments.ts';
import type { Misshapen } from './shapes.ts';

const WITHOUT_RIGHT_SIDE = words('exists notExists empty notEmpty true false');

export const OPERATIONS: ReadonlyMap<unknown, ReadonlySet<string>> = new Map(
  Object.entries({
    string:
      'equals notEquals contains notContains startsWith notStartsWith endsWith notEndsWith regex notRegex',
    number: 'equals notEquals gt lt gte lte',
    dateTime: 'equals notEquals after before afterOrEquals beforeOrEquals',
    boolean: 'true false equals notEquals',
    array: 'contains notContains lengthEquals lengthNotEquals lengthGt lengthLt lengthGte lengthLte',
    object: '',
  }).map(([type, own]) => [type, words(`${own} exists notExists empty notEmpty`)]),
);

const CONDITION =
  '{ "leftValue": …, "operator": { "type": "string", "operation": "equals" }, "rightValue": … }';

function fault(keys: JsonPath, problem: string, fix: string): Misshapen {
  return { keys, problem, fix, harm: 'misread' };
}

export function faultInConditions(value: Json): Misshapen | undefined {
  if (!isObject(value) || !Array.isArray(value.conditions)) {
    return fault(
      [],
      'has no list of conditions in the form of this version, so n8n tests nothing',
      `write it as { "combinator": "and", "conditions": [${CONDITION}] }`,
    );
  }
  const { combinator = 'and', conditions } = value;
  if (combinator !== 'and' && combinator !== 'or' && combinator !== null && !isExpression(combinator))
    return fault(
      ['combinator'],
      'is neither "and" nor "or", so no item passes',
      'write "and" or "or", in lower case',
    );
  const isStrict = (valueAt(value, ['options', 'typeValidation']) ?? 'strict') === 'strict';
  for (const [at, condition] of conditions.entries()) {
    const found = faultInCondition(condition, isStrict);
    if (found) return { ...found, keys: ['conditions', at, ...found.keys] };
  }
  return undefined;
}

function faultInCondition(condition: Json, isStrict: boolean): Misshapen | undefined {
  if (!isObject(condition) || !isObject(condition.operator) || !('leftValue' in condition)) {
    return fault(
      [],
      'lacks "leftValue", or an "operator" with a type and an operation, so n8n does not make the test',
      `write it as ${CONDITION}`,
    );
  }
  const { type, operation, singleValue, rightType = type } = condition.operator;
  const operations = OPERATIONS.get(type);
  if (operation !== 'exists' && operation !== 'notExists') {
    if (!operations) {
      return fault(
        ['operator', 'type'],
        'is no type that n8n compares, so the condition is never true',
        `write one of ${[...OPERATIONS.keys()].join(', ')}`,
      );
    }
    if (typeof operation !== 'string' || !operations.has(operation)) {
      const likely = typeof operation === 'string' && likelyMeant(operation, [...operations]);
      return fault(
        ['operator', 'operation'],
        `is no comparison that n8n has for the type ${type as string}, so the condition is never true`,
        `write ${likely ? `${likely}, if that is meant, or another` : 'one'} of ${[...operations].join(', ')}`,
      );
    }
  }
  const { rightValue } = condition;
  if (rightValue === undefined && !WITHOUT_RIGHT_SIDE.has(operation))
    return fault([], 'has no "rightValue" to compare with', `write it as ${CONDITION}`);
  if (!isStrict || singleValue || typeof rightValue !== 'string' || isExpression(rightValue))
    return undefined;
  if (rightType !== 'number' && rightType !== 'boolean') return undefined;
  return fault(
    ['rightValue'],
    `is text where the comparison takes a ${rightType}, so it stops the run`,
    WITHOUT_RIGHT_SIDE.has(operation)
      ? 'add "singleValue": true to the operator'
      : `write a ${rightType}, without quotes`,
  );
}
