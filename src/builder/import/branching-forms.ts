import { objectsIn, valueAt, type Json, type JsonObject } from '../../common/json.ts';
import { isBuiltExpression } from '../expression.ts';
import { conditionNode, IF_VERSIONS, loopNode, SWITCH_VERSIONS, switchNode } from '../nodes/branching.ts';
import { OPERATORS, type Comparison, type FilterOptions } from '../nodes/conditions.ts';
import { lastItemLostAt } from '../nodes/loop-rounds.ts';
import type { RowMarks } from '../scope.ts';
import { booleanIn, numberIn, stringIn, versionAmong, type Form } from './form.ts';
import { code, listed, named, reader, spelt } from './source.ts';
import { canBe, valueOf, type Sight } from './values.ts';

interface ReadFilter {
  readonly test: unknown;
  readonly rows: RowMarks[];
}

export function conditionForm(method: 'if' | 'filter'): Form {
  return (node, sight) => {
    const version = versionAmong(node, IF_VERSIONS);
    const filter = filterOf(node.parameters.conditions, sight);
    if (!version || !filter) return undefined;
    const settings = { ...filterOptionsOf(node.parameters), ...version };
    const definition = conditionNode(method, filter.test, settings);
    return { method, arguments: () => [reader(filter.test)], settings, rows: filter.rows, definition };
  };
}

export const switchForm: Form = (node, sight) => {
  const version = versionAmong(node, SWITCH_VERSIONS);
  const rules = objectsIn(valueAt(node.parameters, ['rules', 'values']));
  const filters = rules.map(([{ conditions }]) => filterOf(conditions, sight));
  if (!version || rules.length === 0 || !filters.every((filter) => filter !== undefined)) return undefined;
  const names = rules.map(([{ outputKey }], at) => stringIn(outputKey) ?? `${at}`);
  const casesOf = (write: (test: unknown) => unknown): Record<string, unknown> =>
    Object.fromEntries(names.map((name, at) => [name, write(filters[at]!.test)]));
  const otherwise = valueAt(node.parameters, ['options', 'fallbackOutput']) === 'extra' || undefined;
  const settings = { otherwise, ...filterOptionsOf(node.parameters), ...version };
  return {
    method: 'switch',
    arguments: () => [casesOf((test) => reader(test))],
    settings,
    rows: filters.flatMap(({ rows }) => rows),
    definition: switchNode(
      casesOf((test) => test),
      settings,
    ),
  };
};

export const loopForm: Form = (node) => {
  const settings = {
    batchSize: numberIn(node.parameters.batchSize),
    mayEndEarly: lastItemLostAt(node) && true,
  };
  return { method: 'loop', arguments: () => [], settings, definition: loopNode(settings) };
};

function filterOptionsOf(parameters: JsonObject): FilterOptions {
  return {
    ignoreCase: booleanIn(valueAt(parameters, ['options', 'ignoreCase'])),
    looseTypeValidation: booleanIn(
      parameters.looseTypeValidation ?? valueAt(parameters, ['options', 'looseTypeValidation']),
    ),
  };
}

function filterOf(json: Json | undefined, sight: Sight): ReadFilter | undefined {
  const conditions = objectsIn(valueAt(json, ['conditions'])).map(([condition]) => condition);
  const tests = conditions.map((condition) => testOf(condition, sight));
  if (tests.includes(undefined)) return undefined;
  const rows = conditions.map(({ id, operator, rightValue }) => ({
    id: stringIn(id),
    operator: stringIn(valueAt(operator, ['name'])),
    rightValue: valueAt(operator, ['singleValue']) && rightValue !== '' ? rightValue : undefined,
  }));
  const combinator = valueAt(json, ['combinator']) === 'or' ? 'or' : 'and';
  if (tests.length === 1 && combinator === 'and') return { test: tests[0], rows };
  const source = code`${named(combinator === 'or' ? 'anyOf' : 'allOf')}(${listed(tests)})`;
  return { test: spelt({ combinator, tests }, source), rows };
}

function testOf({ operator, leftValue, rightValue }: JsonObject, sight: Sight): unknown {
  const [written = '', operation = ''] = ['type', 'operation'].map((key) =>
    stringIn(valueAt(operator, [key])),
  );
  if (!Object.hasOwn(OPERATORS, written)) return undefined;
  const type = written as Comparison['type'];
  const { one, two }: Record<string, readonly string[]> = OPERATORS[type];
  if (!one!.includes(operation) && !two!.includes(operation)) return undefined;

  const left = type === 'dateTime' ? 'string' : type;
  const right = left === 'array' ? (typeof rightValue === 'number' ? 'number' : 'string') : left;
  const wanted = one!.includes(operation) ? ([left] as const) : ([left, right] as const);
  const operands = wanted.map((side, at) => valueOf([leftValue, rightValue][at], sight, side));
  if (!operands.every((operand, at) => operand !== null && canBe(operand, wanted[at]!))) return undefined;
  if (operation === 'true' && isBuiltExpression(operands[0])) return operands[0];
  return spelt({ type, operation, operands }, code`${named(`is.${type}.${operation}`)}(${listed(operands)})`);
}
