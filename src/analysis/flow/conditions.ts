import { toNumber, isObject, objectsIn, valueAt, type Json } from '../../common/json.ts';
import { BASE, type WorkflowNode } from '../../export/workflow.ts';

/** One comparison of an If, Filter or Switch node, of any version. */
export interface Condition {
  readonly left: Json | undefined;
  readonly operation: string;
  readonly right: Json | undefined;
}

/** The items that leave by one output: those for which some or all of the conditions hold, or do not. */
export interface Exit {
  readonly output: number;
  readonly conditions: readonly Condition[];
  readonly holds: boolean;
  /** Each condition is known to have come out that way. */
  readonly each: boolean;
}

/** The output of the items that a Filter or a Switch discards. */
export const NOWHERE = -1;

export function exitsOf({ type, parameters, version, disabled }: WorkflowNode): Exit[] {
  if (disabled) return [];
  if (type === `${BASE}if` || type === `${BASE}filter`) {
    const conditions = conditionsIn(parameters.conditions);
    const combinator =
      valueAt(parameters, ['conditions', 'combinator']) ??
      parameters.combineOperation ??
      parameters.combineConditions;
    const isOr = combinator === 'or' || combinator === 'any' || combinator === 'OR';
    const isSingle = conditions.length === 1;
    return [
      { output: 0, conditions, holds: true, each: isSingle || !isOr },
      { output: type === `${BASE}if` ? 1 : NOWHERE, conditions, holds: false, each: isSingle || isOr },
    ];
  }
  if (type !== `${BASE}switch`) return [];
  const rules = objectsIn(valueAt(parameters, ['rules', version < 3 ? 'rules' : 'values']));
  const exits = rules.map(([rule, at]): Exit => {
    const old = { left: parameters.value1, operation: nameOf(rule.operation), right: rule.value2 };
    const conditions = version < 3 ? [old] : conditionsIn(rule.conditions);
    return { output: version < 2 ? toNumber(rule.output) : at, conditions, holds: true, each: true };
  });
  const fallback = valueAt(parameters, ['options', 'fallbackOutput']) ?? parameters.fallbackOutput;
  const output = fallback === 'extra' ? exits.length : typeof fallback === 'number' ? fallback : NOWHERE;
  return [
    ...exits,
    { output, conditions: exits.flatMap(({ conditions }) => conditions), holds: false, each: true },
  ];
}

const nameOf = (operation: Json | undefined): string => (typeof operation === 'string' ? operation : 'equal');

function conditionsIn(settings: Json | undefined): Condition[] {
  if (!isObject(settings)) return [];
  return Object.entries(settings).flatMap(([group, list]) =>
    objectsIn(list).map(([entry]) =>
      group === 'conditions'
        ? {
            left: entry.leftValue,
            operation: nameOf(valueAt(entry, ['operator', 'operation'])),
            right: entry.rightValue,
          }
        : {
            left: entry.value1,
            operation: nameOf(entry.operation),
            right: entry.value2 ?? (group === 'boolean' ? false : ''),
          },
    ),
  );
}

export function testsPresence({ operation }: Condition): boolean {
  return /exists|empty/i.test(operation);
}
