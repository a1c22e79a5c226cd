// The actions that set a trigger off again, by what each trigger watches.
import { isObject, valueAt, type Json } from '../common/json.ts';
import { BASE, type WorkflowNode } from '../export/workflow.ts';
import { isExpression } from '../script/segments.ts';
import { parameter } from './catalog/parameters.ts';

export interface Echo {
  /** Follows the action's name. */
  readonly does: string;
  /** What to change, other than putting a filter between the two. */
  readonly remedy: string;
  /** It fires the trigger, but the run that follows may well not fire it again. */
  readonly mayEnd?: boolean;
}

type Watch = (trigger: WorkflowNode, action: WorkflowNode) => Echo | false;

/** By trigger: the type of the actions that it can see, and whether it sees this one. */
const WATCHES = new Map(
  Object.entries<readonly [string, Watch]>({
    slackTrigger: ['slack', slack],
    whatsAppTrigger: ['whatsApp', whatsApp],
    googleSheetsTrigger: ['googleSheets', sheets],
    googleDriveTrigger: ['googleDrive', drive],
    googleCalendarTrigger: ['googleCalendar', calendar],
    notionTrigger: ['notion', notion],
    airtableTrigger: ['airtable', airtable],
    postgresTrigger: ['postgres', postgres],
    webhook: ['httpRequest', webhook],
  }).map(([trigger, [action, watch]]) => [BASE + trigger, { action: BASE + action, watch }]),
);

/** The nodes of a trigger's workflow that do what it watches for. */
export function echoesOf(trigger: WorkflowNode): Map<WorkflowNode, Echo> {
  const echoes = new Map<WorkflowNode, Echo>();
  const watched = WATCHES.get(trigger.type);
  for (const node of watched ? trigger.workflow.steps : []) {
    const echo = node.type === watched!.action && !node.disabled && watched!.watch(trigger, node);
    if (echo) echoes.set(node, echo);
  }
  return echoes;
}

/** The id or name in a setting, whether it is picked from a list or typed. */
function chosen(node: WorkflowNode, name: string): string {
  const setting = parameter(node, name);
  const value = isObject(setting) ? setting.value : setting;
  return typeof value === 'string' || typeof value === 'number'
    ? String(value).replace(/^=(?!.*\{\{)/s, '')
    : '';
}

function isSame(trigger: WorkflowNode, watched: string, action: WorkflowNode, used = watched): boolean {
  const place = chosen(trigger, watched);
  return place !== '' && place === chosen(action, used);
}

function does(action: WorkflowNode, ...operations: string[]): boolean {
  return operations.includes(chosen(action, 'operation'));
}

function listed(value: Json | undefined): Json[] {
  return Array.isArray(value) ? value : [];
}

function option(node: WorkflowNode, name: string): Json | undefined {
  return valueAt(node.parameters, ['options', name]);
}

function slack(trigger: WorkflowNode, action: WorkflowNode): Echo | false {
  const events = listed(parameter(trigger, 'trigger'));
  const ignored = option(trigger, 'userIds');
  if (!events.includes('message') && !events.includes('any_event')) return false;
  if (isExpression(ignored) || listed(ignored).length > 0) return false;
  if (chosen(action, 'resource') !== 'message' || !does(action, 'post')) return false;
  const channel = chosen(action, 'channelId');
  const answersInPlace = isExpression(channel) && /\.channel\s*\}\}\s*$/.test(channel);
  return (
    (answersInPlace ||
      isSame(trigger, 'channelId', action) ||
      (channel !== '' && parameter(trigger, 'watchWorkspace') === true)) && {
      does: 'posts in a channel that the trigger watches',
      remedy: "add the app's own user to Usernames or IDs to Ignore, under the trigger's Options",
    }
  );
}

