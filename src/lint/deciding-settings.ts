// The settings of other nodes that decide what a node does. Baselines store a digest of them, so they are found by
// names alone: a better analysis in a later release must not bring old findings back.
import { isUpstream } from '../analysis/upstream.ts';
import { fact } from '../common/fact.ts';
import { groupBy } from '../common/group-by.ts';
import type { Json } from '../common/json.ts';
import { reach } from '../export/graph.ts';
import type { Workflow, WorkflowNode } from '../export/workflow.ts';
import { describe } from '../nodes/describe.ts';
import { callsModel } from '../nodes/models.ts';
import { codeOf, expressionsOf } from '../nodes/sites.ts';
import { useOf } from '../nodes/uses.ts';
import { isExpression } from '../script/segments.ts';

export function decidingSettings(node: WorkflowNode): Json[] {
  return [...targetSettings(node), ...loopConditions(node)];
}

/** A setting or a script that gives a field its value. */
interface Source {
  readonly node: WorkflowNode;
  readonly field: string;
  readonly setting: Json;
}

/** Every item has these, so they name no field of the user's. */
const ITEM_KEYS = new Set(['json', 'item']);

const sourcesByField = fact(({ steps }: Workflow) =>
  groupBy(
    steps.flatMap(sourcesIn).filter(({ field }) => !ITEM_KEYS.has(field)),
    ({ field }) => field,
  ),
);

function sourcesIn(node: WorkflowNode): Source[] {
  const { output } = describe(node);
  const assigned = (output.kind === 'edit' ? output.assignments : []).flatMap(({ path, from }) =>
    path?.[0] && 'setting' in from ? { node, field: path[0], setting: from.setting ?? null } : [],
  );
  const coded = codeOf(node).flatMap(({ script: { text } }) =>
    [...new Set(text.match(/\b\w+(?=['"\]\s]{0,4}[:=](?![=>]))/g))].map((field) => ({
      node,
      field,
      setting: text,
    })),
  );
  return [...assigned, ...coded];
}

/** Each word, and each quoted text, may be the name of a field. */
function namesIn(expression: string): string[] {
  return [...(expression.match(/[\p{L}\p{N}_]+/gu) ?? []), ...expression.split(/['"]/)];
}

const TARGETS = new Set<unknown>(['address', 'recipient', 'sql', 'shell']);

/** Such as an address that is kept in an Edit Fields node at the start. */
function targetSettings(node: WorkflowNode): Json[] {
  const sourcesOf = (expression: string, reader: WorkflowNode): Source[] =>
    namesIn(expression)
      .flatMap((name) => sourcesByField(node.workflow).get(name) ?? [])
      .filter((source) => isUpstream(source.node, reader));
  const direct = expressionsOf(node)
    .filter(({ keys }) => TARGETS.has(useOf(node, keys)) || /method$/i.test(`${keys[0]}`))
    .flatMap(({ script }) => sourcesOf(script.text, node));
  const all = reach(direct, ({ node, setting }) =>
    typeof setting === 'string' && isExpression(setting) ? sourcesOf(setting, node) : [],
  );
  return [...all].map(({ setting }) => setting);
}

/** They decide how often a model on a loop is called. */
function loopConditions(node: WorkflowNode): Json[] {
  if (!callsModel(node) || !isUpstream(node, node)) return [];
  return node.workflow.steps
    .filter((other) => describe(other).branches && isUpstream(other, node) && isUpstream(node, other))
    .map(({ parameters }) => parameters);
}
