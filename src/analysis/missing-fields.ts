// Reads of fields that the items do not have.
import { groupBy } from '../common/group-by.ts';
import { mainInputs, nodesBefore } from '../export/graph.ts';
import type { WorkflowNode } from '../export/workflow.ts';
import { behaviourOf, describe } from '../nodes/describe.ts';
import { writesObjectsAsJson } from '../nodes/objects-as-json.ts';
import { isInUse, type Site } from '../nodes/sites.ts';
import type { MissingField } from '../script/interpreter/trace.ts';
import { isExpression } from '../script/segments.ts';
import { fieldNames } from '../script/values/objects.ts';
import type { Source } from '../script/values/taint.ts';
import { ELEMENT, fieldOf, isOnly, type Value } from '../script/values/value.ts';
import { flowOf } from './flow/flow.ts';
import { isOneExpression, type Evaluation } from './flow/settings.ts';
import { evaluationsOf, type Visit } from './flow/visit.ts';

export interface Missing extends MissingField {
  readonly site: Site;
  /** The path as one text, such as `output.kind`. */
  readonly field: string;
}

/** Each missing field once. One that a script of the node tests for, or has a fallback for, is left out. */
export function missingFieldsAt(visit: Visit): Missing[] {
  const { node } = visit;
  const byField = new Map<string, Missing | undefined>();
  for (const { site, trace } of evaluationsOf(visit)) {
    for (const one of trace.missing) {
      const readsUnwiredInput = one.nodeName === undefined && mainInputs(node).length === 0;
      if (readsUnwiredInput || !isInUse(site)) continue;
      const field = one.path.join('.');
      const key = `${one.nodeName}\n${field}`;
      if (one.isExpected) byField.set(key, undefined);
      else if (!byField.has(key)) byField.set(key, { ...one, site, field });
    }
  }
  return [...byField.values()].filter((missing) => missing !== undefined);
}

/** Groups the reads by node, so that each field that an item lacks is in one group: that of the node which ranks first. */
export function byCause(missing: readonly Missing[]): Missing[][] {
  return groups(missing, ({ holder, skipped, site }) =>
    skipped ? site.node : (holder.fields ?? holder.taints),
  ).flatMap((ofHolder) => {
    const byReader = groups(ofHolder, ({ site }) => site.node).sort(byRank);
    const firstReads = groups(byReader.flat(), ({ field }) => field).map(([first]) => first!);
    return groups(firstReads, ({ site }) => site.node);
  });
}

/**
 * A branch ranks first, since there a missing field sends every item the wrong way, and then the node that misses the
 * most. Field names break a tie, so that the order and the names of the nodes do not change the result.
 */
function byRank(a: readonly Missing[], b: readonly Missing[]): number {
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

const MOST_STEPS_BACK = 30;

/** The nearest earlier node whose items are known to have a field. */
export function lastHolderOf(name: string, reader: WorkflowNode): WorkflowNode | undefined {
  const earlier = new Set(nodesBefore(reader));
  for (const node of earlier) {
    const { item } = flowOf(node.workflow).get(node)?.state ?? {};
    if (item && fieldNames(item).includes(name)) return node;
    if (earlier.size < MOST_STEPS_BACK) for (const before of nodesBefore(node)) earlier.add(before);
  }
  return undefined;
}

/** An expression that gives an object, or a list of them, and has text round it. */
export function objectInTextAt({ node, settings }: Visit): Site | undefined {
  // An object that the script makes without fields, such as an error, has a text of its own.
  const isRecord = (value: Value): boolean =>
    isOnly(value, 'object') && (!!value.fields?.size || value.taints.length > 0);
  const holdsRecords = ({ trace: { result } }: Evaluation): boolean =>
    isRecord(isOnly(result, 'array') ? fieldOf(result, ELEMENT) : result);
  for (const { braced, parts } of settings) {
    const site = parts.find(holdsRecords)?.site;
    if (!site || !isExpression(braced.value) || isOneExpression(braced.value)) continue;
    if (isInUse(site) && !writesObjectsAsJson(node, braced.keys)) return site;
  }
  return undefined;
}

/** The first node that reads the body of a webhook which takes only GET. One that also reads the query is ready for both. */
export function bodyReaderOf(webhook: WorkflowNode): WorkflowNode | undefined {
  if (!behaviourOf(webhook).trigger?.takesOnlyGet) return undefined;
  const reads = [...flowOf(webhook.workflow).values()].flatMap(evaluationsOf).map(({ site, trace }) => ({
    site,
    sources: [...trace.result.allTaints, ...trace.tested]
      .map(({ source }) => source)
      .filter(({ node, origin }) => origin === 'outsider' && describe(node).trigger),
  }));
  const isIn = (part: string, { node, path }: Source): boolean => node === webhook && path[0] === part;
  if (reads.some(({ sources }) => sources.some((one) => isIn('query', one) && one.path.length > 1)))
    return undefined;
  // A read that takes the whole request, or can be of another trigger's, does not count on this body.
  return reads.find(
    ({ site, sources }) => sources.length > 0 && sources.every((one) => isIn('body', one)) && isInUse(site),
  )?.site.node;
}
