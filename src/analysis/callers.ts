// How far the caller of an open trigger gets, and what comes back to them.
import { reach } from '../export/graph.ts';
import type { WorkflowNode } from '../export/workflow.ts';
import { describe } from '../nodes/describe.ts';
import { isSubNode, liveOutputs } from '../nodes/ports.ts';
import { useOf } from '../nodes/uses.ts';
import { isText, type Taint, type Taints } from '../script/values/taint.ts';
import { bringsStrangersText, readsOwnData } from './exposure.ts';
import { flowOf } from './flow/flow.ts';
import { taintsIn } from './flow/settings.ts';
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
    ...reach([trigger], (node) => (guards.has(node) ? [] : liveOutputs(node).map(({ to }) => to))),
  ];
  return {
    reached: reached.filter(({ disabled }) => !disabled),
    looksUpCaller: reached.some((node) => lookUps.has(node)),
  };
}

/** The nodes in which the caller's identity (the sender, a header or a token) reaches a sink. */
function identityFlows(
  trigger: WorkflowNode,
  sinkOf: (visit: Visit) => Taints,
): ReadonlyMap<WorkflowNode, unknown> {
  const identifies = ({ source }: Taint): boolean =>
    source.node === trigger &&
    (source.origin === 'sender' || source.path[0] === 'headers' || isSecret(source.path.at(-1)));
  return taintFlows(trigger.workflow, {
    sources: ['sender', 'outsider'],
    sinks: (visit) => [{ path: visit.node.path, taints: sinkOf(visit) }],
    sanitisers: [(taint) => !identifies(taint)],
  });
}

function isSecret(field = ''): boolean {
  const kind = kindOfName(field);
  return kind !== null && kind !== 'identifier';
}

/** The values that a branch or code tests. */
function testedAt({ branching, settings, code }: Visit): Taints {
  if (!branching) return code.flatMap(({ trace }) => trace.tested);
  return [
    ...taintsIn(settings.map(({ value }) => value)),
    ...settings.flatMap(({ parts }) => parts.flatMap(({ trace }) => trace.tested)),
  ];
}

/** The values that a node searches the owner's data for. */
function lookedUpAt({ node, settings }: Visit): Taints {
  return readsOwnData(node) && !isSubNode(node) ? taintsIn(settings.map(({ value }) => value)) : [];
}

/** Whether a tool reads a mailbox, or runs a query or command that the model writes. */
export function isNeverForStrangers(tool: WorkflowNode): boolean {
  if (readsOwnData(tool) && bringsStrangersText(tool)) return true;
  return settingsInUse(flowOf(tool.workflow).get(tool)!).some(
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
  const reads = reached.filter((node) => readsOwnData(node) && describe(node).count === 'several');
  if (reads.length === 0) return undefined;
  const returned = reached.flatMap((node) => {
    const visit = flowOf(node.workflow).get(node)!;
    if (describe(node).responds) return intakesOf(visit).flatMap(({ taints }) => taints);
    return returnsLastItem && liveOutputs(node).length === 0 ? (visit.state?.item.allTaints ?? []) : [];
  });
  return reads.find((read) => returned.some((taint) => taint.source.node === read && isText(taint)));
}
