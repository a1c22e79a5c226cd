import { flowOf } from '../../analysis/flow/flow.ts';
import { evaluationsOf, type Visit } from '../../analysis/flow/visit.ts';
import { groupBy } from '../../common/group-by.ts';
import { valueAt } from '../../common/json.ts';
import { likelyMeant } from '../../common/likely.ts';
import { mainInputs, nodesBefore } from '../../export/graph.ts';
import { parameterPath, type WorkflowNode } from '../../export/workflow.ts';
import { isInCatalog } from '../../nodes/catalog/catalog.ts';
import { topLevel } from '../../nodes/catalog/parameters.ts';
import { describe } from '../../nodes/describe.ts';
import { isSubNode } from '../../nodes/ports.ts';
import { isInUse, locationOf, type Site } from '../../nodes/sites.ts';
import { fileInputOf } from '../../nodes/uses.ts';
import type { MissingField } from '../../script/interpreter/trace.ts';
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
  summary: 'A read of a field that an input of fully known shape lacks.',
  reason: `n8n gives an empty value for a field that is not there, so a misspelt name fills a column with nothing.

The shape is known after Edit Fields, chains, agents, output parsers, forms, Send and Wait, a text response, Aggregate,
some triggers, the nodes that send a message and most JavaScript, and through the nodes that pass items on. A read with a fallback, or one that only
tests for presence, is fine. The rule also finds a read that skips \`.item\` or \`.json\`, a variable that nothing defines, a file that a form gives under another name, and a read of
\`$parameter\` that names no setting.

Under \`team\` a missing field is reported where it is first read, together with the others that the node misses there.`,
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
      ...visits.flatMap(missingFile),
      ...visits.flatMap(missingParameter),
      ...visits.flatMap(undeclaredNames),
    ];
  },
} satisfies Rule;

interface Missing extends MissingField {
  readonly site: Site;
  /** The path as one text, such as `output.kind`. */
  readonly field: string;
}

/** Each missing field once, without those that the node is ready for in any one place. */
function missingFieldsAt(visit: Visit): Missing[] {
  const { node } = visit;
  const byField = new Map<string, Missing | undefined>();
  for (const { site, trace } of evaluationsOf(visit)) {
    for (const one of trace.missing) {
      if ((one.nodeName === undefined && mainInputs(node).length === 0) || !isInUse(site)) continue;
      const field = one.path.join('.');
      const key = `${one.nodeName}\n${field}`;
      if (one.isExpected || asksIfPresent(site)) byField.set(key, undefined);
      else if (!byField.has(key)) byField.set(key, { ...one, site, field });
    }
  }
  return [...byField.values()].filter((missing) => missing !== undefined);
}

function asksIfPresent({ node, keys }: Site): boolean {
  const setting = valueAt(node.parameters, keys);
  const conditions = describe(node).branches?.rules.flatMap((rule) => rule.conditions) ?? [];
  return conditions.some(({ left, test }) => left === setting && (test === 'exists' || test === 'filled'));
}

/** Each field that an item lacks is reported once, at the node that misses the most of it. */
function byCause(missing: readonly Missing[]): Missing[][] {
  return groups(missing, ({ holder, skipped, site }) =>
    skipped ? site.node : (holder.fields ?? holder.taints),
  ).flatMap((ofHolder) => {
    const byReader = groups(ofHolder, ({ site }) => site.node).sort(mostFirst);
    const firstReads = groups(byReader.flat(), ({ field }) => field).map(([first]) => first!);
    return groups(firstReads, ({ site }) => site.node);
  });
}

/** A branch comes first, since there a missing field sends every item the wrong way. The fields break a tie, so that the order and the names of the nodes change no count. */
function mostFirst(a: readonly Missing[], b: readonly Missing[]): number {
  const fieldsOf = (reads: readonly Missing[]): string => reads.map(({ field }) => field).join();
  const branches = ([first]: readonly Missing[]): number => Number(!!describe(first!.site.node).branches);
  return (
    branches(b) - branches(a) ||
    b.length - a.length ||
    Number(fieldsOf(a) > fieldsOf(b)) - Number(fieldsOf(a) < fieldsOf(b))
  );
}

function groups(missing: readonly Missing[], keyOf: (one: Missing) => unknown): Missing[][] {
  return [...groupBy(missing, keyOf).values()];
}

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

const MOST_STEPS_BACK = 30;

/** The nearest earlier node whose items are known to have a field. */
function lastHolderOf(name: string, reader: WorkflowNode): WorkflowNode | undefined {
  const earlier = new Set(nodesBefore(reader));
  for (const node of earlier) {
    const { item } = flowOf(node.workflow).get(node)?.state ?? {};
    if (item && fieldNames(item).includes(name)) return node;
    if (earlier.size < MOST_STEPS_BACK) for (const before of nodesBefore(node)) earlier.add(before);
  }
  return undefined;
}

function missingFile({ node, arrival: { files } }: Visit): Problem[] {
  const setting = files?.length && mainInputs(node).length > 0 ? fileInputOf(node) : undefined;
  // A form numbers the files of a field that takes several.
  if (!setting || files!.some((file) => setting.name === file || setting.name.startsWith(`${file}_`)))
    return [];
  return [
    {
      node,
      path: parameterPath(node, setting.key),
      message: `"${node.name}" looks for a file named ${setting.name}, which its input does not have`,
      fix: `open the node and type the name of a file that arrives as its input field: ${listed(files!)}`,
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
  const meant = likelyMeant(read.name.replace(/^\$?/, '$'), [...N8N_NAMES]);
  const otherwise = isCode
    ? 'declare it, or mend its spelling'
    : `write $json.${read.name}, if it is a field, or type its value in place of the {{ }}`;
  return [
    {
      node: site.node,
      ...locationOf(site, read),
      message: `"${site.node.name}" uses ${listed(names)}, which nothing defines, so ${isCode ? 'its code stops there' : 'the value is empty'}`,
      fix:
        meant && (read.name.startsWith('$') || meant === `$${read.name}`)
          ? `write ${meant}, if that is what is meant`
          : otherwise,
    },
  ];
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
