// Reads an execution that a student saved from n8n as an outcome, so that it meets the same check as our own runs.
import { valueAt, type JsonObject } from '../common/json.ts';
import type { WorkflowNode } from '../export/workflow.ts';
import { parameter } from '../nodes/catalog/parameters.ts';
import { behaviourOf } from '../nodes/describe.ts';
import { tableOf } from '../nodes/tables.ts';
import type { SavedExecution } from '../run/execution.ts';
import { jsonErrorOf } from '../run/json-error.ts';
import type { Step } from '../run/types.ts';
import { attemptsText, exitRemarks } from './exit-check.ts';
import { endsOnPurpose, type Outcome } from './outcome.ts';
import { fromFirstModel, placesOf } from './places.ts';
import { PROSE_TWICE } from './replies.ts';
import { sourceIn, sourcesOf, stepsBeforeReply } from './source.ts';

/** Why the execution is no evidence of the exit check. Undefined if it is. */
export function whyNotShown(execution: SavedExecution): string | undefined {
  const { workflow, route, status, error } = execution;
  if (error && !endsOnPurpose(workflow, error)) return `it stopped at "${error.node}": ${error.message}`;
  if (!error && status && status !== 'success') return `its status is "${status}"`;
  const nodes = route.flatMap(({ node }) => workflow.byName.get(node) ?? []);
  const waited = nodes.find((node) => behaviourOf(node).question);
  if (waited) return `a person moved it on at "${waited.name}"`;
  const isMadeUp = (node: WorkflowNode): boolean =>
    fromFirstModel(workflow).has(node) && !placesOf(workflow).has(node);
  const pinned = route.find(({ node, pinned }) => pinned && isMadeUp(workflow.byName.get(node)!));
  if (pinned) return `"${pinned.node}" was pinned, and so did not run`;

  const before = stepsBeforeReply(workflow, route);
  const source = sourceIn(before);
  const isOneOfSeveral = before.some((step) => sourcesOf(step).length > 1);
  const replies = repliesIn(execution, isOneOfSeveral);
  if (replies.some((reply) => !jsonErrorOf(reply)))
    return 'the model answered with JSON, and the check needs prose twice';
  if (replies.length !== 2) return attemptsText(replies.length);
  const isAboutSource = (row: JsonObject): boolean =>
    !isOneOfSeveral || Object.values(row).includes(source?.id);
  const outcome: Outcome = {
    status: 'success',
    given: PROSE_TWICE,
    route,
    replies,
    rows: rowsWritten(execution, isAboutSource),
  };
  return exitRemarks(outcome, source)[0]?.message;
}

/** The replies for the first item, as the check after each attempt received them. */
function repliesIn({ workflow, route }: SavedExecution, isOneOfSeveral: boolean): string[] {
  const replies: string[] = [];
  const seen = new Set<string>();
  for (const { node, outputs } of route) {
    const place = placesOf(workflow).get(workflow.byName.get(node)!);
    const item = outputs[0]?.[0];
    if (!place || !item || (isOneOfSeveral && seen.has(node))) continue;
    seen.add(node);
    const reply = place.field ? valueAt(item, place.field.split('.')) : (item.text ?? item.output);
    if (place.overwrites) replies.pop();
    replies.push(typeof reply === 'string' ? reply : JSON.stringify(item));
  }
  return replies;
}

const WRITES: unknown[] = ['insert', 'upsert'];

function rowsWritten(
  { workflow, route }: SavedExecution,
  wanted: (row: JsonObject) => boolean,
): Outcome['rows'] {
  const rows = new Map<string, JsonObject[]>();
  route.forEach((step, at) => {
    const node = workflow.byName.get(step.node);
    const table = node && !node.disabled && WRITES.includes(parameter(node, 'operation')) && tableOf(node);
    if (table)
      rows.set(table.name, [...(rows.get(table.name) ?? []), ...written(step, route[at - 1]).filter(wanted)]);
  });
  return rows;
}

/** A write gives its rows back. With Optimize Bulk it gives only their number, and they are what went in. */
function written({ outputs: [items = []] }: Step, before: Step | undefined): readonly JsonObject[] {
  return items.some((item) => 'insertedRows' in item) ? (before?.outputs.flat() ?? []) : items;
}
