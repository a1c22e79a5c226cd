import { resetsOnReturn, startsAtDone } from '../../analysis/loops/loops.ts';
import {
  doubtfulLoopsOf,
  hiddenCounterOn,
  modelLoopsOf,
  type ModelLoop,
} from '../../analysis/loops/model-loops.ts';
import { recursionsOf } from '../../analysis/loops/recursions.ts';
import type { Workflow, WorkflowNode } from '../../export/workflow.ts';
import { modelUseOf, repeatText } from '../../nodes/models.ts';
import { ifTrue } from '../example-nodes.ts';
import type { Context, Problem, Rule } from '../rule.ts';

const nodes = {
  Start: 'manualTrigger',
  Model: 'lmChatOpenAi',
  Ask: { type: 'chainLlm', parameters: { promptType: 'define', text: '=Classify: {{ $json.text }}' } },
  'Valid?': ifTrue("={{ ['delivery', 'billing'].includes($json.text) }}"),
};

export default {
  id: 'model-loop',
  summary: 'A route by which one item can reach a model call again.',
  reason: `An input that the model cannot handle goes round until someone stops the run, and every turn is paid for.

A model call is a chain, an agent, a provider's node, a request or code that speaks a model's API, or a sub-workflow
that has one of these. The loop can be a connection that leads back, an error output wired to its own node, a Loop Over
Items whose Reset can be true for what comes back, a way back from its done output, a workflow that runs itself, or a
loop inside code. The model can be on the loop, or on a branch that every turn takes.

Loop Over Items alone is no such loop, since it hands each item out once. Nor is waiting for a job after the model
has answered. A disabled node calls nothing, and passes items on by its first output.

Under \`strict\` every such loop is an error. So is a loop through a community node or a sub-workflow that was not given,
since either may call a model.

Under \`team\` a loop passes if a person must answer on every turn, or if it provably ends within 1,000 turns. flowlatch
works the turns out one by one, with \`$runIndex\` and the fields that Edit Fields and Code set. A model node drops the
fields of its input, so read a counter with \`$('Count')\` after one. A condition on the reply is no bound. A loop that
fetches something else on each turn, such as a next page, is a note. One that may be counted in static data or in
Python is a warning, and so is a loop inside code that has no known limit.`,
  severity: { strict: 'error', team: 'error' },
  examples: {
    bad: { nodes, routes: ['Model > Ask', 'Start > Ask > Valid?', 'Valid?:1 > Ask'] },
    good: {
      nodes: { ...nodes, Review: 'noOp' },
      routes: ['Model > Ask', 'Start > Ask > Valid?', 'Valid?:1 > Review'],
    },
  },
  *check(workflow, context) {
    const isStrict = context.preset === 'strict';
    for (const loop of [...modelLoopsOf(workflow), ...recursionsOf(workflow)]) {
      if (isStrict || !loop.bound) yield onCanvas(loop, isStrict);
    }
    if (isStrict) yield* throughUnknownNodes(workflow, context);
    for (const node of workflow.steps) yield* inCode(node, isStrict);
  },
} satisfies Rule;

function onCanvas(loop: ModelLoop, isStrict: boolean): Problem {
  const problem = { ...placeOf(loop), ...wordingOf(loop, isStrict) };
  if (loop.bound) return problem;
  if (loop.pager) return { ...problem, severity: isStrict ? undefined : 'info' };
  const counter = hiddenCounterOn(loop);
  if (!counter) return problem;
  return {
    ...problem,
    message: `${problem.message}, unless "${counter.name}" counts the turns`,
    severity: isStrict ? undefined : 'warning',
  };
}

function throughUnknownNodes(workflow: Workflow, context: Context): Problem[] {
  return doubtfulLoopsOf(workflow)
    .filter(({ model }) => !context.allows(model))
    .map((loop) => ({
      ...placeOf(loop),
      message: `one item can be sent to "${loop.model.name}" again, and flowlatch cannot rule out that it calls a model`,
      fix: `${unwiring(loop)}; or check what the node does and allow it in the config`,
    }));
}

function* inCode(node: WorkflowNode, isStrict: boolean): Iterable<Problem> {
  const repeat = modelUseOf(node)?.repeats.find(({ cause }) => cause === 'code');
  if (!repeat || (!isStrict && Number.isFinite(repeat.times))) return;
  yield {
    node,
    path: repeat.path,
    span: repeat.span,
    severity: isStrict ? undefined : 'warning',
    message: `"${node.name}" can send one item to a model again: ${repeatText(repeat)}`,
    fix: repeat.remedy,
  };
}

function placeOf({ model, route, caller }: ModelLoop): Pick<Problem, 'node' | 'path' | 'route'> {
  const { from, path } = route.at(-1)!;
  return {
    node: model.workflow === from.workflow ? model : from,
    path: caller ? path : [...path, 'node'],
    route,
  };
}

function unwiring({ route }: ModelLoop): string {
  const { from, to } = route.at(-1)!;
  return `delete the connection from "${from.name}" to "${to.name}"`;
}

const UNTIL = { counter: 'until a counter stops it', person: 'for as long as a person answers' };

function wordingOf(loop: ModelLoop, isStrict: boolean): Pick<Problem, 'message' | 'fix'> {
  const { model, route, bound, pager, caller } = loop;
  const again = `one item can be sent to "${model.name}" again, ${bound ? UNTIL[bound] : 'without limit'}`;
  if (caller) {
    return {
      message: `"${caller.name}" starts a run that comes back to it, so ${again}`,
      fix: `move the steps that "${caller.name}" needs into a workflow that does not call back`,
    };
  }
  if (pager && !bound) {
    return {
      message: `if "${pager.name}" ever fetches the same thing twice, ${again}`,
      fix: `have "${pager.name}" fetch all pages in one run, and ${unwiring(loop)}; or end the loop with an If on $runIndex${isStrict ? ' and use the team preset' : ''}`,
    };
  }
  const resetting = route.find(({ from }) => resetsOnReturn(from))?.from;
  if (resetting) {
    return {
      message: `"${resetting.name}" can start afresh with whatever comes back, so ${again}`,
      fix: `turn off Reset in the options of "${resetting.name}"`,
    };
  }
  if (startsAtDone(route)) {
    return {
      message: `the done output of "${route[0]!.from.name}" leads to "${model.name}" and back: the model gets no batches, and once done fires it is called over and over`,
      fix: 'connect the steps for each batch to the loop output, and let nothing lead back from done',
    };
  }
  const unwire = `${unwiring(loop)}, retry once in a second model node, and then send the item to a queue that a person reviews`;
  const otherWay = isStrict
    ? bound && 'use the team preset, which allows a bounded loop'
    : 'end the loop with an If on $runIndex';
  return {
    message: `${again}, at the cost of a model call each time`,
    fix: otherWay ? `${unwire}; or ${otherWay}` : unwire,
  };
}
