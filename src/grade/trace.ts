// Reads an execution that a student saved from n8n as an outcome, so that it meets the same checks as our own runs.
import { valueAt, type JsonObject } from '../common/json.ts';
import { parameter } from '../nodes/catalog/parameters.ts';
import { behaviourOf } from '../nodes/describe.ts';
import { replyIn } from '../nodes/reply-bodies.ts';
import { tableOf } from '../nodes/tables.ts';
import type { SavedExecution } from '../run/execution.ts';
import { jsonErrorOf } from '../run/json-error.ts';
import { withoutSystemColumns } from '../run/tables/table.ts';
import type { ModelCall, Row } from '../run/types.ts';
import { fromFirstModel, placesOf, stepsBeforeReply, type Places } from './places.ts';
import { keyOf, recordIn, recordsIn } from './record.ts';
import type { Outcome } from './rehearsal.ts';
import type { Rubric } from './rubric/rubric.ts';

export interface Trace {
  readonly outcome: Outcome;
  readonly record?: JsonObject;
  /** Why it is no run of the scenario that a trace is to show, whatever the workflow is worth. */
  readonly shortfall?: string;
}

export function traceOf(rubric: Rubric, execution: SavedExecution): Trace {
  const { workflow, route, status, error } = execution;
  const places = placesIn(rubric, execution);
  const opening = stepsBeforeReply(places, route);
  const record = recordIn(rubric, opening);
  const isOneOfSeveral = opening.some((step) => recordsIn(rubric, step).length > 1);
  const calls = callsIn(execution, places, isOneOfSeveral);
  const waited = route.find(
    ({ node }) => workflow.byName.has(node) && behaviourOf(workflow.byName.get(node)!).question,
  );
  const outcome: Outcome = {
    status: error ? 'error' : waited ? 'waiting' : 'success',
    error: error && { kind: 'node', ...error },
    route: waited ? route.slice(0, route.indexOf(waited) + 1) : route,
    calls,
    modelCalls: calls.length,
    sent: [],
    guessed: [],
    isReal: true,
    rows: rowsWritten(execution, (row) => !isOneOfSeveral || Object.values(row).includes(keyOf(record))),
  };

  const later = fromFirstModel(workflow, places);
  const pinned = route.find(({ node, pinned }) => pinned && later.has(node) && !places.has(node));
  // A model that answered, and then stopped the run, is a run of the scenario. One that did not answer is none.
  const last = execution.replies.at(-1);
  const isUnanswered = error && (places.has(error.node) ? typeof last !== 'string' : calls.length === 0);
  const shortfall = [
    isUnanswered && `it stopped at "${error.node}": ${error.message}`,
    !error && !waited && status && status !== 'success' && `its status is "${status}"`,
    pinned && `"${pinned.node}" was pinned, and so did not run`,
    calls.some(({ reply }) => !jsonErrorOf(reply as string)) &&
      'the model answered with JSON, and the test needs prose',
  ].find(Boolean);
  return { outcome, record, shortfall: shortfall || undefined };
}

/** Where flowlatch sees no model, it is in the nodes that it cannot see into. */
function placesIn(rubric: Rubric, { workflow }: SavedExecution): Places {
  const places = placesOf(rubric, workflow);
  const closed = workflow.steps.filter(
    (node) => behaviourOf(node).effect.kind === 'unknown' || behaviourOf(node).subWorkflow,
  );
  return places.size > 0 ? places : new Map(closed.map(({ name }) => [name, {}]));
}

/** The replies for the first item, as the check after each attempt received them. */
function callsIn({ route }: SavedExecution, places: Places, isOneOfSeveral: boolean): ModelCall[] {
  const calls: ModelCall[] = [];
  const seen = new Set<string>();
  for (const { node, outputs } of route) {
    const place = places.get(node);
    const item = outputs[0]?.[0];
    if (!place || !item || (isOneOfSeveral && seen.has(node))) continue;
    seen.add(node);
    const typed = place.field && valueAt(item, place.field.split('.'));
    if (place.overwrites) calls.pop();
    calls.push({
      node,
      index: calls.length,
      prompt: '',
      messages: [],
      reply: typeof typed === 'string' ? typed : replyIn(item),
    });
  }
  return calls;
}

const WRITES: unknown[] = ['insert', 'upsert'];

/** A write gives its rows back. With Optimize Bulk it gives only their number, and they are what went in. */
function rowsWritten(
  { workflow, route }: SavedExecution,
  wanted: (row: JsonObject) => boolean,
): Outcome['rows'] {
  const rows = new Map<string, Row[]>();
  route.forEach(({ node: name, outputs: [items = []] }, at) => {
    const node = workflow.byName.get(name);
    const table = node && !node.disabled && WRITES.includes(parameter(node, 'operation')) && tableOf(node);
    if (!table) return;
    const written = items.some((item) => 'insertedRows' in item)
      ? (route[at - 1]?.outputs.flat() ?? [])
      : items;
    const cells = written.filter(wanted).map((row) => withoutSystemColumns(row as Row));
    rows.set(table.name, [...(rows.get(table.name) ?? []), ...cells]);
  });
  return Object.fromEntries(rows);
}
