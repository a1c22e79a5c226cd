import { fact } from '../../common/fact.ts';
import { BASE, type Workflow, type WorkflowNode } from '../../export/workflow.ts';
import { baseType } from '../../nodes/catalog/catalog.ts';
import { expressionsOf } from '../../nodes/sites.ts';
import { isTrigger } from '../../nodes/triggers.ts';
import { assignmentsOf } from '../shape/assignments.ts';
import { glanceAt, type Glimpse } from '../shape/glance.ts';
import { isStarted, isUpstream, runnersOf } from '../upstream.ts';

const CALLERS =
  /webhook|form|chat|mail|outlook|telegram|whatsApp|slack|discord|teams|twilio|executeWorkflow/i;
const CHAT_CALLERS = /chat|telegram|whatsApp|slack|discord|teams/i;
const CHATS = /\.(?:telegram|whatsApp|slack|discord|microsoftTeams|twilio|mattermost)$/;
const REPLY_URL = /reply|respon|call_?back|send_?(?:text|message|voice)|\/messages\b/i;
const RECIPIENTS = new Set<unknown>([
  'sendTo',
  'toEmail',
  'toRecipients',
  'to',
  'chatId',
  'recipientPhoneNumber',
  'channelId',
  'channel',
  'user',
]);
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
  if (typeof url === 'string') return REPLY_URL.test(url);
  const recipients = expressionsOf(node)
    .filter(({ keys }) => RECIPIENTS.has(keys[0]))
    .map(({ script }) => script.text);
  if (recipients.some((source) => comesFromData(source, node.workflow))) return true;
  // In a chat the answer is the agent's own, so an address that it picks is someone else's.
  return (
    recipients.some((source) => source.includes('$fromAI')) &&
    callers.some((caller) => !CHAT_CALLERS.test(caller.type))
  );
}

function comesFromData(source: string, workflow: Workflow): boolean {
  return !glanceAt(source)?.every((read) => isTypedIn(read, workflow));
}

/** Templates keep their settings, such as the team's address, in an Edit Fields node. */
function isTypedIn({ nodeName = '', fields: [field] }: Glimpse, { byName }: Workflow): boolean {
  const source = byName.get(nodeName);
  const assignments = source?.type === `${BASE}set` ? assignmentsOf(source) : undefined;
  const assignment = assignments?.find(({ path }) => path?.[0] === field);
  return !!assignment && !JSON.stringify(assignment.value ?? '').includes('{{');
}

/** A node that no trigger leads to yet may be meant for any of them. */
function mayStart(trigger: WorkflowNode, node: WorkflowNode): boolean {
  return runnersOf(node).some((runner) => isUpstream(trigger, runner) || !isStarted(runner));
}
