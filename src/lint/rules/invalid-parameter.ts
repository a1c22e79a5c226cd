import { parameterPath, type WorkflowNode } from '../../export/workflow.ts';
import { isInCatalog } from '../../nodes/catalog/catalog.ts';
import { parameterIssuesOf, type ParameterIssue } from '../../nodes/catalog/issues.ts';
import { obstaclesOf, type Obstacle } from '../../nodes/catalog/obstacles.ts';
import type { Problem, Rule } from '../rule.ts';

const request = (parameters: Record<string, string>) => ({
  nodes: { Fetch: { type: 'httpRequest', parameters } },
});

export default {
  id: 'invalid-parameter',
  summary: 'A required parameter is missing, or a value is not among the options.',
  reason: `n8n refuses to start a workflow in which a connected node lacks a required setting. A shared template
often has such gaps, where its author removed a sheet or a channel. A value that is not among a setting's options
shows in red in the editor, and the node fails on it or takes it as something else. n8n also refuses to start if a
fixed value does not fit the type of its column, or if a Data Table node needs a condition and has none.

The rule follows the editor: defaults count, and hidden settings, expressions and disabled nodes do not. It leaves
alone lists that n8n fetches from a service, names of models, and versions that are newer than flowlatch's catalog.`,
  severity: { strict: 'warning', team: 'warning' },
  examples: {
    bad: request({ method: 'FETCH', url: 'https://example.com' }),
    good: request({ method: 'GET', url: 'https://example.com' }),
  },
  *check({ steps }) {
    for (const node of steps) {
      if (node.disabled || !isInCatalog(node)) continue;
      for (const obstacle of obstaclesOf(node)) yield blocked(node, obstacle);
      const issues = parameterIssuesOf(node);
      if (issues.length === 0) continue;
      const strays = issues.filter((issue) => issue.kind === 'not-offered' && !stillWorks(issue));
      const missing = issues.filter(({ kind }) => kind === 'missing');
      yield* strays.map((issue) => notOffered(node, issue));
      if (missing.length > 0) yield notFilled(node, missing);
    }
  },
} satisfies Rule;

/** A provider has more models than n8n lists, and the Code node still takes its old name for Python. */
function stillWorks({ declaration: { name }, value }: ParameterIssue): boolean {
  return /model/i.test(name) || (name === 'language' && value === 'python');
}

function blocked(node: WorkflowNode, { keys, problem, fix }: Obstacle): Problem {
  return {
    node,
    path: parameterPath(node, ...keys),
    message: `"${node.name}" ${problem}, so n8n will not run it`,
    fix,
  };
}

function notFilled(node: WorkflowNode, issues: readonly ParameterIssue[]): Problem {
  const labels = [...new Set(issues.map(({ declaration }) => declaration.label ?? declaration.name))];
  const [them, setting] = labels.length > 1 ? ['them', 'settings'] : ['it', 'setting'];
  return {
    node,
    path: parameterPath(node, ...issues[0]!.keys),
    message: `"${node.name}" cannot run without its ${setting} ${labels.join(', ')}`,
    fix: `open the node and fill ${them} in`,
  };
}

const MOST_LISTED = 8;

function notOffered(
  node: WorkflowNode,
  { declaration: { name, options = [] }, keys, value }: ParameterIssue,
): Problem {
  const listed = options.length <= MOST_LISTED ? `: ${options.join(', ')}` : '';
  return {
    node,
    path: parameterPath(node, ...keys),
    message: `"${node.name}" has ${name} set to ${JSON.stringify(value).slice(0, 60)}, which is not among its options`,
    fix: `open the node and choose from the list${listed}`,
  };
}
