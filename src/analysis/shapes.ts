// The fields that items have.
import type { WorkflowNode } from '../export/workflow.ts';
import { isNullish, type Kind } from '../script/values/cases.ts';
import { fieldNames } from '../script/values/objects.ts';
import { canBe } from '../script/values/value.ts';
import { flowOf } from './flow/flow.ts';

interface KnownField {
  readonly name: string;
  /** Undefined where it is not known, or differs by route. The field can also be null. */
  readonly type: Kind | undefined;
}

/** The fields that arrive at a node, in order. Undefined unless they are known, and the same on every item. */
export function knownFields(node: WorkflowNode): KnownField[] | undefined {
  const item = flowOf(node.workflow).get(node)?.arrival.item;
  const fields =
    item && !item.isOpen ? fieldNames(item).map((name) => ({ name, value: item.fields!.get(name)! })) : [];
  if (fields.length === 0 || fields.some(({ value }) => canBe(value, 'undefined'))) return undefined;
  return fields.map(({ name, value }) => {
    const [type, other] = new Set(value.cases.map(({ kind }) => kind).filter((kind) => !isNullish(kind)));
    return { name, type: other || type === 'any' ? undefined : type };
  });
}
