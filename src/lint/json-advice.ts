// Advice is written for n8n's editor. This rewords its buttons and labels for a reader who edits the JSON.

type Rewording = readonly [editor: string | RegExp, json: string];

/** They apply in order. A test checks that each string is still some rule's or decoder's. */
export const REWORDINGS: readonly Rewording[] = [
  [/(?:point at the field and )?switch (?:it|the field) from Fixed to Expression/, 'start the value with ='],
  ['with the prompt set to Expression', 'with = at the start of the prompt'],
  ['drag in the fields that the model needs', 'put in the fields that the model needs, as {{ $json.field }}'],
  ['set Source for Prompt to Define below', 'set "promptType": "define", write the prompt in "text"'],
  ['click Add Condition', 'add a condition'],
  ['choose from the list', 'write one of its choices'],
  ['choose a credential, or write', 'set "credentials" to'],
  ['choose to map each column manually', 'set "mappingMode": "defineBelow"'],
  [/click the \+ at (.*?) under the node, and add one/, 'add a sub-node for $1, and connect it to this node'],
  [/open the (?:node|field)(?:,| and) /, ''],
  [/,? and export (?:it )?again/, ''],
  ['select them and press D to deactivate them', 'set "disabled": true on them'],
  [/\bactivate "/, 'remove "disabled" from "'],
  ['unpublish it, or switch Active off', 'set "active": false in the file'],
  [/set On Error to Stop Workflow(?: in its settings)?/, 'remove its setting "onError"'],
  [
    /set On Error of (".*?") to Continue \(using error output\)/,
    'give $1 the setting "onError": "continueErrorOutput"',
  ],
  ["turn on Retry On Fail in the node's Settings", 'give it the setting "retryOnFail": true'],
  ["turn off Retry On Fail in the node's Settings", 'remove its setting "retryOnFail"'],
  [
    "set Error Workflow to No Workflow in the workflow's Settings",
    'remove "settings.errorWorkflow" from the file',
  ],
  ['turn off Reset in the options of', 'remove "options.reset" from'],
  ['turn on Require Specific Output Format', 'set "hasOutputParser": true'],
  ['turn off Enable Fallback Model', 'set "needsFallback": false'],
  ['turn off Auto-Fix Format', 'set "autoFix": false'],
  ['lower the limit on iterations in Options', 'lower "options.maxIterations"'],
  ['choose Python as its language again', 'set "language": "pythonNative"'],
  ['set its Mode to Append', 'set "mode": "append"'],
  ['set HTTP Method to POST', 'set "httpMethod": "POST"'],
  ['set Session ID to Define below', 'set "sessionIdType": "customKey"'],
  ['set Key to', 'set "sessionKey" to'],
  ['a Batch Size of 1', '"batchSize": 1'],
  ['set Mode to Run Once for All Items', 'set "mode": "runOnceForAllItems"'],
  ['set Mode to Manual Mapping', 'set "mode": "manual"'],
  ['turn on Keep Only Set', 'set "keepOnlySet": true'],
  ['set Include in Output to No Input Fields', 'set "include": "none"'],
  ['turn off Include Other Input Fields', 'set "includeOtherFields": false'],
  ['under Options, Query Parameters', 'in "options.queryReplacement"'],
  [/set Authentication to [^;]*/, 'set "authentication" to a choice other than "none"'],
  [/set Respond(?: When)? to Using 'Respond to Webhook' Node/, 'set "responseMode": "responseNode"'],
  [/choose another option under (?:Respond When|Respond|Response Mode)/, 'choose another "responseMode"'],
  [
    'set Mode to Hosted Chat, and Response Mode under Options to Using Response Nodes',
    'set "mode": "hostedChat" and "options.responseMode": "responseNodes"',
  ],
  [
    'add Response Mode under Options, set it to Using Response Nodes',
    'set "options.responseMode": "responseNodes"',
  ],
  ['whose Page Type is Form Ending', 'with "operation": "completion"'],
  ['set its Page Type to Next Form Page', 'set "operation": "page"'],
  ['Restrict to Chat IDs under Additional Fields', '"additionalFields.chatIds"'],
  ["Usernames or IDs to Ignore, under the trigger's Options", '"options.userIds"'],
  [
    "add Receive Message Status Updates under the trigger's Options, and take every entry out of it",
    'set "options.messageStatusUpdates": []',
  ],
  ["Columns to Watch under the trigger's Options", '"options.columnsToWatch"'],
  ['a Formula under Additional Fields', 'an "additionalFields.formula"'],
  [
    /a human review step between the agent and (this|that) tool/,
    'an approval tool (a type that ends in HitlTool) between $1 tool and the agent',
  ],
];

export function adviceForJson(fix: string): string {
  return REWORDINGS.reduce((text, [editor, json]) => text.replace(editor, json), fix);
}
