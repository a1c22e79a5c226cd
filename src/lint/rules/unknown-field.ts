import { flowOf } from '../../analysis/flow/flow.ts';
import { evaluationsOf, type Visit } from '../../analysis/flow/visit.ts';
import { fieldsMissingOnRoute } from '../../analysis/joins.ts';
import { lacksSessionId } from '../../analysis/memories.ts';
import {
  bodyReaderOf,
  byCause,
  lastHolderOf,
  missingFieldsAt,
  objectInTextAt,
  type Missing,
} from '../../analysis/missing-fields.ts';
import { triggersOf } from '../../analysis/upstream.ts';
import { likelyMeant } from '../../common/likely.ts';
import { mainInputs } from '../../export/graph.ts';
import { parameterPath, type WorkflowNode } from '../../export/workflow.ts';
import { isInCatalog } from '../../nodes/catalog/catalog.ts';
import { topLevel } from '../../nodes/catalog/parameters.ts';
import { isSubNode } from '../../nodes/ports.ts';
import { isInUse, locationOf } from '../../nodes/sites.ts';
import { fileInputOf } from '../../nodes/uses.ts';
import { N8N_NAMES } from '../../script/provided-names.ts';
import { fieldNames } from '../../script/values/objects.ts';
import { canBe } from '../../script/values/value.ts';
import { asked, ASKING, save } from '../example-nodes.ts';
import type { Problem, Rule } from '../rule.ts';

const saving = (value: string) => ({
  nodes: { ...asked, Save: save(value) },
  routes: [...ASKING, 'Ask > Save'],
});

export default {
  id: 'unknown-field',
  summary: 'A read of a field that the item is known not to have.',
  reason: `n8n gives an empty value for a field that is not there, so a misspelt name fills a column with nothing.

The fields are known after Edit Fields, chains, agents, output parsers, forms, Send and Wait, a text response, Aggregate,
some triggers, nodes that send a message, and most JavaScript. They stay known through nodes that pass items on. A read
with a fallback, or one that a script tests for, is fine. A branch that asks whether such a field exists is reported,
since every item takes the same output.

The rule also finds:

- a node where routes meet, when the items of one route have none of the fields that it reads
- a read of the body of a webhook that takes only GET, unless the workflow reads the query too
- a memory that looks for a \`sessionId\` where there is none
- a read that skips \`.item\` or \`.json\`, or of a \`$parameter\` that names no setting
- a variable that nothing defines, and a file name that the input does not have
- an object that becomes \`[object Object]\` in a text or in a request's JSON

Under \`team\` a missing field is reported at one of the nodes that read it, a branch if there is one, together with the
other fields that this node misses.`,
  severity: { strict: 'warning', team: 'warning' },
  examples: { bad: saving('={{ $json.output }}'), good: saving('={{ $json.text }}') },
  check(workflow, { preset }) {
    const visits = workflow.steps
      .map((node) => flowOf(workflow).get(node)!)
      .filter(({ node }) => !node.disabled);
    const missing = visits.flatMap(missingFieldsAt);
    const fields = (preset === 'team' ? byCause(missing) : missing.map((one) => [one])).map(toProblem);
    return [
      ...fields,
      ...visits.flatMap(missingOnRoute),
      ...triggersOf(workflow).flatMap(missingBody),
      ...visits.flatMap(missingSessionId),
      ...visits.flatMap(missingFile),
      ...visits.flatMap(missingParameter),
      ...visits.flatMap(undeclaredNames),
      ...visits.flatMap(objectAsText),
    ];
  },
} satisfies Rule;

/** By the step that a read leaves out: what it then reads from, and the fix. */
const SKIPPED = {
  item: ['a node, and not from one of its items', 'write .item.json, or .first().json'],
  index: ['a list of items, and not from one of them', 'pick one, as in [0].json, or go through the list'],
  json: ['an item, whose fields are inside json', 'write .json before the field'],
} as const;

function toProblem(missing: readonly Missing[]): Problem {
  const { site, span, nodeName, skipped, field } = missing[0]!;
  if (skipped) {
    const [from, fix] = SKIPPED[skipped];
    return {
      node: site.node,
      ...locationOf(site, span),
      message: `"${site.node.name}" reads ${field} from ${from}`,
      fix,
    };
  }
  const holder = nodeName === undefined ? 'its input' : `the output of "${nodeName}"`;
  return {
    node: site.node,
    ...locationOf(site, span),
    message: `"${site.node.name}" reads ${listed(missing.map(({ field }) => field))}, which ${holder} does not have`,
    fix: fixFor(missing[0]!),
  };
}

const MOST_LISTED = 8;

function listed(names: readonly string[]): string {
  return [...names.slice(0, MOST_LISTED), ...(names.length > MOST_LISTED ? ['…'] : [])].join(', ');
}

