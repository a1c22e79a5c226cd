import { mainInputs, nodesBefore, shortestRoute, type Follow } from '../../export/graph.ts';
import type { WorkflowNode } from '../../export/workflow.ts';
import { readsOf, type Read } from '../../script/reads.ts';
import { constantOf, type Tree } from '../../script/tree.ts';
import { repeatableOutputs } from '../loops.ts';
import { onlyValueOf, originOf, type Term } from './terms.ts';

/** A number that is at least `start` on a loop's first turn, and grows by `step` or more on each. */
export interface Counter {
  readonly start: number;
  /** Zero for a constant, whose `start` is the most that it can be. */
  readonly step: number;
  /** It has just these values, by every route. */
  readonly isExact: boolean;
}

/** A search back from one term to everything that its value can come from. */
interface Trace {
  readonly loop: ReadonlySet<WorkflowNode>;
  /** The node outputs that the search is inside, with how much the term adds to each. */
  readonly open: Map<string, number>;
  readonly starts: number[];
  readonly steps: number[];
  /** A constant that is set inside the loop resets a counter on each turn. */
  isReset: boolean;
  /** The workflow's input can set the value. That may start a counter, but is no fixed limit. */
  isGiven: boolean;
  /** Routes multiply at each diamond, so the search gives up after this many nodes. */
  budget: number;
}

/** Undefined unless the term provably is a constant, or grows on every turn of the loop. */
export function counterOf(term: Term, loop: ReadonlySet<WorkflowNode>): Counter | undefined {
  const trace: Trace = {
    loop,
    open: new Map(),
    starts: [],
    steps: [],
    isReset: false,
    isGiven: false,
    budget: 300,
  };
  if (!followTerm(trace, term, 0) || trace.starts.length === 0) return undefined;

  const step = trace.steps.length > 0 ? Math.min(...trace.steps) : 0;
  const isExact = new Set(trace.starts).size === 1 && new Set(trace.steps).size <= 1;
  if (step > 0) return trace.isReset ? undefined : { start: Math.min(...trace.starts), step, isExact };
  const isFixed = !trace.isGiven && trace.steps.every((other) => other === 0);
  return isFixed ? { start: Math.max(...trace.starts), step, isExact } : undefined;
}

const SIGNS: Record<string, number> = { '+': 1, '-': -1 };
const CASTS = new Set(['Number', 'parseInt', 'parseFloat']);

/** `hasDefault` says that the value may be missing on the first turn. False where the proof fails. */
function followTerm(trace: Trace, term: Term, added: number, hasDefault = false): boolean {
  const { node, script, tree } = term;
  const follow = (inner: Tree, more = 0): boolean =>
    followTerm(trace, { ...term, tree: inner }, added + more, hasDefault);
  const withDefault = (inner: Tree, fallback: Tree): boolean =>
    noteStart(trace, added + numberOf(fallback)) && followTerm(trace, { ...term, tree: inner }, added, true);

  if (trace.budget-- < 0) return false;
  if (!Number.isNaN(numberOf(tree))) {
    trace.isReset ||= trace.loop.has(node);
    return noteStart(trace, added + numberOf(tree));
  }
  switch (tree.type) {
    case 'ChainExpression':
      return follow(tree.expression);
    case 'LogicalExpression':
      return tree.operator !== '&&' && withDefault(tree.left, tree.right);
    case 'ConditionalExpression':
      return isPresenceTest(term, tree.test) && withDefault(tree.consequent, tree.alternate);
    case 'CallExpression':
      return (
        tree.callee.type === 'Identifier' &&
        CASTS.has(tree.callee.name) &&
        !!tree.arguments[0] &&
        follow(tree.arguments[0])
      );
    case 'BinaryExpression': {
      const [left, right] = [numberOf(tree.left), numberOf(tree.right)];
      if (tree.operator === '+' && !Number.isNaN(left)) return follow(tree.right, left);
      const more = (SIGNS[tree.operator] ?? NaN) * right;
      return !Number.isNaN(more) && follow(tree.left, more);
    }
    case 'Identifier': {
      if (tree.name === '$runIndex') return followRuns(trace, node, added);
      const value = onlyValueOf(script, tree.name);
      return !!value && follow(value);
    }
    default: {
      const read = readsOf(script).find(({ place, rest }) => (rest.at(-1)?.place ?? place).tree === tree);
      return !!read && followRead(trace, node, read, added, hasDefault);
    }
  }
}

function noteStart(trace: Trace, start: number): boolean {
  trace.starts.push(start);
  return !Number.isNaN(start);
}

function numberOf(tree: Tree): number {
  if (tree.type === 'UnaryExpression' && tree.operator === '-') return -numberOf(tree.argument);
  const constant = constantOf(tree);
  return typeof constant === 'number' ? constant : NaN;
}

/** `$('Count').isExecuted ? ... : 0` and `$json.count ? ... : 1` take their second branch on the first turn only. */
function isPresenceTest({ script }: Term, test: Tree): boolean {
  const reads = readsOf(script);
  const readsAgain = (fields: Read['fields']): boolean =>
    reads.every((other) => String(other.fields) === String(fields));
  return reads.some(({ place, rest, fields }) =>
    fields
      ? place.tree === test && readsAgain(fields)
      : rest[0]?.key === 'isExecuted' && rest[0].place.tree === test,
  );
}

function followRuns(trace: Trace, node: WorkflowNode, added: number): boolean {
  trace.starts.push(added);
  trace.steps.push(1);
  return trace.loop.has(node);
}

function followRead(
  trace: Trace,
  node: WorkflowNode,
  read: Read,
  added: number,
  hasDefault: boolean,
): boolean {
  const { reference, fields, rest } = read;
  const source = reference && node.workflow.byName.get(reference.name ?? '');
  if (reference && (!source || (trace.loop.has(source) && canTurnWithout(node, source)))) return false;
  if (!fields)
    return !!source && rest.length === 1 && rest[0]!.key === 'runIndex' && followRuns(trace, source, added);
  if (fields.length !== 1 || rest.length > 0) return false;
  const sources = source ? [source] : nodesBefore(node);
  return sources.every((from) => followField(trace, from, String(fields[0]), added, hasDefault));
}

function canTurnWithout(node: WorkflowNode, skipped: WorkflowNode): boolean {
  const follow: Follow = (from) => (from === skipped ? [] : repeatableOutputs(from));
  return !!shortestRoute(node, (reached) => reached === node, follow);
}

/** Follows a field of the items that leave a node. */
function followField(
  trace: Trace,
  node: WorkflowNode,
  field: string,
  added: number,
  hasDefault: boolean,
): boolean {
  const key = `${node.path[1]} ${field}`;
  const before = trace.open.get(key);
  if (before !== undefined) {
    trace.steps.push(added - before);
    return true;
  }
  if (trace.budget-- < 0) return false;

  const origin = originOf(node, field);
  trace.open.set(key, added);
  const isProven =
    origin === 'input'
      ? mainInputs(node).length > 0 &&
        mainInputs(node).every(({ from }) => followField(trace, from, field, added, hasDefault))
      : !!origin && followTerm(trace, origin, added, hasDefault);
  trace.open.delete(key);
  trace.isGiven ||= !isProven;
  return isProven || (hasDefault && !trace.loop.has(node));
}
