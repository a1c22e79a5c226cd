// If, Filter and Switch.
import { isObject, objectsIn, toNumber, valueAt, type Json, type JsonObject } from '../../common/json.ts';
import type { WorkflowNode } from '../../export/workflow.ts';
import { isExpression } from '../../script/segments.ts';
import { parameter } from '../catalog/parameters.ts';
import { core, PASSES_ON } from '../decoding/decoder.ts';
import { fixedText } from '../decoding/field-paths.ts';
import { NOWHERE, type Branches, type Condition, type Description, type Unfilled } from '../description.ts';

export default [
  ...core('if', (node) => twoWays(node, 1)),
  ...core('filter', (node) => twoWays(node, NOWHERE)),
  ...core('switch', (node) =>
    parameter(node, 'mode') === 'expression' ? byExpression(node) : byRules(node),
  ),
];

function twoWays({ parameters }: WorkflowNode, otherwise: number): Partial<Description> {
  const combinator =
    valueAt(parameters, ['conditions', 'combinator']) ??
    parameters.combineOperation ??
    parameters.combineConditions;
  const needsAll = combinator !== 'or' && combinator !== 'any' && combinator !== 'OR';
  const rules = [{ output: 0, conditions: conditionsIn(parameters.conditions, parameters), needsAll }];
  return { ...PASSES_ON, branches: { rules, otherwise }, unfilled: emptyTest(rules, 'conditions') };
}

/** The editor starts each condition as a comparison of nothing with nothing, which always holds. */
function emptyTest(rules: Branches['rules'], key: string): Unfilled | undefined {
  const isEmpty = ({ left, right }: Condition): boolean => fixedText(left) === '' && !right;
  const alwaysHolds = (one: Condition): boolean => isEmpty(one) && one.test === 'equals' && !one.isNegated;
  const isDecided = rules.some(
    ({ conditions, needsAll }) => conditions.every(isEmpty) || (!needsAll && conditions.some(alwaysHolds)),
  );
  if (!isDecided) return undefined;
  return {
    keys: [key],
    problem: 'has an empty condition, so its test comes out the same for every item',
    remedy: 'open the node and fill the condition in, or delete it',
  };
}

const MOST_OUTPUTS = 1000;

function byExpression(node: WorkflowNode): Partial<Description> {
  const written =
    node.version < 2 ? 4 : parameter(node, node.version < 3 ? 'outputsAmount' : 'numberOutputs');
  if (typeof written !== 'number' || written > MOST_OUTPUTS) return PASSES_ON;
  const outputs = Array.from({ length: written }, (_, at) => at);
  const left = node.parameters.output;
  const rules = outputs.map((output) => ({
    output,
    conditions: [{ left, test: 'equals', isNegated: false, right: output } as const],
    needsAll: true,
  }));
  return {
    ...PASSES_ON,
    outputLabels: outputs.map(String),
    branches: { rules, otherwise: outputs.length - 1 },
  };
}

function byRules({ parameters, version }: WorkflowNode): Partial<Description> {
  const written = objectsIn(valueAt(parameters, ['rules', version < 3 ? 'rules' : 'values']));
  const rules = written.map(([rule, at]) => ({
    output: version < 2 ? toNumber(rule.output) : at,
    conditions:
      version < 3
        ? [olderCondition({ ...rule, value1: parameters.value1 }, parameters.dataType ?? 'number')]
        : conditionsIn(rule.conditions, parameters),
    needsAll: valueAt(rule, ['conditions', 'combinator']) !== 'or',
  }));
  const fallback = valueAt(parameters, ['options', 'fallbackOutput']) ?? parameters.fallbackOutput;
  const labels = written.map(([{ outputKey }, at]) =>
    typeof outputKey === 'string' && outputKey ? outputKey : `${at}`,
  );
  if (fallback === 'extra') labels.push('Fallback');
  return {
    ...PASSES_ON,
    branches: { rules, otherwise: fallbackOutput(fallback, rules.length) },
    unfilled: emptyTest(rules, 'rules'),
    outputLabels: version < 2 || rules.length === 0 ? undefined : labels,
    takesEveryOutput: !!valueAt(parameters, ['options', 'allMatchingOutputs']) && !areDisjoint(rules),
  };
}

function fallbackOutput(fallback: Json | undefined, ruleCount: number): number {
  if (fallback === 'extra') return ruleCount;
  return typeof fallback === 'number' ? fallback : NOWHERE;
}

/** Whether every rule compares the same value with a different fixed text, so that only one can match. */
function areDisjoint(rules: Branches['rules']): boolean {
  const tests = rules.flatMap(({ conditions }) => conditions);
  const texts = new Set(tests.map(({ right }) => JSON.stringify(right)?.toLowerCase()));
  const isFixed = ({ left, test, isNegated, right }: Condition): boolean =>
    left === tests[0]!.left && test === 'equals' && !isNegated && !isExpression(right);
  return tests.length === rules.length && texts.size === tests.length && tests.every(isFixed);
}

/** By the operation's name in any version: the test, and whether the operation is its opposite. */
const TESTS = new Map<unknown, readonly [Condition['test'], boolean]>(
  (
    [
      ['true', 'true', 'false'],
      ['exists', 'exists', 'notExists'],
      ['filled', 'notEmpty isNotEmpty', 'empty isEmpty'],
      ['equals', 'equals equal', 'notEquals notEqual'],
      ['less', 'lt smaller', 'gte largerEqual'],
      ['greater', 'gt larger', 'lte smallerEqual'],
      ['contains', 'contains startsWith endsWith', 'notContains notStartsWith notEndsWith'],
      ['regex', 'regex', 'notRegex'],
    ] as const
  ).flatMap(([test, names, opposites]) => [
    ...names.split(' ').map((name) => [name, [test, false]] as const),
    ...opposites.split(' ').map((name) => [name, [test, true]] as const),
  ]),
);

function condition(left: Json | undefined, operation: unknown, right: Json | undefined): Condition {
  const [test, isNegated] = TESTS.get(operation) ?? ['other', false];
  return { left, test, isNegated, right };
}

/** A date is converted even in a strict condition. */
const STRICT_TYPES = ['string', 'number', 'boolean', 'array', 'object'] as const;

function conditionsIn(settings: Json | undefined, parameters: JsonObject): Condition[] {
  if (!isObject(settings)) return [];
  const isLoose = parameters.looseTypeValidation ?? valueAt(parameters, ['options', 'looseTypeValidation']);
  const isStrict = !isLoose && valueAt(settings, ['options', 'typeValidation']) === 'strict';
  const newerCondition = ({ leftValue, operator, rightValue }: JsonObject): Condition => ({
    strictType: STRICT_TYPES.find((type) => isStrict && type === valueAt(operator, ['type'])),
    ...condition(leftValue, valueAt(operator, ['operation']), rightValue),
  });
  return Object.entries(settings).flatMap(([group, list]) =>
    objectsIn(list).map(([entry]) =>
      group === 'conditions' ? newerCondition(entry) : olderCondition(entry, group),
    ),
  );
}

/** What an older condition compares where a value is left out, by its type. */
const DEFAULT_OPERAND = new Map<Json, Json>([
  ['boolean', false],
  ['number', 0],
]);

function olderCondition({ value1, operation, value2 }: JsonObject, type: Json): Condition {
  const empty = DEFAULT_OPERAND.get(type) ?? '';
  return condition(value1 ?? empty, operation ?? (type === 'number' ? 'smaller' : 'equal'), value2 ?? empty);
}
