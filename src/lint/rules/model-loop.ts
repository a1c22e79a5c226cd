import { modelLoopsOf, type ModelLoop } from '../../analysis/calls/model-loops.ts';
import { alwaysResets, batchOutput, isBatchLoop } from '../../analysis/loops.ts';
import { parameterPath, type Workflow } from '../../export/workflow.ts';
import { inlineWorkflow, runsSubWorkflow } from '../../nodes/sub-workflow.ts';
import type { Context, Problem, Rule } from '../rule.ts';

const nodes = {
  Start: 'manualTrigger',
  Model: 'lmChatOpenAi',
  Ask: { type: 'chainLlm', parameters: { promptType: 'define', text: '=Classify: {{ $json.text }}' } },
  'Valid?': 'if',
};

export default {
  id: 'model-loop',
  summary: 'A route by which one item can reach a model call again.',
  reason: `An input that the model cannot handle goes round until someone stops the run, and every turn is paid for.

A model call is a chain, an agent, a provider's node, an HTTP request or code that posts to a provider, or a
sub-workflow in the same file that has one of these. The loop can be a connection that leads back, an error output
wired to its own node, a Loop Over Items with Reset on or with a way back from its done output, or a workflow that
runs itself. The model can be on the loop, or on a branch that every turn takes, unless the loop fetches
something and so may be bringing a next page.

Loop Over Items alone is no such loop, since it hands each item out once. Nor is waiting for a job after the model
has answered. A disabled node calls nothing, and passes items on by its first output.

Under \`team\` a loop passes if it is provably bounded: an If, Filter or Switch on every way round compares
\`$runIndex\`, or a counter, with a fixed number. A counter is a field that Edit Fields or Code raises on each turn
and that nothing on the loop resets or drops. A model node drops the fields of its input, so read the counter with
\`$('Count')\` after one. A condition on the reply, or a person's answer, is no bound.`,
  severity: { strict: 'error', team: 'error' },
  examples: {
    bad: { nodes, routes: ['Model > Ask', 'Start > Ask > Valid?', 'Valid?:1 > Ask'] },
    good: {
      nodes: { ...nodes, Review: 'noOp' },
      routes: ['Model > Ask', 'Start > Ask > Valid?', 'Valid?:1 > Review'],
    },
  },
  check: problemsIn,
  // Only the file as a whole shows what a workflow that is called by its id does.
  *checkWrapper({ workflows }, context) {
    if (workflows.length < 2) return;
    const all = workflows.map(({ workflow }) => workflow);
    for (const { workflow, path } of workflows) {
      const reported = new Set(modelLoopsOf(workflow).map(({ route }) => route.at(-1)!.path.join()));
      for (const loop of modelLoopsOf(workflow, all)) {
        if (!isRejected(loop, context) || reported.has(loop.route.at(-1)!.path.join())) continue;
        const problem = toProblem(loop, context);
        yield { ...problem, path: [...path, ...problem.path] };
      }
    }
  },
} satisfies Rule;

function isRejected({ mayBePaging, isBounded }: ModelLoop, { preset }: Context): boolean {
  return !mayBePaging && (!isBounded || preset === 'strict');
}

function* problemsIn(workflow: Workflow, context: Context): Iterable<Problem> {
  for (const loop of modelLoopsOf(workflow)) {
    if (isRejected(loop, context)) yield toProblem(loop, context);
  }
  for (const node of workflow.steps) {
    const inner = runsSubWorkflow(node) && !node.disabled && inlineWorkflow(node);
    for (const { message, fix, route } of inner ? problemsIn(inner, context) : []) {
      const path = parameterPath(node, 'workflowJson');
      yield { node, path, route, message: `in the workflow that "${node.name}" runs, ${message}`, fix };
    }
  }
}

function toProblem(loop: ModelLoop, context: Context): Problem {
  const { model, route, caller } = loop;
  const { path } = route.at(-1)!;
  return { node: model, path: caller ? path : [...path, 'node'], route, ...wordingOf(loop, context) };
}

function wordingOf(
  { model, route, isBounded, caller }: ModelLoop,
  { preset }: Context,
): Pick<Problem, 'message' | 'fix'> {
  const again = `one item can be sent to "${model.name}" again, ${isBounded ? 'until a counter stops it' : 'without limit'}`;
  if (caller) {
    return {
      message: `"${caller.name}" starts a run that comes back to it, so ${again}`,
      fix: `move the steps that "${caller.name}" needs into a workflow that does not call back`,
    };
  }

  const resetting = route.find(({ from }) => isBatchLoop(from) && alwaysResets(from))?.from;
  if (resetting) {
    return {
      message: `"${resetting.name}" starts afresh with whatever comes back, so ${again}`,
      fix: `turn off Reset in the options of "${resetting.name}"`,
    };
  }

  const { from, to } = route.at(-1)!;
  if (isBatchLoop(to) && route[0]!.output !== batchOutput(to)) {
    return {
      message: `the done output of "${to.name}" leads to "${model.name}" and back: the model gets no batches, and once done fires it is called over and over`,
      fix: 'connect the steps for each batch to the loop output, and let nothing lead back from done',
    };
  }

  const unwire = `delete the connection from "${from.name}" to "${to.name}", retry once in a second model node, and then send the item to a queue that a person reviews`;
  const otherWay =
    preset === 'team'
      ? 'end the loop with an If on $runIndex'
      : isBounded && 'use the team preset, which allows a bounded loop';
  return {
    message: `${again}, at the cost of a model call each time`,
    fix: otherWay ? `${unwire}; or ${otherWay}` : unwire,
  };
}
