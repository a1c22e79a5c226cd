import { asksModel, callsModel, repeatsOf, repeatText } from '../../nodes/models.ts';
import type { Problem, Rule } from '../rule.ts';

const asking = (settings: { retryOnFail?: true }) => ({
  nodes: {
    Start: 'manualTrigger',
    Model: 'lmChatOpenAi',
    Ask: {
      type: 'chainLlm',
      parameters: { promptType: 'define', text: '=Classify: {{ $json.text }}' },
      ...settings,
    },
  },
  routes: ['Start > Ask', 'Model > Ask'],
});

export default {
  id: 'hidden-model-calls',
  summary: 'A setting that makes one node call a model several times for one item.',
  reason: `The canvas shows one model call, and the bill shows more. Retry On Fail makes up to five tries. A fallback
model and an auto-fixing parser each add a call, and an agent with tools calls its model once for every round. These
multiply, and a reply that was repaired out of sight leaves no record of what was wrong with it.

An Information Extractor always repairs a reply once. An agent with no tool answers at once, and is not reported.
\`flowlatch show\` gives the resulting ceiling.`,
  severity: { strict: 'warning', team: 'info' },
  examples: { bad: asking({ retryOnFail: true }), good: asking({}) },
  *check({ steps }): Iterable<Problem> {
    for (const node of steps) {
      if (!asksModel(node) && !callsModel(node)) continue;
      const repeats = repeatsOf(node).filter(({ isUnlikely, cause }) => !isUnlikely && cause !== 'code');
      if (repeats.length === 0) continue;
      yield {
        node,
        path: repeats[0]!.path,
        message: `"${node.name}" can call a model more than once for one item: ${repeats.map(repeatText).join(', and ')}`,
        fix: `${repeats.map(({ remedy }) => remedy).join('; ')}; or count these calls in the budget`,
      };
    }
  },
} satisfies Rule;
