import { fact } from '../../common/fact.ts';
import { objectsIn, valueAt, type Json, type JsonObject } from '../../common/json.ts';
import { flowOrder } from '../../export/graph.ts';
import { BASE, type Connection, type Workflow, type WorkflowNode } from '../../export/workflow.ts';
import { parameter } from '../../nodes/catalog/parameters.ts';
import { itemLoops, repeatableOutputs } from '../loops.ts';
import { counterOf } from './counters.ts';
import { termOf, type Term } from './terms.ts';

/** A limit above this protects no one. */
const MOST_PASSES = 1000;

/** The connections on a loop that a counter or `$runIndex` closes, with how often one item can pass each. */
export const boundsOf: (workflow: Workflow) => ReadonlyMap<Connection, number> = fact((workflow) => {
  const bounds = new Map<Connection, number>();
  const groupSizes = new Map(
    flowOrder(workflow).flatMap((group) => group.map((node) => [node, group.length])),
  );
  for (const nodes of itemLoops(workflow)) {
    const loop = new Set(nodes);
    const scope: Scope = { loop, runsOnce: groupSizes.get(nodes[0]!) === nodes.length };
    for (const node of nodes) {
      const gate = node.disabled ? undefined : GATES.get(node.type)?.(node, scope);
      for (const connection of repeatableOutputs(node)) {
        const passes = loop.has(connection.to) ? gate?.(connection.output) : undefined;
        if (passes !== undefined && passes <= MOST_PASSES) bounds.set(connection, passes);
      }
    }
  }
  return bounds;
});

interface Scope {
  readonly loop: ReadonlySet<WorkflowNode>;
  /** The loop is in no Loop Over Items, so `$runIndex` cannot start beyond a number that it is to equal. */
  readonly runsOnce: boolean;
}

/** On how many turns at most a test can have the given outcome. */
type Test = (outcome: boolean) => number;

const UNKNOWN: Test = () => Infinity;

/** On how many turns at most an item can leave by an output. */
type Gate = (output: number) => number;

const GATES = new Map<string, (node: WorkflowNode, scope: Scope) => Gate>([
  [`${BASE}if`, twoWayGate],
  [`${BASE}filter`, twoWayGate],
  [`${BASE}switch`, switchGate],
]);

function twoWayGate(node: WorkflowNode, scope: Scope): Gate {
  const test = testOf(node, scope);
  const passes = [test(true), test(false)];
  return (output) => passes[output] ?? Infinity;
}

function testOf(node: WorkflowNode, scope: Scope): Test {
  const conditions = parameter(node, 'conditions');
  if (node.version >= 2) return filterTest(node, conditions, scope);
  const tests = ['number', 'boolean', 'string', 'dateTime'].flatMap((type) =>
    objectsIn(valueAt(conditions, [type])).map(([{ value1, value2, operation }]) => {
      if (type === 'number')
        return comparison(
          termOf(node, value1 ?? 0),
          OPERATORS.get(operation ?? 'smaller'),
          termOf(node, value2 ?? 0),
          scope,
        );
      const isPlain = type === 'boolean' && !operation && typeof value2 !== 'string';
      return isPlain ? expecting(value2 === true, truthTest(termOf(node, value1), scope)) : UNKNOWN;
    }),
  );
  const { combineOperation, combineConditions } = node.parameters;
  return combined(combineOperation === 'any' || combineConditions === 'OR' ? '||' : '&&', tests);
}

function switchGate(node: WorkflowNode, scope: Scope): Gate {
  if (node.version < 3 || parameter(node, 'mode') !== 'rules') return () => Infinity;
  const fallback = valueAt(node.parameters, ['options', 'fallbackOutput']);
  const takesEveryMatch = valueAt(node.parameters, ['options', 'allMatchingOutputs']);
  const passes: number[] = [];
  let unmatched = Infinity;
  for (const [{ conditions }] of objectsIn(valueAt(node.parameters, ['rules', 'values']))) {
    const test = filterTest(node, conditions, scope);
    passes.push(Math.min(test(true), takesEveryMatch ? Infinity : unmatched));
    unmatched = Math.min(unmatched, test(false));
  }
  if (fallback === 'extra') passes.push(unmatched);
  return (output) => (output === fallback ? Infinity : (passes[output] ?? Infinity));
}

