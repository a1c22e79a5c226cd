import {
  bringsStrangersText,
  isDestructive,
  readsOwnData,
  toolsOf,
  usesOwnData,
} from '../../analysis/exposure.ts';
import { flowOf } from '../../analysis/flow/flow.ts';
import { taintsIn } from '../../analysis/flow/settings.ts';
import type { Visit } from '../../analysis/flow/visit.ts';
import { kindOfName } from '../../analysis/secrets/names.ts';
import { intakesOf, isToolTaint, settingsInUse, taintFlows } from '../../analysis/taint.ts';
import { triggersOf } from '../../analysis/upstream.ts';
import { reach, shortestRoute } from '../../export/graph.ts';
import { parameterPath, type WorkflowNode } from '../../export/workflow.ts';
import { credentialsOf } from '../../nodes/credentials.ts';
import { behaviourOf, describe } from '../../nodes/describe.ts';
import { effectOf } from '../../nodes/effect.ts';
import { callsModel } from '../../nodes/models.ts';
import { isSubNode, liveOutputs } from '../../nodes/ports.ts';
import { isTrigger } from '../../nodes/triggers.ts';
import { useOf } from '../../nodes/uses.ts';
import { isText, type Taint, type Taints } from '../../script/values/taint.ts';
import type { Rule, Severity } from '../rule.ts';

const serving = (authentication: string) => ({
  nodes: {
    Server: { type: 'mcpTrigger', parameters: { path: 'mail', authentication } },
    Inbox: { type: 'gmailTool', parameters: { operation: 'getAll' } },
  },
  routes: ['Inbox > Server'],
});

export default {
  id: 'open-trigger',
  summary:
    'A webhook, MCP server or bot that anyone can call, and that reaches a model, a tool or a destructive action.',
  reason: `An address ends up in logs, browsers and shared files, and a bot can be found by its name. Whoever has it can run up
the model's bill, and use whatever the workflow can.

It is an error where the caller gets tools that work on the owner's own mail, files or records, or that delete,
pay or execute. It is a warning where a model, a public tool or a fixed step is reached, or rows that may be public
are returned. A public chat or a phone number is there for strangers, so it is an error only with a mailbox, SQL or a
shell among its tools. A public form is a note.

A trigger is closed by its own authentication, by a list of addresses or chats, or by a branch or code that tests a
header, a token or the sender before anything else is reached.`,
  severity: { strict: 'error', team: 'error' },
  examples: { bad: serving('none'), good: serving('bearerAuth') },
  *check(workflow) {
    for (const node of triggersOf(workflow)) {
      const { trigger } = behaviourOf(node);
      if (!trigger?.openUnless) continue;
      const { reached, isLookedUp } = unguardedFrom(node);
      const worst = worstOf(reached, node);
      if (!worst) continue;
      const { keys, remedy, isForStrangers } = trigger.openUnless;
      const { step, does, severity, isNeverMeant } = worst;
      yield {
        node,
        path: parameterPath(node, ...keys),
        severity:
          trigger.kind === 'form'
            ? 'info'
            : (isForStrangers && !isNeverMeant) || isLookedUp
              ? 'warning'
              : severity,
        route: step === node ? undefined : shortestRoute(node, (one) => one === step),
        message: `anyone can set off "${node.name}"${isLookedUp ? ', unless the look-up of the sender keeps them out,' : ''} and so ${does}`,
        fix: `${remedy}; or, if it is meant for everyone, ignore the finding in the config`,
      };
    }
  },
} satisfies Rule;

/** The nodes that a caller reaches before any test of who they are. */
function unguardedFrom(trigger: WorkflowNode): { reached: WorkflowNode[]; isLookedUp: boolean } {
  const identifies = ({ source }: Taint): boolean =>
    source.node === trigger &&
    (source.origin === 'sender' || source.path[0] === 'headers' || isSecret(source.path.at(-1)));
  const rule = (sinks: (visit: Visit) => Taints): ReadonlyMap<WorkflowNode, unknown> =>
    taintFlows(trigger.workflow, {
      sources: ['sender', 'outsider'],
      sinks: (visit) => [{ path: visit.node.path, taints: sinks(visit) }],
      sanitisers: [(taint) => !identifies(taint)],
    });
  const guards = rule(testedAt);
  const lookUps = rule(({ node, settings }) =>
    readsOwnData(node) && !isSubNode(node) ? taintsIn(settings.map(({ value }) => value)) : [],
  );
  const reached = [
    ...reach([trigger], (node) => (guards.has(node) ? [] : liveOutputs(node).map(({ to }) => to))),
  ];
  return {
    reached: reached.filter(({ disabled }) => !disabled),
    isLookedUp: reached.some((node) => lookUps.has(node)),
  };
}

