import { shortestRoute } from '../../workflow/graph.ts';
import { isBatchLoop, alwaysResets, itemLoops, repeatableOutputs } from '../../workflow/loops.ts';
import { callsModel } from '../../workflow/models.ts';
import type { Rule } from '../rule.ts';

const nodes = {
  Start: 'manualTrigger',
  Model: 'lmChatOpenAi',
  Ask: { type: 'chainLlm', parameters: { promptType: 'define', text: '=Classify: {{ $json.text }}' } },
  'Valid?': 'if',
};

export default {
  id: 'model-loop',
  summary: 'A route by which one item can reach a model call again.',
  reason: `An input that the model cannot handle goes round until someone stops the run, and every turn is paid for.`,
  severity: { strict: 'error', team: 'error' },
  examples: {
    bad: { nodes, routes: ['Model > Ask', 'Start > Ask > Valid?', 'Valid?:1 > Ask'] },
    good: {
      nodes: { ...nodes, Review: 'noOp' },
      routes: ['Model > Ask', 'Start > Ask > Valid?', 'Valid?:1 > Review'],
    },
  },
  *check(workflow) {
    for (const loop of itemLoops(workflow)) {
      const model = loop.find(callsModel);
      if (!model) continue;
      const route = shortestRoute(model, (node) => node === model, repeatableOutputs)!;
      const resetting = loop.find((node) => isBatchLoop(node) && alwaysResets(node));
      yield {
        node: model,
        path: [...route.at(-1)!.path, 'node'],
        route,
        message: `one item can be sent to "${model.name}" again and again, at the cost of a model call each time`,
        fix: resetting
          ? `turn off Reset in the options of "${resetting.name}"`
          : 'delete this connection, retry once in a second model node, and then send the item to a queue that a person reviews',
      };
    }
  },
} satisfies Rule;
