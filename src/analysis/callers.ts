// How far the caller of an open trigger gets, and what comes back to them.
import type { Json } from '../common/json.ts';
import { words } from '../common/words.ts';
import { reach } from '../export/graph.ts';
import type { WorkflowNode } from '../export/workflow.ts';
import { describe } from '../nodes/describe.ts';
import type { Condition } from '../nodes/description.ts';
import { isSubNode, liveOutputs } from '../nodes/ports.ts';
import { useOf } from '../nodes/uses.ts';
import { isText, type Taint, type Taints } from '../script/values/taint.ts';
import { bringsStrangersText, readsOwnData, searches } from './exposure.ts';
import { visitOf } from './flow/flow.ts';
import { taintsInSettings, type Setting } from './flow/settings.ts';
import type { Visit } from './flow/visit.ts';
import { kindOfName } from './secrets/names.ts';
import { intakesOf, isToolTaint, settingsInUse, taintFlows } from './taint.ts';

export interface Unguarded {
  /** The enabled nodes that a caller reaches before any test of who they are. */
  readonly reached: readonly WorkflowNode[];
  /** One of them looks the caller up in the owner's data, which may keep strangers out. */
  readonly looksUpCaller: boolean;
}

export function unguardedFrom(trigger: WorkflowNode): Unguarded {
  const guards = identityFlows(trigger, testedAt);
  const lookUps = identityFlows(trigger, lookedUpAt);
  const reached = [
    ...reach([trigger], (node) => (guards.has(node) ? pastGuard(node, trigger) : nextOf(node))),
  ];
  return {
    reached: reached.filter(({ disabled }) => !disabled),
    looksUpCaller: reached.some((node) => lookUps.has(node)),
  };
}

function nextOf(node: WorkflowNode, outputs?: readonly number[]): WorkflowNode[] {
  return liveOutputs(node).flatMap(({ output, to }) => (!outputs || outputs.includes(output) ? to : []));
}

/** Where a stranger goes on from a node that tests who the caller is. Code is taken to stop them. */
function pastGuard(guard: WorkflowNode, trigger: WorkflowNode): WorkflowNode[] {
  const { branches } = describe(guard);
  if (!branches) return [];
  const { settings } = visitOf(guard);
  const isIdentity = (operand: Json | undefined): boolean =>
    settings.some(
      (setting) =>
        setting.braced.value === operand && readBy(setting).some((taint) => identifies(taint, trigger)),
    );
  // That an id is there says nothing about whose it is.
  const testsIdentity = ({ left, right, test }: Condition): boolean =>
    test !== 'exists' && test !== 'filled' && (isIdentity(left) || isIdentity(right));

  const outputs = [...branches.rules.map(({ output }) => output), branches.otherwise];
  const tests = branches.rules.flatMap(({ conditions }) => conditions.filter(testsIdentity));
  if (tests.some(({ test }) => !COMPARISONS.has(test))) {
    // We cannot tell which way a stranger goes, so only what every way reaches is open.
    const [first, ...others] = outputs.map((output) => reach(nextOf(guard, [output]), nextOf));
    return [...first!].filter((node) => others.every((reached) => reached.has(node)));
  }
  const open: number[] = [];
  for (const { output, conditions, needsAll } of branches.rules) {
    const fails = (condition: Condition): boolean => testsIdentity(condition) && !condition.isNegated;
    const holds = (condition: Condition): boolean => testsIdentity(condition) && condition.isNegated;
    if (!(needsAll ? conditions.some(fails) : conditions.every(fails))) open.push(output);
    if (needsAll ? conditions.every(holds) : conditions.some(holds)) return nextOf(guard, open);
  }
  return nextOf(guard, [...open, branches.otherwise]);
}

/** The tests that a stranger's identity does not pass. */
const COMPARISONS = words('equals contains regex');

/** The headers that describe a request, and that any caller can match. */
const PLAIN_HEADER = /^(?:accept|content-|host$|user-agent$|x-[\w-]*event)/;

function identifies({ source }: Taint, trigger: WorkflowNode): boolean {
  if (source.node !== trigger) return false;
  const [part, name = ''] = source.path;
  return (
    source.origin === 'sender' ||
    (part === 'headers' && !PLAIN_HEADER.test(name)) ||
    isSecret(source.path.at(-1))
  );
}

/** The nodes in which the caller's identity (the sender, a header or a token) reaches a sink. */
function identityFlows(
  trigger: WorkflowNode,
  sinkOf: (visit: Visit) => Taints,
): ReadonlyMap<WorkflowNode, unknown> {
  return taintFlows(trigger.workflow, {
    sources: ['sender', 'outsider'],
    sinks: (visit) => [{ path: visit.node.path, taints: sinkOf(visit) }],
    sanitisers: [(taint) => !identifies(taint, trigger)],
  });
}

function isSecret(field = ''): boolean {
  const kind = kindOfName(field);
  return kind !== null && kind !== 'identifier';
}

/** The values that a branch or code tests. */
function testedAt({ branching, settings, code }: Visit): Taints {
  return branching ? settings.flatMap(readBy) : code.flatMap(({ trace }) => trace.tested);
}

function readBy({ value, parts }: Setting): Taints {
  return [...value.allTaints, ...parts.flatMap(({ trace }) => trace.tested)];
}

/** The values that a node searches the owner's data for. */
function lookedUpAt({ node, settings }: Visit): Taints {
  return readsOwnData(node) && !isSubNode(node) ? taintsInSettings(settings) : [];
}

/** Whether a tool reads a mailbox, or runs a query or command that the model writes. */
export function isNeverForStrangers(tool: WorkflowNode): boolean {
  if (readsOwnData(tool) && bringsStrangersText(tool)) return true;
  return settingsInUse(visitOf(tool)).some(
    ({ braced, value }) =>
      ['sql', 'shell'].includes(useOf(tool, braced.keys)!) &&
      value.allTaints.some((taint) => isText(taint) && isToolTaint(tool, taint)),
  );
}

/** The read of the owner's data whose result goes back to a webhook's caller. */
export function readForCaller(
  reached: readonly WorkflowNode[],
  trigger: WorkflowNode,
): WorkflowNode | undefined {
  const { kind, returnsLastItem } = describe(trigger).trigger!;
  if (kind !== 'webhook') return undefined;
  const reads = reached.filter((node) => readsOwnData(node) && searches(node));
  if (reads.length === 0) return undefined;
  const returned = reached.flatMap((node) => {
    const visit = visitOf(node);
    if (describe(node).responds) return intakesOf(visit).flatMap(({ taints }) => taints);
    return returnsLastItem && liveOutputs(node).length === 0 ? (visit.state?.item.allTaints ?? []) : [];
  });
  return reads.find((read) => returned.some((taint) => taint.source.node === read && isText(taint)));
}
