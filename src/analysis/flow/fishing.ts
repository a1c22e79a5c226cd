import type { Location } from '../../export/location.ts';
import type { WorkflowNode } from '../../export/workflow.ts';
import { codeOf, expressionsOf, locationOf, type Site } from '../../nodes/sites.ts';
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

const PYTHON_CUT =
  /\.(?:r?find|r?index)\(['"]\{|\.(?:search|findall|sub|replace|split)\(r?['"]\^?\(?(?:```|\\?\{(?:\.|\[\\s))/;
const PYTHON_PARSE = 'json.loads';

/** Python is not parsed, so this takes code that reads a field with a reply in it, cuts, and then parses. */
function inPython(site: Site, { item }: Arrival): Fishing | undefined {
  const { text } = site.script;
  const cut = text.search(PYTHON_CUT);
  const start = cut < 0 ? -1 : text.indexOf(PYTHON_PARSE, text.lastIndexOf('\n', cut));
  if (start < 0) return undefined;
  const mark = [...(item.fields ?? [])]
    .flatMap(([name, field]) => (text.includes(name) ? marksIn(field) : []))
    .find(({ kind }) => kind === 'text');
  return (
    mark && { model: mark.source, location: locationOf(site, { start, end: start + PYTHON_PARSE.length }) }
  );
}
