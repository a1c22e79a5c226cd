import { behaviourOf } from '../nodes/describe.ts';
import type { Condition } from '../nodes/description.ts';
import { isExpression } from '../script/segments.ts';
import { isNullish, type Kind } from '../script/values/cases.ts';
import { canBe } from '../script/values/value.ts';
import type { Visit } from './flow/visit.ts';

/** Space after the braces turns any value into text. */
const PADDED = /\}\}\s+$|^=\s+\{\{/;

/** A strict condition whose left side, whenever it is there, has another type. n8n stops the run at it. */
export function wrongTypeAt({ node, branching }: Visit): { condition: Condition; kind: Kind } | undefined {
  const conditions = behaviourOf(node).branches?.rules.flatMap((rule) => rule.conditions) ?? [];
  for (const [at, value] of branching?.operands.entries() ?? []) {
    const condition = conditions[at]!;
    const { left, strictType } = condition;
    if (!strictType || !isExpression(left) || !left.includes('{{') || PADDED.test(left)) continue;
    // What a failed node leaves in `error` is text or an object, depending on the node.
    if (value.allTaints.some(({ source }) => source.origin === 'failure')) continue;
    const kind = value.cases.find((one) => !isNullish(one.kind))?.kind;
    if (kind && !canBe(value, 'any') && !canBe(value, strictType)) return { condition, kind };
  }
  return undefined;
}