/** WhatsApp reports each sent message as sent, delivered and read, through the same event as a new message. */
function whatsApp(trigger: WorkflowNode, action: WorkflowNode): Echo | false {
  const statuses = option(trigger, 'messageStatusUpdates');
  return (
    listed(parameter(trigger, 'updates')).includes('messages') &&
    (statuses === undefined ||
      listed(statuses).some((status) => status !== 'failed' && status !== 'deleted')) &&
    chosen(action, 'resource') === 'message' && {
      does: 'sends a message, whose delivery receipts come back to the trigger',
      remedy:
        "add Receive Message Status Updates under the trigger's Options, and take every entry out of it",
    }
  );
}

function sheets(trigger: WorkflowNode, action: WorkflowNode): Echo | false {
  if (!isSame(trigger, 'documentId', action) || !isSame(trigger, 'sheetName', action)) return false;
  const event = chosen(trigger, 'event');
  if (does(action, 'append'))
    return (
      event !== 'rowUpdate' && {
        does: 'adds a row to the sheet that the trigger watches',
        remedy: 'write to another sheet',
      }
    );
  if (event === 'rowAdded' || !does(action, 'update', 'appendOrUpdate')) return false;
  const watched = listed(option(trigger, 'columnsToWatch'));
  return (
    watched.length === 0 && {
      does: 'changes a row of the sheet that the trigger watches',
      remedy: "set Columns to Watch under the trigger's Options to columns that the workflow does not write",
      mayEnd: true,
    }
  );
}

function drive(trigger: WorkflowNode, action: WorkflowNode): Echo | false {
  return (
    chosen(trigger, 'event') === 'fileCreated' &&
    (option(trigger, 'fileType') ?? 'all') === 'all' &&
    does(action, 'upload', 'copy', 'createFromText') &&
    isSame(trigger, 'folderToWatch', action, 'folderId') && {
      does: 'puts a file in the folder that the trigger watches',
      remedy: 'save to another folder',
    }
  );
}

function calendar(trigger: WorkflowNode, action: WorkflowNode): Echo | false {
  const event = chosen(trigger, 'triggerOn');
  return (
    ((event === 'eventCreated' && does(action, 'create')) ||
      (event === 'eventUpdated' && does(action, 'update'))) &&
    !option(trigger, 'matchTerm') &&
    isSame(trigger, 'calendarId', action, 'calendar') && {
      does: 'writes to the calendar that the trigger watches',
      remedy: 'write to another calendar',
      mayEnd: event === 'eventUpdated',
    }
  );
}

function notion(trigger: WorkflowNode, action: WorkflowNode): Echo | false {
  return (
    does(action, 'create') &&
    (isSame(trigger, 'databaseId', action) || isSame(trigger, 'dataSourceId', action)) && {
      does: 'adds a page to the database that the trigger watches',
      remedy: 'write to another database',
    }
  );
}

function airtable(trigger: WorkflowNode, action: WorkflowNode): Echo | false {
  return (
    does(action, 'create', 'append') &&
    !['formula', 'viewId'].some((name) => valueAt(trigger.parameters, ['additionalFields', name])) &&
    isSame(trigger, 'tableId', action, 'table') && {
      does: 'adds a record to the table that the trigger watches',
      remedy: "give the trigger a Formula under Additional Fields that leaves out the workflow's own records",
      mayEnd: true,
    }
  );
}

function postgres(trigger: WorkflowNode, action: WorkflowNode): Echo | false {
  return (
    does(action, chosen(trigger, 'firesOn').toLowerCase()) &&
    !does(action, 'delete') &&
    isSame(trigger, 'schema', action) &&
    isSame(trigger, 'tableName', action, 'table') && {
      does: 'writes to the table that the trigger watches',
      remedy: 'write to another table',
    }
  );
}

/** The same path on another host is another workflow, and an export does not say which host is its own. */
function webhook(trigger: WorkflowNode, action: WorkflowNode): Echo | false {
  const path = chosen(trigger, 'path').replace(/^\//, '');
  return (
    path !== '' &&
    chosen(action, 'url').split('?')[0]!.endsWith(`/webhook/${path}`) &&
    [parameter(trigger, 'httpMethod')]
      .flat()
      .includes(chosen(action, 'method') || chosen(action, 'requestMethod')) && {
      does: "calls an address with the trigger's own path",
      remedy: 'call another address',
    }
  );
}
