import { fact } from '../../common/fact.ts';
import { forEachString, valueAt, type Json, type JsonObject } from '../../common/json.ts';
import type { WorkflowNode } from '../../export/workflow.ts';
import { knownType } from '../../nodes/catalog/catalog.ts';
import { describe } from '../../nodes/describe.ts';
import { bracedValuesOf } from '../../nodes/sites.ts';
import { isExpression } from '../../script/segments.ts';
import { evaluate } from '../expression/evaluate.ts';
import { jsonErrorOf } from '../json-error.ts';
import { settingsOf } from '../settings.ts';
import type { Turn } from '../state.ts';
import { NodeError } from '../stops.ts';

/** Some fields, such as a SQL query, fill in `{{ }}` without being in expression mode. */
const withAllExpressions = fact((node: WorkflowNode): JsonObject => {
  // The catalog describes the app's own node, whose settings are not those of its tool for approvals.
  if (knownType(node)?.variant === 'approvalTool') return node.parameters;
  const bare = bracedValuesOf(node).filter(({ value, isEvaluated }) => isEvaluated && !isExpression(value));
  if (bare.length === 0) return settingsOf(node);
  const places = new Set(bare.map(({ keys }) => keys.join()));
  const settings = structuredClone(settingsOf(node));
  forEachString(settings, (value, path, holder) => {
    if (places.has(path.join())) (holder as JsonObject)[path.at(-1)!] = `=${value}`;
  });
  return settings;
});

/** A node's parameters for one item. It fails where the node would refuse one that has to be JSON. */
export function parametersOf(turn: Turn, at: number, settings = withAllExpressions(turn.node)): JsonObject {
  const parameters = evaluate(settings, turn, at) as JsonObject;
  for (const [name, use] of Object.entries(describe(turn.node).uses ?? {}))
    if (use === 'json' && valueAt(parameters, [name])) jsonIn(parameters[name], name);
  return parameters;
}

/** The value of a setting that holds JSON, as text or as what an expression gave. */
export function jsonIn(value: Json | undefined, name: string): Json {
  if (typeof value === 'object') return value;
  const text = String(value);
  const error = jsonErrorOf(text);
  if (error) throw new NodeError(`"${name}" is not valid JSON: ${error}`);
  return JSON.parse(text) as Json;
}
