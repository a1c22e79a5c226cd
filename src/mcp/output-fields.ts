import { flowOf } from '../analysis/flow/flow.ts';
import { fromJson, ELEMENT, type Value } from '../script/values/value.ts';
import type { WorkflowNode } from '../export/workflow.ts';
import { isSubNode } from '../nodes/ports.ts';
import { blankAnswerFor } from '../run/answers/entry.ts';

const DEEPEST = 4;
const MOST_FIELDS = 40;

/** The fields of the items that leave a node: as lint works them out, or else as n8n lists them. */
export function outputFieldsOf(node: WorkflowNode): string | undefined {
  if (isSubNode(node)) return undefined;
  const visit = flowOf(node.workflow).get(node);
  const inferred = (visit?.state ?? visit?.outputs?.get(0))?.item;
  if (inferred?.fields?.size) return shapeText(inferred, 0);
  const listed = fromJson([blankAnswerFor(node)].flat()[0]);
  return listed.fields?.size ? shapeText({ ...listed, isOpen: true }, 0) : undefined;
}

function shapeText({ cases, fields, isOpen }: Value, depth: number): string {
  const kinds = [...new Set(cases.map(({ kind }) => kind))];
  if (!fields?.size || depth === DEEPEST) return kinds.join(' | ') || 'any';
  const element = fields.get(ELEMENT);
  if (element) return `[${shapeText(element, depth + 1)}]`;
  if (kinds.includes('array')) return 'array';
  const members = [...fields]
    .filter(([name]) => name !== '')
    .slice(0, MOST_FIELDS)
    .map(
      ([name, field]) =>
        `${/^\w+$/.test(name) ? name : JSON.stringify(name)}: ${shapeText(field, depth + 1)}`,
    );
  return `{ ${[...members, ...(isOpen || fields.size > MOST_FIELDS ? ['...'] : [])].join(', ')} }`;
}