function fixFor({ holder, path, nodeName, site }: Missing): string {
  if (!canBe(holder, 'object')) return 'that value is plain text, with no fields inside: parse it first';
  const key = path.at(-1)!;
  const known = fieldNames(holder);
  if (holder.isOpen)
    return known.length > 0
      ? `read it from ${known.join(' or ')}`
      : "in JSON mode the reply's own keys are the fields: read one of those";
  if (known.includes('body') && known.includes('webhookUrl'))
    return 'what a webhook is sent is inside body: write .body before the field';
  const inside = known.find((name) => holder.fields!.get(name)!.fields?.has(key));
  if (inside) return `it is inside ${inside}: write .${inside} before ${key}`;
  const earlier = nodeName === undefined ? lastHolderOf(path[0]!, site.node) : undefined;
  if (earlier && path.length === 1)
    return `"${earlier.name}" has it: write $('${earlier.name}').item.json in place of $json`;
  const meant = likelyMeant(key, known);
  if (meant) return `write ${meant}, if that is the field that is meant`;
  const elsewhere = "read it from the node that has it, with $('Name').item.json";
  if (known.length === 0) return `no fields arrive here: add it with Edit Fields, or ${elsewhere}`;
  return `use a field that is there (${listed(known)}), or ${elsewhere}`;
}

function missingOnRoute(visit: Visit): Problem[] {
  const found = fieldsMissingOnRoute(visit);
  if (!found) return [];
  const { route, missing } = found;
  const { site, span } = missing[0]!;
  const fields = listed([...new Set(missing.map(({ path }) => path.join('.')))]);
  return [
    {
      node: visit.node,
      ...locationOf(site, span),
      route: [route],
      message: `"${visit.node.name}" reads ${fields}, which the items that come from "${route.from.name}" do not have`,
      fix: `read it from a node that every route passes, with $('Name').item.json, or add it after "${route.from.name}" with Edit Fields`,
    },
  ];
}

function missingBody(webhook: WorkflowNode): Problem[] {
  const reader = bodyReaderOf(webhook);
  if (!reader) return [];
  return [
    {
      node: webhook,
      path: parameterPath(webhook, 'httpMethod'),
      message: `"${reader.name}" reads the body of a call to "${webhook.name}", which refuses a POST and takes a GET, where few callers can send one`,
      fix: 'set HTTP Method to POST, or read query in place of body',
    },
  ];
}

function missingSessionId(visit: Visit): Problem[] {
  if (!lacksSessionId(visit)) return [];
  const { node } = visit;
  return [
    {
      node,
      path: parameterPath(node, 'sessionIdType'),
      message: `"${node.name}" reads sessionId, which its input does not have, so it stops the run`,
      fix: "set Session ID to Define below, and set Key to what tells one conversation from another, such as the chat's id",
    },
  ];
}

function missingFile({ node, arrival: { files } }: Visit): Problem[] {
  if (!files?.length || mainInputs(node).length === 0) return [];
  const setting = fileInputOf(node);
  // A form numbers the files of a field that takes several.
  if (!setting || files.some((file) => setting.name === file || setting.name.startsWith(`${file}_`)))
    return [];
  return [
    {
      node,
      path: parameterPath(node, setting.key),
      message: `"${node.name}" looks for a file named ${setting.name}, which its input does not have`,
      fix: `open the node and type the name of a file that arrives as its input field: ${listed(files)}`,
    },
  ];
}

function objectAsText(visit: Visit): Problem[] {
  const site = objectInTextAt(visit);
  if (!site) return [];
  return [
    {
      node: visit.node,
      ...locationOf(site, { start: 0, end: site.script.text.length }),
      message: `"${visit.node.name}" puts an object into a text, where it reads [object Object]`,
      fix: 'name one of its fields, or wrap it in JSON.stringify()',
    },
  ];
}

function undeclaredNames(visit: Visit): Problem[] {
  const reads = evaluationsOf(visit).flatMap(({ site, trace }) =>
    trace.undeclared.flatMap((read) => (isInUse(site) ? { site, read } : [])),
  );
  if (reads.length === 0) return [];
  const { site, read } = reads[0]!;
  const names = [...new Set(reads.map(({ read }) => read.name))];
  const isCode = site.script.language !== 'expression';
  return [
    {
      node: site.node,
      ...locationOf(site, read),
      message: `"${site.node.name}" uses ${listed(names)}, which nothing defines, so ${isCode ? 'its code stops there' : 'that has no value'}`,
      fix: fixForName(read.name, isCode),
    },
  ];
}

function fixForName(name: string, isCode: boolean): string {
  const meant = likelyMeant(name.replace(/^\$?/, '$'), [...N8N_NAMES]);
  if (meant && (name.startsWith('$') || meant === `$${name}`))
    return `write ${meant}, if that is what is meant`;
  return isCode
    ? 'declare it, or mend its spelling'
    : `write $json.${name}, if it is a field, or type its value in place of the {{ }}`;
}

function missingParameter(visit: Visit): Problem[] {
  const { node } = visit;
  return evaluationsOf(visit).flatMap(({ site, trace }) => {
    const read = trace.parameters.find(({ name }) => isInCatalog(node) && !topLevel(node)!.named.has(name));
    if (!read || !isInUse(site)) return [];
    return {
      node,
      ...locationOf(site, read),
      message: `"${node.name}" reads $parameter.${read.name}, but it has no setting of that name`,
      fix: isSubNode(node)
        ? `write $fromAI('${read.name}'), if the model is to fill it in`
        : 'type the value in, or read it from an earlier node',
    };
  });
}