/** By the names in If 2 and in If 1. */
const OPERATORS = new Map<Json | undefined, string>(
  Object.entries({
    '<': ['lt', 'smaller'],
    '<=': ['lte', 'smallerEqual'],
    '>': ['gt', 'larger'],
    '>=': ['gte', 'largerEqual'],
    '==': ['equals', 'equal', '==='],
    '!=': ['notEquals', 'notEqual', '!=='],
  }).flatMap(([operator, names]) => [operator, ...names].map((name) => [name, operator] as const)),
);

function filterTest(node: WorkflowNode, filter: Json | undefined, scope: Scope): Test {
  const conditionTest = ({ leftValue, rightValue, operator }: JsonObject): Test => {
    const [type, operation] = [valueAt(operator, ['type']), valueAt(operator, ['operation'])];
    const left = termOf(node, leftValue);
    if (type === 'number') return comparison(left, OPERATORS.get(operation), termOf(node, rightValue), scope);
    const expected = operation === 'equals' ? JSON.stringify(rightValue) : operation;
    const isPlain = type === 'boolean' && (expected === 'true' || expected === 'false');
    return isPlain ? expecting(expected === 'true', truthTest(left, scope)) : UNKNOWN;
  };
  const tests = objectsIn(valueAt(filter, ['conditions'])).map(([condition]) => conditionTest(condition));
  return combined(valueAt(filter, ['combinator']) === 'or' ? '||' : '&&', tests);
}

function truthTest(term: Term | undefined, scope: Scope): Test {
  if (!term) return UNKNOWN;
  const { tree } = term;
  if (tree.type === 'UnaryExpression' && tree.operator === '!')
    return expecting(false, truthTest({ ...term, tree: tree.argument }, scope));
  if (tree.type !== 'LogicalExpression' && tree.type !== 'BinaryExpression') return UNKNOWN;
  const sides = [tree.left, tree.right].map((side) => ({ ...term, tree: side }));
  if (tree.operator === '&&' || tree.operator === '||')
    return combined(
      tree.operator,
      sides.map((side) => truthTest(side, scope)),
    );
  return comparison(sides[0], OPERATORS.get(tree.operator), sides[1], scope);
}

function expecting(expected: boolean, test: Test): Test {
  return (outcome) => test(outcome === expected);
}

/** An outcome that needs every part is as rare as the rarest. Any other is as common as all of them together. */
function combined(operator: '&&' | '||', tests: readonly Test[]): Test {
  if (tests.length === 0) return UNKNOWN;
  return (outcome) => {
    const needsAll = outcome === (operator === '&&');
    return tests.map((test) => test(outcome)).reduce((a, b) => (needsAll ? Math.min(a, b) : a + b));
  };
}

const NEGATED: Record<string, string> = {
  '<': '>=',
  '<=': '>',
  '>': '<=',
  '>=': '<',
  '==': '!=',
  '!=': '==',
};
const MIRRORED: Record<string, string> = { '<': '>', '<=': '>=', '>': '<', '>=': '<=' };

function comparison(
  left: Term | undefined,
  operator: string | undefined,
  right: Term | undefined,
  scope: Scope,
): Test {
  if (!left || !right || !operator) return UNKNOWN;
  const sides = [counterOf(left, scope.loop), counterOf(right, scope.loop)];
  const isMirrored = sides[0]?.step === 0;
  const [counter, limit] = isMirrored ? sides.reverse() : sides;
  if (!counter?.step || limit?.step !== 0) return UNKNOWN;

  const written = isMirrored ? (MIRRORED[operator] ?? operator) : operator;
  const turns = (limit.start - counter.start) / counter.step;
  const hitsLimit =
    scope.runsOnce && counter.isExact && limit.isExact && Number.isInteger(turns) && turns >= 0;
  const passes: Record<string, number> = {
    '<': Math.ceil(turns),
    '<=': Math.floor(turns) + 1,
    '==': 1,
    '!=': hitsLimit ? turns : Infinity,
  };
  return (outcome) => Math.max(0, passes[outcome ? written : NEGATED[written]!] ?? Infinity);
}
