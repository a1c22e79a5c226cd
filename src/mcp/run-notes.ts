// What is wrong with a run, or with what it was given, and does not show in how it ended.
import { groupBy } from '../common/group-by.ts';
import { isObject } from '../common/json.ts';
import type { Workflow, WorkflowNode } from '../export/workflow.ts';
import { behaviourOf, describe, isBranching } from '../nodes/describe.ts';
import { count, printableJson } from '../report/terminal.ts';
import { toolCallsIn } from '../run/model.ts';
import { asToolName } from '../run/nodes/tools.ts';
import type { RunResult } from '../run/types.ts';
import type { Setup } from '../scenario/schema.ts';

export function runNotes(result: RunResult, draft: Workflow, { answers }: Setup): string[] {
  return [
    ...(result.warnings ?? []),
    ...unansweredCaller(result, draft),
    ...wantedSchema(result),
    ...unknownToolFields(result),
    ...unusedAnswers(result, answers),
  ].map((note) => `Note: ${note}`);
}

function unansweredCaller({ status, route, response }: RunResult, { byName }: Workflow): string[] {
  const nodes = route.flatMap(({ node }) => byName.get(node) ?? []);
  const trigger = nodes[0] && describe(nodes[0]).trigger;
  if (status !== 'success' || !trigger?.needsResponder || response) return [];
  if (nodes.some((node) => behaviourOf(node).responds)) return [];
  const { node: last, outputs } = route.at(-1)!;
  if (trigger.kind === 'chat')
    return [
      `the chat never shows what "${last}" gives, since in this response mode only a Chat node writes there. Connect one after it, with the reply as its message.`,
    ];
  const remedy =
    outputs.flat().length === 0
      ? remedyForNoItems(nodes.at(-1)!)
      : `Connect one to the branch that ends at "${last}".`;
  return [`no Respond to Webhook node ran, so the caller gets an empty response with status 200. ${remedy}`];
}

/** `alwaysOutputData` would send an empty item down the first branch of a node that chooses one. */
function remedyForNoItems(node: WorkflowNode): string {
  return isBranching(describe(node))
    ? `No output of "${node.name}" took the item: it needs a branch for whatever fits no other.`
    : `"${node.name}" gave no items: give it the setting "alwaysOutputData": true, and handle the empty item.`;
}

/** n8n's error does not say what the reply lacks. */
function wantedSchema({ error, calls }: RunResult): string[] {
  const call = calls.at(-1);
  return error && call?.node === error.node && typeof call.reply === 'string' && call.format?.schema
    ? [`"${call.node}" takes a reply that fits this JSON Schema: ${printableJson(call.format.schema)}`]
    : [];
}

/** A real model is shown a tool's fields, and the author of `replies` is not. */
function unknownToolFields({ calls }: RunResult): string[] {
  const notes = calls.flatMap(({ reply, tools = [] }) =>
    toolCallsIn(reply).flatMap(({ tool, input = {} }) => {
      const fields = tools.find(({ name }) => name === asToolName(tool))?.parameters.properties;
      if (!isObject(fields)) return [];
      // A call that needs approval can have the tool's own fields one level down.
      const given = Object.keys(isObject(input.toolParameters) ? input.toolParameters : input);
      const unknown = given.filter((name) => !Object.hasOwn(fields, name));
      return unknown.length > 0
        ? `the tool "${tool}" takes the fields ${printableJson(Object.keys(fields))}, and a reply gives it ${printableJson(unknown)}.`
        : [];
    }),
  );
  return [...new Set(notes)];
}

/** A list of items is easily given where a list of answers belongs. */
function unusedAnswers({ status, sent }: RunResult, answers: Setup['answers']): string[] {
  if (status !== 'success') return [];
  const calls = groupBy(sent, ({ node }) => node);
  return Object.entries(answers ?? {}).flatMap(([name, { length }]) => {
    const made = calls.get(name)?.length;
    return made && made < length
      ? `"${name}" has ${length} answers and made ${count(made, 'call')}, so the rest were not used. Several items from one call go in a list of their own: [[{…}, {…}]].`
      : [];
  });
}
