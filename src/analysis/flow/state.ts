import type { Json } from '../../common/json.ts';
import type { WorkflowNode } from '../../export/workflow.ts';
import { mentionsOnly } from '../../script/references.ts';
import { expressionScript } from '../../script/script.ts';
import { isExpression, segmentsOf } from '../../script/segments.ts';
import { glanceAt } from '../shape/glance.ts';
import { traceOf } from './trace/trace.ts';
import type { Inputs } from './trace/tracer.ts';
import { CLEAN, join, mapMarks, marked, marksIn, valueAtPath, type Standing, type Value } from './value.ts';

/** What is known on a connection that comes after a model. */
export interface State {
  readonly item: Value;
  /** Each model that has run, with the least that any route here has done about its reply. */
  readonly replies: ReadonlyMap<WorkflowNode, Standing>;
}

export interface Arrival extends State, Inputs {}

export const UNGUARDED: Standing = { check: 'none', approved: false };

/** Each guard copies the replies, so only the latest are followed. */
const MOST_REPLIES = 32;
const RANK = { none: 0, failed: 1, passed: 2 };

export function withReply(
  replies: State['replies'] | undefined,
  model: WorkflowNode,
  standing: Standing,
): State['replies'] {
  return new Map([...(replies ?? []), [model, standing] as const].slice(-MOST_REPLIES));
}

export function joinStates(a: State, b: State): State {
  const replies = new Map(a.replies);
  for (const [model, one] of b.replies) {
    const other = replies.get(model) ?? one;
    const check = RANK[one.check] < RANK[other.check] ? one.check : other.check;
    if (replies.size < MOST_REPLIES || replies.has(model))
      replies.set(model, { check, approved: one.approved && other.approved });
  }
  return { item: join(a.item, b.item), replies };
}

/** The state after a guard has vouched for some of the replies. */
export function guarded(state: State, models: Iterable<WorkflowNode>, gain: Partial<Standing>): State {
  const chosen = new Set(models);
  if (chosen.size === 0) return state;
  const raise = <T extends Standing>(standing: T, model: WorkflowNode): T =>
    chosen.has(model) ? { ...standing, ...best(standing, gain) } : standing;
  return {
    item: mapMarks(state.item, (marks) => marks.map((mark) => raise(mark, mark.source))),
    replies: new Map([...state.replies].map(([model, standing]) => [model, raise(standing, model)])),
  };
}

function best(
  standing: Standing,
  { check = 'none', approved = standing.approved }: Partial<Standing>,
): Standing {
  return { check: RANK[check] > RANK[standing.check] ? check : standing.check, approved };
}

/** An earlier node's item, with the guards that the route has passed since. */
export function recalled(item: Value, { replies }: State): Value {
  return mapMarks(item, (marks) =>
    marks.flatMap((mark) => {
      const standing = replies.get(mark.source);
      if (!standing) return mark.kind === 'answer' ? [mark] : [];
      const own = { check: mark.check, approved: mark.approved || standing.approved };
      return [{ ...mark, ...best(standing, own) }];
    }),
  );
}

/** The value of a setting. One expression by itself keeps its fields, and several make a text. */
export function settingValue(setting: Json | undefined, inputs: Inputs): Value {
  if (!isExpression(setting)) return CLEAN;
  const parts = segmentsOf(setting).map(({ start, end }) =>
    expressionValue(setting.slice(start, end), inputs),
  );
  return parts.length === 1
    ? parts[0]!
    : parts.reduce((text, part) => join(text, marked(marksIn(part))), CLEAN);
}

function expressionValue(source: string, inputs: Inputs): Value {
  const script = expressionScript(source);
  const { plain } = script;
  if (plain && !plain.fields.includes('length'))
    return valueAtPath(plain.nodeName ? inputs.itemOf(plain.nodeName) : inputs.item, plain.fields);
  return readsOnlyClean(source, inputs) ? CLEAN : traceOf(script, inputs).result;
}

const isClean = (value: Value): boolean => marksIn(value).length === 0;

/** An expression that reads nothing marked is not worth parsing. */
function readsOnlyClean(source: string, inputs: Inputs): boolean {
  const glimpses = glanceAt(source);
  if (!glimpses) return !mayReadMarks(source, inputs);
  return glimpses.every(({ nodeName, fields }) =>
    isClean(valueAtPath(nodeName ? inputs.itemOf(nodeName) : inputs.item, fields)),
  );
}

const READS_INPUT = /\$(?:json|input)\b|\bitems?\b/;

/** Code that can read nothing marked is not worth parsing. */
export function mayReadMarks(source: string, inputs: Inputs): boolean {
  if (!isClean(inputs.item) && READS_INPUT.test(source)) return true;
  return !mentionsOnly(source, (name) => isClean(inputs.itemOf(name)));
}
