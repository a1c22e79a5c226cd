import { isNeverForStrangers, readForCaller, unguardedFrom } from '../../analysis/callers.ts';
import { isDestructive, readsOwnData, searches, toolsOf, usesOwnData } from '../../analysis/exposure.ts';
import { visitOf } from '../../analysis/flow/flow.ts';
import { settingsInUse } from '../../analysis/taint.ts';
import { triggersOf } from '../../analysis/upstream.ts';
import { shortestRoute } from '../../export/graph.ts';
import { parameterPath, type WorkflowNode } from '../../export/workflow.ts';
import { authenticates, credentialsOf } from '../../nodes/credentials.ts';
import { behaviourOf, describe } from '../../nodes/describe.ts';
import type { Trigger } from '../../nodes/description.ts';
import { effectOf } from '../../nodes/effect.ts';
import { callsModel } from '../../nodes/models.ts';
import { isTrigger } from '../../nodes/triggers.ts';
import { hasUntrusted } from '../../script/values/value.ts';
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

| The caller gets | Severity |
| --- | --- |
| A tool that reads the owner's mail, files or records, or that deletes, pays or executes | error |
| An MCP server's tool that has a login or runs another workflow | error |
| A model, one document that you picked for an agent to read, any other tool, a step that deletes, pays or executes, or rows of the owner's data in the response | warning |

A public chat or a phone number is meant for strangers, so it is an error only if a tool reads a mailbox, or runs SQL or
a command that the model writes. A workflow that looks the caller up in its own data gets at most a warning, and a public form
a note.

A trigger is closed by its own authentication, by a list of addresses or chats, or by a branch or code that tests a
header, a token or the sender before anything else is reached. What follows the way that a stranger takes is still open.`,
  severity: { strict: 'error', team: 'error' },
  examples: { bad: serving('none'), good: serving('bearerAuth') },
  *check(workflow) {
    for (const node of triggersOf(workflow)) {
      const { trigger } = behaviourOf(node);
      if (!trigger?.openUnless) continue;
      const { reached, looksUpCaller } = unguardedFrom(node);
      const worst = worstExposure(reached, node);
      if (!worst) continue;
      const { keys, remedy } = trigger.openUnless;
      const { step, does } = worst;
      yield {
        node,
        path: parameterPath(node, ...keys),
        severity: severityOf(worst, trigger, looksUpCaller),
        route: step === node ? undefined : shortestRoute(node, (one) => one === step),
        message: `anyone can set off "${node.name}"${looksUpCaller ? ', unless the look-up of the sender keeps them out,' : ''} and so ${does}`,
        fix: `${remedy}; or, if it is meant for everyone, ignore the finding in the config`,
      };
    }
  },
} satisfies Rule;

/** Something that a caller can do. */
interface Exposure {
  readonly step: WorkflowNode;
  /** Completes "anyone can". */
  readonly does: string;
  readonly severity: Severity;
  /** It keeps its severity even behind a trigger that is meant for the public. */
  readonly isNeverMeant?: boolean;
}

function severityOf(exposure: Exposure, { kind, openUnless }: Trigger, looksUpCaller: boolean): Severity {
  if (kind === 'form') return 'info';
  const mayBeMeant = openUnless?.isForStrangers && !exposure.isNeverMeant;
  return mayBeMeant || looksUpCaller ? 'warning' : exposure.severity;
}

function worstExposure(reached: readonly WorkflowNode[], trigger: WorkflowNode): Exposure | undefined {
  const offers = reached.flatMap((step) => toolsOf(step).map((tool) => ({ step, tool })));
  return toolOnOwnData(offers) ?? harmfulStep(reached, trigger) ?? anyTool(offers);
}

/** A tool, with the agent or MCP server that offers it. */
interface Offer {
  readonly step: WorkflowNode;
  readonly tool: WorkflowNode;
}

function toolOnOwnData(offers: readonly Offer[]): Exposure | undefined {
  // An agent that only adds to your records, as one that takes bookings does, hands nothing out.
  const isHarmful = ({ step, tool }: Offer): boolean =>
    isDestructive(tool) || (isTrigger(step) ? usesOwnData(tool) : readsOwnData(tool));
  const neverMeant = offers.find(({ tool }) => isNeverForStrangers(tool));
  const harmful = offers.filter(isHarmful);
  const offer = neverMeant ?? harmful.find((one) => !isBackground(one));
  if (!offer) {
    const [one] = harmful;
    return (
      one && {
        step: one.step,
        does: `ask what is in the document or record that "${one.tool.name}" reads`,
        severity: 'warning',
      }
    );
  }
  return {
    step: offer.step,
    does: `use "${offer.tool.name}", which works on your own data`,
    severity: 'error',
    isNeverMeant: !!neverMeant,
  };
}

/** One document that the owner picked for an agent to answer from is no more private than its prompt. */
function isBackground({ step, tool }: Offer): boolean {
  if (isTrigger(step) || effectOf(tool).kind !== 'read' || searches(tool)) return false;
  return settingsInUse(visitOf(tool)).every(({ value }) => !hasUntrusted(value));
}

function harmfulStep(reached: readonly WorkflowNode[], trigger: WorkflowNode): Exposure | undefined {
  const warning = (step: WorkflowNode, does: string): Exposure => ({ step, does, severity: 'warning' });
  const destructive = reached.find(isDestructive);
  if (destructive)
    return warning(destructive, `reach "${destructive.name}", which ${effectOf(destructive).does}`);
  const read = readForCaller(reached, trigger);
  if (read) return warning(read, `get what "${read.name}" reads from your own data`);
  const model = reached.find(callsModel);
  return model && warning(model, `have "${model.name}" call a model at your cost`);
}

function anyTool(offers: readonly Offer[]): Exposure | undefined {
  const asOwner = offers.find(({ tool }) => mayActAsOwner(tool));
  if (!asOwner) {
    const [offer] = offers;
    return offer && { step: offer.step, does: `use "${offer.tool.name}"`, severity: 'warning' };
  }
  const { step, tool } = asOwner;
  const how = describe(tool).subWorkflow ? 'runs another of your workflows' : 'acts with your login';
  return { step, does: `use "${tool.name}", which ${how}`, severity: 'error' };
}

function mayActAsOwner(tool: WorkflowNode): boolean {
  return credentialsOf(tool).length > 0 || authenticates(tool) || !!describe(tool).subWorkflow;
}
