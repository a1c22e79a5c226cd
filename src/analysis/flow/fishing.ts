import type { Location } from '../../export/location.ts';
import type { WorkflowNode } from '../../export/workflow.ts';
import { codeOf, expressionsOf, locationOf, type Site } from '../../nodes/sites.ts';
import { readPython } from '../../script/python/python.ts';
import { spanOf } from '../../script/tree.ts';
import type { Visit } from './flow.ts';
import type { Arrival } from './state.ts';
import { traceOf } from './trace/trace.ts';
import type { Trace } from './trace/tracer.ts';
import { marksIn } from './value.ts';

/** A parse of something that was cut out of a model's reply. */
export interface Fishing {
  readonly model: WorkflowNode;
  readonly location: Location;
}

export function fishingAt(node: WorkflowNode, { arrival, trace }: Visit): Fishing | undefined {
  if (!arrival || node.disabled) return undefined;
  const [code] = codeOf(node);
  if (code)
    return code.script.language === 'python' ? inPython(code, arrival) : trace && inTrace(code, trace);
  for (const site of expressionsOf(node)) {
    const fishing = site.script.text.includes('parse') && inTrace(site, traceOf(site.script, arrival));
    if (fishing) return fishing;
  }
  return undefined;
}

function inTrace(site: Site, { fished }: Trace): Fishing | undefined {
  return fished && { model: fished.mark.source, location: locationOf(site, spanOf(fished.tree)) };
}

/** Values are not followed through Python, so this takes code that reads a field with a reply in it, and cuts JSON. */
function inPython(site: Site, { item }: Arrival): Fishing | undefined {
  const { cutsJson, fieldsRead } = readPython(site.script);
  if (!cutsJson) return undefined;
  const mark = [...(item.fields ?? [])]
    .flatMap(([name, field]) => (fieldsRead.has(name) ? marksIn(field) : []))
    .find(({ kind }) => kind === 'text');
  return mark && { model: mark.source, location: locationOf(site, cutsJson) };
}
