// The values of a node's settings, for the items that arrive.
import type { Json } from '../../common/json.ts';
import type { WorkflowNode } from '../../export/workflow.ts';
import { bracedValuesOf, type BracedValue, type Site } from '../../nodes/sites.ts';
import { interpret } from '../../script/interpreter/interpret.ts';
import type { Inputs, Trace } from '../../script/interpreter/trace.ts';
import { expressionScript } from '../../script/script.ts';
import { isExpression, segmentsOf } from '../../script/segments.ts';
import { placedAfter, union, UNTAINTED, type Taints } from '../../script/values/taint.ts';
import { constant, fromJson, text, type Value } from '../../script/values/value.ts';

/** One script of a node, and what it did. */
export interface Evaluation {
  readonly site: Site;
  readonly trace: Trace;
}

/** A setting with expressions in it. */
export interface Setting {
  readonly braced: BracedValue;
  readonly value: Value;
  /** One for each `{{ }}`. */
  readonly parts: readonly Evaluation[];
}

export function evaluateSettings(node: WorkflowNode, inputs: Inputs): Setting[] {
  const settings: Setting[] = [];
  for (const braced of bracedValuesOf(node)) {
    if (!braced.isEvaluated) continue;
    const parts = braced.sites.map((site) => ({ site, trace: interpret(site.script, inputs) }));
    settings.push({
      braced,
      parts,
      value: wholeValue(
        braced.value,
        parts.map(({ trace }) => trace.result),
      ),
    });
  }
  return settings;
}

/** Whether a setting is one expression with no text round it, so that it has that expression's value. */
export function isOneExpression(setting: string): boolean {
  const end = setting.indexOf('}}');
  return /^=\s*\{\{/.test(setting) && (end < 0 || setting.slice(end + 2).trim() === '');
}

function wholeValue(setting: string, parts: readonly Value[]): Value {
  if (parts.length === 1 && isOneExpression(setting)) return parts[0]!;
  const first = placedAfter(setting.slice(1, setting.indexOf('{{')), parts[0]?.allTaints ?? UNTAINTED);
  return text(union(first, placedAfter(undefined, taintsIn(parts.slice(1)))));
}

export function taintsIn(values: readonly Value[]): Taints {
  let taints = UNTAINTED;
  for (const value of values) taints = union(taints, value.allTaints);
  return taints;
}

export function taintsInSettings(settings: readonly Setting[]): Taints {
  return taintsIn(settings.map(({ value }) => value));
}

/** Gives the value of any setting that a description names. */
export type ValueOf = (setting: Json | undefined) => Value;

/** Past this many, searching a node's settings takes longer than indexing them. */
const FEW = 16;

export function settingValues(settings: readonly Setting[], inputs: Inputs): ValueOf {
  const index = settings.length > FEW ? new Map(settings.map((one) => [one.braced.value, one])) : undefined;
  return (setting) => {
    if (!isExpression(setting)) return fromJson(setting);
    const known = index ? index.get(setting) : settings.find(({ braced }) => braced.value === setting);
    if (known) return known.value;
    const parts = segmentsOf(setting).map(
      ({ start, end }) => interpret(expressionScript(setting.slice(start, end)), inputs).result,
    );
    return parts.length > 0 ? wholeValue(setting, parts) : constant(setting.slice(1));
  };
}
