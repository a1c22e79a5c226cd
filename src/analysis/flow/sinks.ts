import { fact } from '../../common/fact.ts';
import type { JsonPath } from '../../common/json.ts';
import { reach, subNodes } from '../../export/graph.ts';
import { parameterPath, type Workflow, type WorkflowNode } from '../../export/workflow.ts';
import { parameter } from '../../nodes/catalog/parameters.ts';
import { automaticMapping } from '../../nodes/mapping.ts';
import { bracedValuesOf } from '../../nodes/sites.ts';
import { isExpression } from '../../script/segments.ts';
import { onlyPrepares, sinkKind } from './actions.ts';
import { flowOf, type Visit } from './flow.ts';
import { asksPerson, givesReply } from './roles.ts';
import { answersStarter } from './starter.ts';
import { settingValue, UNGUARDED } from './state.ts';
import { isOutput, marksIn, type Mark } from './value.ts';

/** Model output in one setting of a write or an action. */
export interface Use {
  readonly path: JsonPath;
  readonly mark: Mark;
}

export interface Sink {
  readonly node: WorkflowNode;
  /** It is an agent's tool, which the model calls itself. */
  readonly isTool: boolean;
  readonly uses: readonly Use[];
}

/** The writes and actions that model output reaches. */
export const sinksOf: (workflow: Workflow) => readonly Sink[] = fact((workflow) => {
  const sinks = new Map<WorkflowNode, Sink>();
  for (const [node, visit] of flowOf(workflow)) {
    if (sinkKind(node)) sinks.set(node, { node, isTool: false, uses: usesAt(node, visit) });
    if (!givesReply(node)) continue;
    for (const tool of reach(unguardedTools(node), unguardedTools))
      if (sinkKind(tool) && !sinks.has(tool))
        sinks.set(tool, { node: tool, isTool: true, uses: [toolUse(tool, node)] });
  }
  return [...sinks.values()];
});

/** The use that makes a sink an action on model output which no person said yes to. */
export function unapprovedUse({ node, uses }: Sink): Use | undefined {
  const use = sinkKind(node) === 'act' ? uses.find(({ mark }) => !mark.approved) : undefined;
  return use && !onlyPrepares(node) && !answersStarter(node) ? use : undefined;
}

function unguardedTools(agent: WorkflowNode): WorkflowNode[] {
  return subNodes(agent, 'ai_tool').filter((tool) => !tool.disabled && !asksPerson(tool));
}

const FROM_AI = /\$fromAI/i;
/** `$fromAI(key, description, type)`, where n8n holds the model to the type. */
const TYPED_FIGURE = /, ?['"](?:number|boolean)['"] ?[,)]/;

function toolUse(tool: WorkflowNode, agent: WorkflowNode): Use {
  const filled = bracedValuesOf(tool).filter(({ value }) => FROM_AI.test(value));
  const text = filled.find(({ value }) => !TYPED_FIGURE.test(value));
  const keys = (text ?? filled[0])?.keys;
  // A model that gives no text still decides whether the tool runs.
  return {
    path: keys ? parameterPath(tool, ...keys) : [...tool.path, 'type'],
    mark: { source: agent, kind: text ? 'text' : 'number', ...UNGUARDED },
  };
}

function usesAt(node: WorkflowNode, { arrival, trace }: Visit): Use[] {
  const uses: Use[] = [];
  if (!arrival) return uses;
  const add = (marks: readonly Mark[], keys: JsonPath): void => {
    for (const mark of marks) if (isOutput(mark)) uses.push({ path: parameterPath(node, ...keys), mark });
  };
  const automatic = automaticMapping(node);
  if (trace) add(trace.sent, ['jsCode']);
  else if (automatic) add(marksIn(arrival.item), automatic);
  else {
    for (const { keys, value, isEvaluated } of bracedValuesOf(node)) {
      const marks = isEvaluated
        ? marksIn(settingValue(isExpression(value) ? value : `=${value}`, arrival))
        : [];
      if (marks.length > 0 && parameter(node, keys[0] as string) !== undefined) add(marks, keys);
    }
  }
  return uses;
}
