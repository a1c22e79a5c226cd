// Which nodes cost a model call.
import { fact } from '../common/fact.ts';
import { isObject } from '../common/json.ts';
import { reach } from '../export/graph.ts';
import { maxTries, type Workflow, type WorkflowNode } from '../export/workflow.ts';
import { parameter } from './catalog/parameters.ts';
import { modelCallsIn } from './code.ts';
import { behaviourOf } from './describe.ts';
import type { Model, Repeat } from './description.ts';
import { isSubNode } from './ports.ts';
import { codeOf, locationOf } from './sites.ts';
import { calledWorkflow, nodesRunBy } from './sub-workflow.ts';

/** The chat models that a node asks, also through its parsers and model selectors. A tool asks its own. */
export function modelsOf(node: WorkflowNode): WorkflowNode[] {
  const partsOf = (whole: WorkflowNode): WorkflowNode[] =>
    whole.incoming.filter(({ kind }) => kind !== 'main' && kind !== 'ai_tool').map(({ from }) => from);
  const parts = [...reach(partsOf(node), partsOf)];
  return parts.filter((part) => part.outgoing.some(({ kind }) => kind === 'ai_languageModel'));
}

/** The model that a chat model or a provider's node is set to, as it is written. */
export function modelNameOf(node: WorkflowNode): string | null {
  const chosen = parameter(node, 'model') ?? parameter(node, 'modelName') ?? parameter(node, 'modelId');
  const name = isObject(chosen) ? chosen.value : chosen;
  return typeof name === 'string' && name ? name.replace(/^=/, '') : null;
}

/** How a node, which may be a sub-node such as a tool, puts questions to a model itself, in its code too. */
export const modelUseOf: (node: WorkflowNode) => Model | undefined = fact((node) => {
  const { model } = behaviourOf(node);
  const calls = node.disabled
    ? []
    : codeOf(node).flatMap((site) => modelCallsIn(site.script).map((call) => ({ site, call })));
  if (calls.length === 0) return model;
  const looped = calls.find(({ call }) => call.isRepeated);
  const questions = calls.reduce((all, { call }) => all + call.times, 0);
  if (!looped)
    return {
      gives: 'media',
      questions,
      unlimited: 'asks a model in code, for each element of a list',
      repeats: [],
    };
  const remedy = 'ask once in the code, and retry in a node of its own';
  return {
    gives: 'media',
    questions: 1,
    repeats: [
      { cause: 'code', times: questions, node, remedy, ...locationOf(looped.site, looped.call.span) },
    ],
  };
});

export function asksModel(node: WorkflowNode): boolean {
  return !!modelUseOf(node);
}

/** Whether a workflow asks a model when another one runs it, and if not, the workflows that could. */
const subRunOf = fact((workflow: Workflow) => {
  const nodes = nodesRunBy(workflow).filter(({ disabled }) => !disabled);
  const asks = nodes.some(asksModel);
  return { asks, onward: new Set(asks ? [] : nodes.flatMap((node) => calledWorkflow(node) ?? [])) };
});

/** Whether the node runs a workflow that calls a model, at any depth. */
export function runsModelWorkflow(node: WorkflowNode): boolean {
  const first = node.disabled ? undefined : calledWorkflow(node);
  return (
    !!first &&
    [...reach([first], (workflow) => subRunOf(workflow).onward)].some((workflow) => subRunOf(workflow).asks)
  );
}

/** Whether an item that enters the node costs a model call, by itself or in a workflow that it runs. */
export const callsModel: (node: WorkflowNode) => boolean = fact(
  (node) => (asksModel(node) || runsModelWorkflow(node)) && !isSubNode(node),
);

/** The settings that multiply the calls of a node that asks a model, or runs a workflow that does. */
export function repeatsOf(node: WorkflowNode): Repeat[] {
  const times = maxTries(node);
  const remedy = "turn off Retry On Fail in the node's Settings";
  const retry: Repeat[] =
    times > 1 ? [{ cause: 'retry', times, node, path: [...node.path, 'retryOnFail'], remedy }] : [];
  return [...retry, ...(modelUseOf(node)?.repeats ?? [])];
}

const WORDING: Record<Repeat['cause'], (upTo: string) => string> = {
  retry: (upTo) => `Retry On Fail makes ${upTo} tries`,
  fallback: () => 'a fallback model is asked when the first one fails',
  'auto-fix': () => 'a reply that does not fit the format is sent back for repair',
  iterations: (upTo) => `tools are used in ${upTo} rounds`,
  pages: (upTo) => `Pagination makes ${upTo} requests`,
  code: (upTo) => `a loop in its code makes ${upTo} calls`,
};

export function repeatText({ cause, times, isUnlikely }: Repeat): string {
  const upTo = Number.isFinite(times) ? `up to ${times}` : 'any number of';
  return isUnlikely
    ? `it has no tools, but if the model asks for one it is asked again, in ${upTo} rounds`
    : WORDING[cause](upTo);
}