function isSecret(field = ''): boolean {
  return ![null, 'identifier'].includes(kindOfName(field));
}

/** What a node can turn an item away for. */
function testedAt({ branching, settings, code }: Visit): Taints {
  if (!branching) return code.flatMap(({ trace }) => trace.tested);
  return [
    ...taintsIn(settings.map(({ value }) => value)),
    ...settings.flatMap(({ parts }) => parts.flatMap(({ trace }) => trace.tested)),
  ];
}

interface Exposure {
  readonly step: WorkflowNode;
  readonly does: string;
  readonly severity: Severity;
  /** Not even a chat for the public is meant to offer it. */
  readonly isNeverMeant?: boolean;
}

/** A mailbox, and a query or command of the caller's choosing. */
function isNeverForStrangers(tool: WorkflowNode): boolean {
  if (readsOwnData(tool) && bringsStrangersText(tool)) return true;
  return settingsInUse(flowOf(tool.workflow).get(tool)!).some(
    ({ braced, value }) =>
      ['sql', 'shell'].includes(useOf(tool, braced.keys)!) &&
      value.allTaints.some((taint) => isText(taint) && isToolTaint(tool, taint)),
  );
}

/** The read of the owner's data whose result goes back to a webhook's caller. */
function readForCaller(reached: readonly WorkflowNode[], trigger: WorkflowNode): WorkflowNode | undefined {
  const { kind, returnsLastItem } = describe(trigger).trigger!;
  const reads =
    kind === 'webhook'
      ? reached.filter((node) => readsOwnData(node) && describe(node).count === 'several')
      : [];
  if (reads.length === 0) return undefined;
  const returned = reached.flatMap((node) => {
    const visit = flowOf(node.workflow).get(node)!;
    if (describe(node).responds) return intakesOf(visit).flatMap(({ taints }) => taints);
    return returnsLastItem && liveOutputs(node).length === 0 ? (visit.state?.item.allTaints ?? []) : [];
  });
  return reads.find((read) => returned.some((taint) => taint.source.node === read && isText(taint)));
}

function worstOf(reached: readonly WorkflowNode[], trigger: WorkflowNode): Exposure | undefined {
  const tools = reached.flatMap((step) => toolsOf(step).map((tool) => ({ step, tool })));
  // An agent that only adds to your records, as one that takes bookings does, hands nothing out.
  const neverMeant = tools.find(({ tool }) => isNeverForStrangers(tool));
  const handed =
    neverMeant ??
    tools.find(
      ({ step, tool }) => isDestructive(tool) || (isTrigger(step) ? usesOwnData(tool) : readsOwnData(tool)),
    );
  if (handed)
    return {
      step: handed.step,
      does: `use "${handed.tool.name}", which works on your own data`,
      severity: 'error',
      isNeverMeant: !!neverMeant,
    };
  const destructive = reached.find(isDestructive);
  if (destructive)
    return {
      step: destructive,
      does: `reach "${destructive.name}", which ${effectOf(destructive).does}`,
      severity: 'warning',
    };
  const read = readForCaller(reached, trigger);
  if (read)
    return { step: read, does: `get what "${read.name}" reads from your own data`, severity: 'warning' };
  const model = reached.find(callsModel);
  if (model)
    return { step: model, does: `have "${model.name}" call a model at your cost`, severity: 'warning' };
  const [served] = tools;
  const hasLogin = tools.some(
    ({ tool }) =>
      credentialsOf(tool).length > 0 || describe(tool).subWorkflow || tool.parameters.authentication,
  );
  return (
    served && {
      step: served.step,
      does: `use "${served.tool.name}"`,
      severity: hasLogin ? 'error' : 'warning',
    }
  );
}
