import { evaluationsOf, type Visit } from '../../analysis/flow/visit.ts';
import { routeOf, taintFlows, type Sink } from '../../analysis/taint.ts';
import { locationOf } from '../../nodes/sites.ts';
import { readPython } from '../../script/python/python.ts';
import { asked, ASKING, code } from '../example-nodes.ts';
import type { Rule } from '../rule.ts';

const parsing = (text: string) => ({
  nodes: { ...asked, Parse: code(`return JSON.parse(${text});`) },
  routes: [...ASKING, 'Ask > Parse'],
});

export default {
  id: 'json-fishing',
  summary: "Code cuts JSON out of a model's prose before it parses.",
  reason: `A reply with anything round its JSON broke the contract, and what is cut away may be the part that says
"this is only an example". Cutting turns that failure into an apparent success.

The rule finds a search for brackets or code fences in a reply whose result is then parsed. Stripping a fence counts,
since the contract is one JSON object and nothing else. Trimming white space is fine.`,
  severity: { strict: 'error', team: 'warning' },
  examples: { bad: parsing('$json.text.match(/\\{.*\\}/s)[0]'), good: parsing('$json.text') },
  *check(workflow) {
    const flows = taintFlows(workflow, { sources: ['reply'], sinks: parsesOfCuts, sanitisers: [] });
    for (const [node, [{ taint, sink, flow }]] of flows) {
      yield {
        node,
        path: sink.path,
        span: sink.span,
        route: routeOf(taint, node, flow),
        message: `"${node.name}" cuts the JSON out of the reply of "${taint.source.node.name}" before it parses, so a reply that is not plain JSON passes as a good one`,
        fix: 'parse the whole reply, or use a Structured Output Parser, and send one that does not parse to a retry or a review queue',
      };
    }
  },
} satisfies Rule;

function* parsesOfCuts(visit: Visit): Iterable<Sink> {
  for (const { site, trace } of evaluationsOf(visit)) {
    if (trace.cutParse) yield { ...locationOf(site, trace.cutParse.span), taints: [trace.cutParse.taint] };
    const python = site.script.language === 'python' ? readPython(site.script) : undefined;
    if (!python?.cutsJson) continue;
    // Values are not followed through Python, so any field that it reads may be the one.
    const read = [...(visit.arrival.item.fields ?? [])].flatMap(([name, field]) =>
      python.fieldsRead.has(name) ? field.allTaints : [],
    );
    yield { ...locationOf(site, python.cutsJson), taints: read.filter(({ form }) => form === 'text') };
  }
}
