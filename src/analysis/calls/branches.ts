import { objectsIn, valueAt } from '../../common/json.ts';
import { BASE, LANGCHAIN, onError, type Connection, type WorkflowNode } from '../../export/workflow.ts';
import { knownType } from '../../nodes/catalog/catalog.ts';
import { parameter } from '../../nodes/catalog/parameters.ts';
import { liveOutputs } from '../../nodes/catalog/ports.ts';
import { isExpression } from '../../script/segments.ts';
import { isBatchLoop } from '../loops.ts';

/** The option that lets one item leave a branching node by several outputs. */
const SEVERAL_OUTPUTS = new Map([
  [`${BASE}switch`, 'allMatchingOutputs'],
  [`${LANGCHAIN}textClassifier`, 'multiClass'],
]);

/** These fill every output at once, or may. */
const EVERY_OUTPUT = new Set([`${BASE}respondToWebhook`, `${LANGCHAIN}code`]);

/** Whether an item leaves the node by one of its outputs only, as it leaves an If. */
export function choosesOutput(node: WorkflowNode): boolean {
  if (!knownType(node)) return onError(node) === 'continueErrorOutput';
  if (isBatchLoop(node) || EVERY_OUTPUT.has(node.type)) return false;
  const option = SEVERAL_OUTPUTS.get(node.type);
  return !option || !valueAt(node.parameters, ['options', option]) || hasDisjointRules(node);
}

/** Whether every rule of a Switch compares the same value with another fixed text, so that only one can match. */
function hasDisjointRules({ parameters }: WorkflowNode): boolean {
  const tests = objectsIn(valueAt(parameters, ['rules', 'values'])).map(([{ conditions }]) => {
    const [test, ...others] = objectsIn(valueAt(conditions, ['conditions'])).map(([condition]) => condition);
    const isFixed = valueAt(test, ['operator', 'operation']) === 'equals' && !isExpression(test?.rightValue);
    return isFixed && others.length === 0 ? test : undefined;
  });
  const texts = new Set(tests.map((test) => JSON.stringify(test?.rightValue)?.toLowerCase()));
  return (
    tests.length > 0 &&
    texts.size === tests.length &&
    tests.every((test) => test && test.leftValue === tests[0]?.leftValue)
  );
}

/** The node's other connections that an item also takes when it takes one of `taken`. */
export function alongside(node: WorkflowNode, taken: readonly Connection[]): Connection[] {
  const outputs = new Set(taken.map(({ output }) => output));
  const own = new Set(taken);
  const takesEvery = !choosesOutput(node);
  return liveOutputs(node).filter((link) => !own.has(link) && (takesEvery || outputs.has(link.output)));
}

const APPENDING_MODES = new Set<unknown>(['append', 'combineBySql']);
const APPENDING_JOINS = new Set<unknown>(['keepEverything', 'keepNonMatches']);

/**
 * Whether the connection brings a Merge only the partner of an item that it counts on its first input.
 * A Merge that keeps what has no partner passes items on from every input.
 */
export function isJoined({ to, input }: Connection): boolean {
  if (input === 0 || to.type !== `${BASE}merge` || to.disabled) return false;
  const keepsUnpaired =
    APPENDING_MODES.has(parameter(to, 'mode')) ||
    APPENDING_JOINS.has(parameter(to, 'joinMode')) ||
    valueAt(to.parameters, ['options', 'includeUnpaired']);
  return !keepsUnpaired && to.incoming.some((other) => other.input === 0);
}
