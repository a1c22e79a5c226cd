// Follows a value back through a run to the field where the student set it, and finds where the right one is.
import { isObject, own, valueAt, type Json, type JsonObject, type JsonPath } from '../common/json.ts';
import type { Workflow, WorkflowNode } from '../export/workflow.ts';
import { describe } from '../nodes/describe.ts';
import type { Step } from '../run/types.ts';
import { isExpression } from '../script/segments.ts';

export interface Origin {
  readonly node: WorkflowNode;
  readonly field: string;
  /** What is typed there. */
  readonly setting: Json | undefined;
  /** The steps that ran before it. */
  readonly before: readonly Step[];
}

export const isTypedIn = ({ setting }: Origin): boolean =>
  setting !== undefined && !(typeof setting === 'string' && isExpression(setting) && setting.includes('{{'));

/** A write's cell, or a field that the node assigns. */
function settingOf(node: WorkflowNode, field: string): Json | undefined {
  const { output } = describe(node);
  const from =
    output.kind === 'edit'
      ? output.assignments.findLast(({ path }) => path?.join('.') === field)?.from
      : undefined;
  return from && 'setting' in from ? from.setting : valueAt(node.parameters, ['columns', 'value', field]);
}

/** `route` ends with the step that gave the value. The origin is the first node that sets it under this name. */
export function originOf(
  { byName }: Workflow,
  route: readonly Step[],
  field: string,
  value: Json | undefined,
): Origin | undefined {
  let origin: Origin | undefined;
  for (let at = route.length - 1; at >= 0 && !(origin && isTypedIn(origin)); at--) {
    const node = byName.get(route[at]!.node);
    const setting = node && settingOf(node, field);
    const held = own(route[at]!.outputs.flat()[0] ?? {}, field);
    const isLast = at === route.length - 1;
    if (setting !== undefined && (isLast || JSON.stringify(held ?? null) === JSON.stringify(value ?? null)))
      origin = { node: node!, field, setting, before: route.slice(0, at) };
    // The right value was still there at this step, so the mistake comes after it.
    else if (origin && held != null && held !== value) break;
  }
  return origin;
}

function* leavesOf(value: Json | undefined, path: JsonPath = []): Generator<[JsonPath, Json | undefined]> {
  if (!isObject(value) && !Array.isArray(value)) yield [path, value];
  else if (path.length < 5)
    for (const [key, inner] of Object.entries(value).slice(0, 50))
      yield* leavesOf(inner, [...path, Array.isArray(value) ? Number(key) : key]);
}

/** An expression that gives a wanted value, from the nearest step that has one. */
export function expressionFor(
  before: readonly Step[],
  isWanted: (value: Json | undefined, name: string) => boolean,
): string | undefined {
  // A node that only hands an item on is not the one that a student would name.
  const steps = before
    .slice(-50)
    .filter((step, at, all) => at === all.length - 1 || step.outputs.length === 1);
  for (const step of steps.toReversed()) {
    const item: JsonObject = step.outputs.flat()[0] ?? {};
    const [path] = [...leavesOf(item)].find(([keys, value]) => isWanted(value, `${keys.at(-1)}`)) ?? [];
    if (!path?.length) continue;
    const keys = path.map((key) => (/^[a-z_]\w*$/i.test(`${key}`) ? `.${key}` : `[${JSON.stringify(key)}]`));
    const holder = step === before.at(-1) ? '$json' : `$('${step.node.replaceAll("'", "\\'")}').item.json`;
    return `{{ ${holder}${keys.join('')} }}`;
  }
  return undefined;
}
