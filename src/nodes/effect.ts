import { fact } from '../common/fact.ts';
import { valueAt, type JsonPath } from '../common/json.ts';
import { reach } from '../export/graph.ts';
import { LANGCHAIN, type Workflow, type WorkflowNode } from '../export/workflow.ts';
import { knownType, type KnownType } from './catalog/catalog.ts';
import { byName, parameter } from './catalog/parameters.ts';
import { reachesOf } from './code.ts';
import { describe } from './describe.ts';
import type { Effect } from './description.ts';
import { codeOf, locationOf } from './sites.ts';
import { calledWorkflow, inlineWorkflow, nodesRunBy } from './sub-workflow.ts';

/** The furthest that a node reaches, with its code, its model's built-in tools and the workflow that it runs. */
export const effectOf: (node: WorkflowNode) => Effect = fact((node) => calledEffect(node) ?? ownEffect(node));

const ownEffect = fact((node: WorkflowNode): Effect => {
  const known = knownType(node);
  return (known && (codeEffect(node) ?? builtInToolEffect(node, known))) ?? describe(node).effect;
});

function codeEffect(node: WorkflowNode): Effect | undefined {
  for (const site of codeOf(node)) {
    const way = reachesOf(site.script).find(({ kind }) => kind !== 'model');
    if (!way) continue;
    const { span } = locationOf(site, way.span);
    return {
      kind: 'act',
      action: 'other',
      does: `has code that ${way.does}`,
      keys: ['parameters', ...site.keys],
      span,
    };
  }
  return undefined;
}

const BUILT_IN_TOOLS: JsonPath[] = [
  ...[
    'webSearch',
    'fileSearch',
    'codeInterpreter',
    'googleSearch',
    'googleMaps',
    'urlContext',
    'codeExecution',
  ].map((tool) => ['builtInTools', tool]),
  ...['webSearch', 'enableSearch', 'codeExecution'].map((tool) => ['options', tool]),
  ['nativeTools', 0],
];

const builtInToolsOf = fact(({ type, description }: KnownType) => {
  const declared = byName(description.parameters);
  return type.startsWith(LANGCHAIN)
    ? BUILT_IN_TOOLS.filter(([name]) => declared.has(name as string))
    : undefined;
});

function builtInToolEffect(node: WorkflowNode, known: KnownType): Effect | undefined {
  const keys = builtInToolsOf(known)?.find(
    (keys) => valueAt(node.parameters, keys) && parameter(node, keys[0] as string),
  );
  if (!keys) return undefined;
  const tool = keys[1] || (valueAt(node.parameters, keys) as string);
  return { kind: 'act', does: `lets the model use its built-in tool ${tool}`, keys: ['parameters', ...keys] };
}

const FURTHEST_FIRST = ['act', 'unknown', 'read', 'store', 'model', 'none'] as const;

function furthestOf(nodes: readonly WorkflowNode[]): WorkflowNode | undefined {
  return FURTHEST_FIRST.map((kind) => nodes.find((node) => ownEffect(node).kind === kind)).find(Boolean);
}

/** The node that reaches furthest when another workflow runs this one, and the workflows that could reach further. */
const subRunOf = fact((workflow: Workflow) => {
  const nodes = nodesRunBy(workflow);
  const cause = furthestOf(nodes.filter((node) => !calledWorkflow(node)));
  const acts = cause && ownEffect(cause).kind === 'act';
  return { cause, onward: acts ? [] : nodes.flatMap((node) => calledWorkflow(node) ?? []) };
});

function calledEffect(node: WorkflowNode): Effect | undefined {
  const first = calledWorkflow(node);
  if (!first) return undefined;
  const workflows = reach([first], (workflow) => subRunOf(workflow).onward);
  const cause = furthestOf([...workflows].flatMap((workflow) => subRunOf(workflow).cause ?? []));
  if (!cause) return undefined;
  const { kind, action, does } = ownEffect(cause);
  return {
    kind,
    action,
    does: `runs a workflow in which "${cause.name}" ${does}`,
    keys: inlineWorkflow(node) ? ['parameters', 'workflowJson'] : ['type'],
  };
}
