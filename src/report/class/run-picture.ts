import { groupBy } from '../../common/group-by.ts';
import { hostsOf, mainOutputs, reach } from '../../export/graph.ts';
import type { Graded } from '../../grade/result.ts';
import { html, type Content } from '../markup/html.ts';
import { diagramOf, type Diagram } from '../picture/diagram.ts';
import type { Highlight } from '../picture/highlight.ts';
import { picture } from '../picture/picture.ts';
import { LEVELS } from './marks.ts';

type Shown = NonNullable<Graded['shown']>;

const MOST_NODES = 500;

/** The student's workflow, with the route of the run and a mark for each reason. */
export function runPicture(id: string, { shown, submission }: Graded): Content {
  if (!shown) return undefined;
  const apology = html`<p class="muted">This workflow is too large or too deeply nested to draw.</p>`;
  if (shown.workflow.nodes.length > MOST_NODES) return apology;
  const marks = submission.reasons.flatMap(({ level, message, node }) =>
    node ? { tone: LEVELS[level].tone, text: message, node } : [],
  );
  try {
    return picture(id, diagramWithIdleNodes(shown), [...routesOf(shown), ...marks]);
  } catch (error) {
    if (error instanceof RangeError) return apology;
    throw error;
  }
}

/** A sub-node, such as a chat model, has a part in the run if its host has. */
function diagramWithIdleNodes({ workflow, outcome, mask }: Shown): Diagram {
  const diagram = diagramOf(workflow, mask);
  if (!outcome) return diagram;
  const ran = new Set(outcome.route.map(({ node }) => node));
  const idle = workflow.steps.map((node) => ![...reach([node], hostsOf)].some(({ name }) => ran.has(name)));
  return { ...diagram, nodes: diagram.nodes.map((node, at) => ({ ...node, idle: idle[at] })) };
}

/** Each connection that carried an item to a node that then ran is a route of its own, since a run can fan out. */
function routesOf({ workflow, outcome, mask }: Shown): Highlight[] {
  const steps = groupBy(outcome?.route ?? [], ({ node }) => node);
  return workflow.steps
    .flatMap((node) => mainOutputs(node))
    .filter(
      ({ from, to, output }) =>
        steps.has(to.name) && steps.get(from.name)?.some(({ outputs }) => outputs[output]?.length),
    )
    .map(({ from, to, output, input }) => ({
      tone: 'run',
      route: [
        { node: mask(from.name), output },
        { node: mask(to.name), input },
      ],
    }));
}
