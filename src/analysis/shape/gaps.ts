import { mainInputs } from '../../export/graph.ts';
import type { WorkflowNode } from '../../export/workflow.ts';
import { parameter } from '../../nodes/catalog/parameters.ts';
import { scriptsOf, type Site } from '../../nodes/sites.ts';
import { readsOf, type Read } from '../../script/reads.ts';
import { hasFallback } from './fallbacks.ts';
import { gapIn, type Gap, type Shape } from './fields.ts';
import { pathsIn, type Glimpse } from './glance.ts';
import { outlineArriving, outlineLeaving, shapeArriving, shapeLeaving } from './shape.ts';

/** A read of a field that is certain not to be there. */
export interface MissingField {
  readonly site: Site;
  readonly read: Read;
  /** The path as far as the key that is missing, such as `output.kind`. */
  readonly field: string;
  /** Undefined for the node's own input. */
  readonly source: WorkflowNode | undefined;
  readonly shape: Shape;
  readonly known: Gap['known'];
}

/** Judging a read can take a search of its script. */
const MOST_READS = 200;

/** Each missing field once, without those that the node is ready for in any one place. */
export function missingFieldsAt(node: WorkflowNode): MissingField[] {
  if (node.disabled || mainInputs(node).length === 0) return [];
  const sites = scriptsOf(node);
  if (!sites.some(mayMissField)) return [];
  // Any script but a plain read may hold the fallback for another's field.
  const suspects = sites.filter((site) => !site.script.plain || mayMissField(site));
  const byField = new Map<string, MissingField | undefined>();
  for (const missing of suspects.flatMap(missingFieldsIn).slice(0, MOST_READS)) {
    const key = `${missing.source?.name}\n${missing.field}`;
    if (hasFallback(missing.site, missing.read)) byField.set(key, undefined);
    else if (!byField.has(key)) byField.set(key, missing);
  }
  return [...byField.values()].filter((missing) => missing !== undefined);
}

/** Clears most scripts by their text, and by the outlines of the code before them, which spares parsing either. */
function mayMissField({ node, script: { text, plain } }: Site): boolean {
  if (plain) return isMissing(node, plain);
  return text.includes('json') && pathsIn(text).some((glimpse) => isMissing(node, glimpse));
}

function isMissing(node: WorkflowNode, { nodeName, fields }: Glimpse): boolean {
  if (nodeName === undefined)
    return !!gapIn(outlineArriving(node), fields) && !!gapIn(shapeArriving(node), fields);
  const source = node.workflow.byName.get(nodeName);
  return !!source && !!gapIn(outlineLeaving(source), fields) && !!gapIn(shapeLeaving(source), fields);
}

function missingFieldsIn(site: Site): MissingField[] {
  const { node, keys, script } = site;
  return readsOf(script).flatMap((read) => {
    const source = read.reference && node.workflow.byName.get(read.reference.name ?? '');
    if (!read.fields || (read.reference && !source)) return [];
    const shape = source ? shapeLeaving(source) : shapeArriving(node);
    const gap = gapIn(shape, read.fields);
    if (!gap || parameter(node, keys[0] as string) === undefined) return [];
    return { site, read, field: read.fields.slice(0, gap.at + 1).join('.'), source, shape, known: gap.known };
  });
}
