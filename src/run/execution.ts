import { parse } from 'flatted';
import { isObject, objectsIn, toNumber, valueAt, type Json, type JsonObject } from '../common/json.ts';
import { UserError } from '../common/user-error.ts';
import { hostsOf, reach } from '../export/graph.ts';
import type { Export, ExportDocument } from '../export/read.ts';
import type { Workflow, WorkflowNode } from '../export/workflow.ts';
import { callsModel } from '../nodes/models.ts';
import { DEFAULT_LIMITS, budgetOf } from './limits.ts';
import type { Item, Ports } from './state.ts';
import { parseOnServer } from './time-zone.ts';
import type { Reply, Step } from './types.ts';

/** An execution that n8n saved, in the terms of an offline run. */
export interface SavedExecution {
  /** As it was when it ran. */
  readonly workflow: Workflow;
  /** n8n's own word, such as `success`, `error`, `waiting` or `canceled`. */
  readonly status: string;
  readonly error?: { readonly node: string; readonly message: string };
  /** Without sub-nodes. */
  readonly route: readonly Step[];
  /** What each model call gave, in order. A pinned chain made no call, and its text counts as a reply. */
  readonly replies: readonly Reply[];
  /** For each reply, the node of the route that it was for. */
  readonly askers: readonly string[];
  readonly startedAt?: string;
  /** The runs of each node of the route. */
  readonly runs: ReadonlyMap<string, readonly SavedRun[]>;
}

export interface SavedRun {
  readonly outputs: Ports;
  /** How many items arrived at its first input. */
  readonly received: number;
  /** Why it failed as a whole. */
  readonly error?: string;
  readonly isWaiting: boolean;
}

/** Each execution in a file, as the API gives it or as the editor does. A plain export has none. */
export function executionsIn({ documents }: Export): SavedExecution[] {
  return documents.flatMap((document) =>
    document.workflows.flatMap((found) => executionAround(document, found) ?? []),
  );
}

function executionAround(
  { json }: ExportDocument,
  { workflow, path }: ExportDocument['workflows'][number],
): SavedExecution | undefined {
  const saved = path.at(-1) === 'workflowData' ? valueAt(json, path.slice(0, -1)) : undefined;
  if (!isObject(saved)) return undefined;
  const data = typeof saved.data === 'string' ? unflattened(saved.data) : saved.data;
  const result = valueAt(data, ['resultData']);
  if (!isObject(result) || !isObject(result.runData)) return undefined;

  const isPinned = (node: string): boolean => valueAt(result, ['pinData', node]) !== undefined;
  const runs = Object.entries(result.runData)
    .flatMap(([node, list]) => objectsIn(list).map(([run]) => ({ node, run })))
    .sort((a, b) => orderOf(a.run) - orderOf(b.run));
  const route: Step[] = [];
  const replies: Reply[] = [];
  const askers: string[] = [];
  const byNode = new Map<string, SavedRun[]>();
  for (const { node, run } of runs) {
    const known = workflow.byName.get(node);
    if (known?.outgoing.some(({ kind }) => kind === 'ai_languageModel')) {
      replies.push(replyOf(run));
      askers.push(rootOf(workflow.byName.get(textAt(run, 'source', 0, 'previousNode')) ?? known).name);
    }
    if (known?.outgoing.some(({ kind }) => kind !== 'main')) continue;
    const one = savedRun(run, result.runData);
    byNode
      .set(node, byNode.get(node) ?? [])
      .get(node)!
      .push(one);
    const step = {
      node,
      outputs: one.outputs.map((items) => items.map((item) => item.json)),
      pinned: isPinned(node),
    };
    route.push(step);
    if (step.pinned && known && callsModel(known))
      for (const item of step.outputs[0] ?? []) {
        replies.push(replyIn(item));
        askers.push(node);
      }
  }

  const error = isObject(result.error)
    ? { node: textAt(result, 'lastNodeExecuted'), message: textAt(result.error, 'message') }
    : undefined;
  const started = parseOnServer(textAt(saved, 'startedAt'));
  const startedAt = Number.isNaN(started) ? undefined : new Date(started).toISOString();
  return {
    workflow,
    status: textAt(saved, 'status'),
    error,
    route,
    replies,
    askers,
    startedAt,
    runs: byNode,
  };
}

/** The node on the route that a sub-node works for. */
function rootOf(node: WorkflowNode): WorkflowNode {
  return [...reach([node], hostsOf)].find((host) => hostsOf(host).length === 0) ?? node;
}

function savedRun(run: JsonObject, runData: JsonObject): SavedRun {
  const place = (key: string): number => toNumber(valueAt(run, ['source', 0, key]));
  const from = textAt(run, 'source', 0, 'previousNode');
  const input = valueAt(runData, [
    from,
    place('previousNodeRun'),
    'data',
    'main',
    place('previousNodeOutput'),
  ]);
  return {
    outputs: outputsOf(run),
    received: Array.isArray(input) ? input.length : 1,
    error: run.error ? textAt(run.error, 'message') : undefined,
    isWaiting: run.executionStatus === 'waiting',
  };
}

/** The format can share one value among many places, or hold a cycle, so the items are measured before they are used. */
function unflattened(text: string): Json {
  try {
    const data = parse(text) as Json;
    budgetOf(10 * Math.max(text.length, DEFAULT_LIMITS.output))(valueAt(data, ['resultData', 'runData']));
    return data;
  } catch {
    throw new UserError('the run data of the execution is damaged: save it from n8n again');
  }
}

function textAt(json: Json | undefined, ...path: (string | number)[]): string {
  const value = valueAt(json, path);
  return typeof value === 'string' ? value : '';
}

function orderOf({ executionIndex, startTime }: JsonObject): number {
  return Number([executionIndex, startTime].find((value) => typeof value === 'number') ?? 0);
}

function outputsOf(run: JsonObject): Ports {
  const outputs = valueAt(run, ['data', 'main']);
  if (!Array.isArray(outputs)) return [];
  return outputs.map((items) =>
    objectsIn(items).map(([{ json, binary, pairedItem }]) => ({
      json: isObject(json) ? json : {},
      binary: isObject(binary) ? (binary as Item['binary']) : undefined,
      pairedItem: pairedItem as Item['pairedItem'],
    })),
  );
}

function replyIn(item: JsonObject): string {
  return typeof item.text === 'string' ? item.text : JSON.stringify(item);
}

function replyOf(run: JsonObject): Reply {
  if (run.error) return { status: statusOf(run.error) };
  return textAt(run, 'data', 'ai_languageModel', 0, 0, 'json', 'response', 'generations', 0, 0, 'text');
}

/** n8n keeps the status of few failures as `httpCode`. A provider's client starts its message with it. */
function statusOf(error: Json): number {
  const texts = [['httpCode'], ['cause', 'message'], ['description'], ['message']].map((path) =>
    textAt(error, ...path),
  );
  return Number(texts.find((text) => /^[45]\d\d\b/.test(text))?.slice(0, 3) ?? 500);
}
