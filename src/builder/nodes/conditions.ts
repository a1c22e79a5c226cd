import type { JsonObject } from '../../common/json.ts';
import { UserError } from '../../common/user-error.ts';
import { contentOf, isBuiltExpression, toParameter, type Expression, type Value } from '../expression.ts';
import { defer, deferredOf, giving, refuse, type Deferred } from '../guard/deferred.ts';
import type { Scope } from '../scope.ts';
import { typeOf } from '../shape.ts';

const PRESENCE = ['exists', 'notExists', 'empty', 'notEmpty'] as const;
const EQUALITY = ['equals', 'notEquals'] as const;

/** The editor's menu of operators: those that look at one value, and those that compare two. */
export const OPERATORS = {
  string: {
    one: PRESENCE,
    two: [
      ...EQUALITY,
      'contains',
      'notContains',
      'startsWith',
      'notStartsWith',
      'endsWith',
      'notEndsWith',
      'regex',
      'notRegex',
    ],
  },
  number: { one: PRESENCE, two: [...EQUALITY, 'gt', 'gte', 'lt', 'lte'] },
  boolean: { one: [...PRESENCE, 'true', 'false'], two: EQUALITY },
  dateTime: { one: PRESENCE, two: [...EQUALITY, 'after', 'before', 'afterOrEquals', 'beforeOrEquals'] },
  array: {
    one: PRESENCE,
    two: [
      'contains',
      'notContains',
      'lengthEquals',
      'lengthNotEquals',
      'lengthGt',
      'lengthGte',
      'lengthLt',
      'lengthLte',
    ],
  },
  object: { one: PRESENCE, two: [] },
} as const;

type Operators = typeof OPERATORS;

interface Operands {
  string: [string, string];
  number: [number, number];
  boolean: [boolean, boolean];
  dateTime: [string, string];
  array: [readonly unknown[], string | number | boolean];
  object: [object, never];
}

export interface Comparison {
  readonly type: keyof Operators;
  readonly operation: string;
  readonly operands: readonly unknown[];
}

export interface Combination {
  readonly combinator: 'and' | 'or';
  readonly tests: readonly (Comparison | Expression<boolean>)[];
}

export type Test = Expression<boolean> | Comparison | Combination;

type Left<Type extends keyof Operands> = Value<Operands[Type][0] | null | undefined>;

type Menu = {
  readonly [Type in keyof Operators]: Record<
    Operators[Type]['one'][number],
    (value: Left<Type>) => Comparison
  > &
    Record<Operators[Type]['two'][number], (left: Left<Type>, right: Value<Operands[Type][1]>) => Comparison>;
};

const CONDITION: Deferred = { name: 'a condition', settled: ['presence', 'list'], isCondition: true };

function condition<Given extends object>(given: Given): Given {
  const convert = (): never => refuse('a conversion', CONDITION);
  return defer(
    Object.defineProperties(given, { [Symbol.toPrimitive]: { value: convert }, toJSON: { value: convert } }),
    CONDITION,
  );
}

/** A condition as the editor offers it: `is.number.lt(item.confidence, 0.85)`. */
export const is = Object.fromEntries(
  Object.entries(OPERATORS).map(([type, { one, two }]) => [
    type,
    Object.fromEntries(
      [...one, ...two].map((operation) => [
        operation,
        giving(CONDITION, (...operands: unknown[]) => condition({ type, operation, operands })),
      ]),
    ),
  ]),
) as unknown as Menu;

export function allOf(...tests: Combination['tests']): Combination {
  return condition({ combinator: 'and', tests });
}

export function anyOf(...tests: Combination['tests']): Combination {
  return condition({ combinator: 'or', tests });
}

for (const join of [allOf, anyOf]) giving(CONDITION, join);

export interface FilterOptions {
  readonly ignoreCase?: boolean;
  /** The editor's "Convert types where required". */
  readonly looseTypeValidation?: boolean;
}

export function toCombination(test: Test): Combination {
  return !isBuiltExpression(test) && typeof test === 'object' && 'combinator' in test ? test : allOf(test);
}

/** A parameter of n8n's `filter` type. Its conditions are the node's rows from `firstRow` on. */
export function toFilter(
  { combinator, tests }: Combination,
  { ignoreCase, looseTypeValidation, version }: FilterOptions & { readonly version: number | undefined },
  scope: Scope,
  firstRow = 0,
): JsonObject {
  const conditions = tests.map((test, at) => {
    const { type, operation, operands } = toComparison(test);
    const { id, operator: name, rightValue = '' } = scope.marks(firstRow + at);
    const singleValue = (OPERATORS[type].one as readonly string[]).includes(operation) || undefined;
    const rightType =
      type === 'array' && !singleValue ? (operation.startsWith('length') ? 'number' : 'any') : undefined;
    return {
      id,
      leftValue: toParameter(operands[0]),
      rightValue: singleValue ? rightValue : toParameter(operands[1]),
      operator: { type, operation, singleValue, rightType, name },
    };
  });
  const typeValidation = looseTypeValidation ? 'loose' : 'strict';
  return {
    options: { caseSensitive: !ignoreCase, leftValue: '', typeValidation, version },
    conditions,
    combinator,
  };
}

function toComparison(test: Comparison | Expression<boolean>): Comparison {
  if (!isBuiltExpression(test)) {
    if (test?.operands) return test;
    if (deferredOf(test))
      throw new UserError(
        'n8n joins all the conditions of a node in one way, so allOf() and anyOf() cannot be nested: use two nodes, or write the inner test in js`…`',
      );
    throw new UserError(
      "JavaScript's own comparisons run at build time, not in n8n: write one such as is.string.equals(item.category, 'x')",
    );
  }
  const type = typeOf(contentOf(test).shape) ?? 'boolean';
  if (type !== 'boolean')
    throw new UserError(`it tests a ${type}, which is neither true nor false: compare it with is.${type}`);
  return is.boolean.true(test);
}
