import { fishingAt } from '../../analysis/flow/fishing.ts';
import { flowOf } from '../../analysis/flow/flow.ts';
import { routeOf } from '../../analysis/flow/route.ts';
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
    for (const [node, visit] of flowOf(workflow)) {
      const fishing = fishingAt(node, visit);
      if (!fishing) continue;
      const { model, location } = fishing;
      yield {
        node,
        ...location,
        route: routeOf(model, node),
        message: `"${node.name}" cuts the JSON out of the reply of "${model.name}" before it parses, so a reply with more in it passes as a good one`,
        fix: 'parse the whole reply, or use a Structured Output Parser, and send one that does not parse to a retry or a review queue',
      };
    }
  },
} satisfies Rule;
