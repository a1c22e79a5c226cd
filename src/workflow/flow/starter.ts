import { baseType } from '../catalog/catalog.ts';
import { fact } from '../fact.ts';
import { isTrigger } from '../triggers.ts';
import { isStarted, isUpstream, runnersOf } from '../upstream.ts';
import { BASE, type Workflow, type WorkflowNode } from '../workflow.ts';

const CALLERS =
  /webhook|form|chat|mail|outlook|telegram|whatsApp|slack|discord|teams|twilio|executeWorkflow/i;
const CHAT_CALLERS = /chat|telegram|whatsApp|slack|discord|teams/i;
const CHATS = /\.(?:telegram|whatsApp|slack|discord|microsoftTeams|twilio|mattermost)$/;
const REPLY_URL = /reply|respon|call_?back|send_?(?:text|message|voice)|\/messages\b/i;
const RECIPIENTS = [
  'sendTo',
  'toEmail',
  'toRecipients',
  'to',
  'chatId',
  'recipientPhoneNumber',
  'channelId',
  'user',
];
const FROM_DATA = /\$(?:json|input|\(|node)/;
/** The cap keeps the work per action constant. */
const MOST_CALLERS = 50;

/** The triggers that someone sets off who may wait for an answer. */
const callersOf = fact(({ nodes }: Workflow) =>
  nodes.filter((node) => CALLERS.test(node.type) && isTrigger(node)).slice(0, MOST_CALLERS),
);

/** Whether the node answers whoever started the run, or addresses someone who may be them. */
export function answersStarter(node: WorkflowNode): boolean {
  const type = baseType(node);
  if (type === `${BASE}respondToWebhook`) return true;
  const callers = callersOf(node.workflow).filter((caller) => mayStart(caller, node));
  if (callers.length === 0) return false;
  // A private bot is often given its one chat by hand.
  if (CHATS.test(type) && callers.some((caller) => caller.type === `${type}Trigger`)) return true;
  const { operation, url } = node.parameters;
  if (operation === 'reply') return true;
  if (typeof url === 'string') return REPLY_URL.test(url) || /reply|respon/i.test(node.name);
  const recipients = JSON.stringify(RECIPIENTS.map((name) => node.parameters[name]));
  if (FROM_DATA.test(recipients)) return true;
  // In a chat the answer is the agent's own, so an address that it picks is someone else's.
  return recipients.includes('$fromAI') && callers.some((caller) => !CHAT_CALLERS.test(caller.type));
}

/** A node that no trigger leads to yet may be meant for any of them. */
function mayStart(trigger: WorkflowNode, node: WorkflowNode): boolean {
  return runnersOf(node).some((runner) => isUpstream(trigger, runner) || !isStarted(runner));
}
