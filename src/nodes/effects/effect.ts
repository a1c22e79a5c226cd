import { fact } from '../../common/fact.ts';
import { own, valueAt, type JsonPath } from '../../common/json.ts';
import type { Span } from '../../export/location.ts';
import { BASE, LANGCHAIN, type WorkflowNode } from '../../export/workflow.ts';
import { isBuiltIn, knownType, type KnownType } from '../catalog/catalog.ts';
import { byName, declarationIn, parameter, topLevel } from '../catalog/parameters.ts';
import { operationParameter } from '../operations/names.ts';
import { operationEffect } from '../operations/operations.ts';
import { TYPES_WITH_SIDE_EFFECTS } from '../operations/side-effects.ts';
import type { EffectKind, Setting } from '../operations/table.ts';
import { TYPE_EFFECTS } from '../operations/types.ts';
import { codeOf, locationOf } from '../sites.ts';
import { inlineWorkflow, runsSubWorkflow } from '../sub-workflow.ts';
import { wayOut } from './code.ts';

/** The furthest that a node reaches. */
export interface Effect {
  readonly kind: EffectKind | 'unknown';
  /** Completes a sentence that starts with the node's name, such as "uses Gmail (message: send)". */
  readonly does: string;
  /** The setting that decides this, from the node. */
  readonly keys: JsonPath;
  readonly span?: Span;
}

const TYPE: JsonPath = ['type'];

export const effectOf: (node: WorkflowNode) => Effect = fact((node): Effect => {
  const known = knownType(node);
  const added =
    known && !soleEffect(known) && (codeEffect(node) ?? builtInToolEffect(node, known) ?? inlineEffect(node));
  return added || (known && sideEffect(node, known)) || declaredEffect(node);
});

function settingOf(node: WorkflowNode): Setting {
  return (name, ...keys) => valueAt(parameter(node, name), keys);
}

/** What a trigger or a read changes on the way. */
function sideEffect(node: WorkflowNode, { type }: KnownType): Effect | undefined {
  const effect = TYPES_WITH_SIDE_EFFECTS.has(type) ? operationEffect(type, settingOf(node)) : undefined;
  if (!effect?.does) return undefined;
  const isWritten = effect.keys && valueAt(node.parameters, effect.keys) !== undefined;
  return { kind: 'act', does: effect.does, keys: isWritten ? ['parameters', ...effect.keys] : TYPE };
}

/** What the node's type and operation do, whatever its code, tools or inline workflow add to that. */
export const declaredEffect: (node: WorkflowNode) => Effect = fact((node): Effect => {
  const known = knownType(node);
  return known
    ? (soleEffect(known) ?? typeEffect(known) ?? chosenEffect(node, known))
    : unknownType(node.type);
});

/** The node's operation as `resource: operation`, with defaults filled in. Undefined where its type has none. */
export function operationOf(node: WorkflowNode): string | undefined {
  const resource = parameter(node, 'resource');
  const known = knownType(node);
  const operation = parameter(node, known ? selectorOf(known) : 'operation');
  return [resource, operation].filter((part) => typeof part === 'string').join(': ') || undefined;
}

const selectorOf = fact(({ type }: KnownType) => operationParameter(type));

function unknownType(type: string): Effect {
  return { kind: 'unknown', does: `is of a type that flowlatch does not know, ${type}`, keys: TYPE };
}

/** The effect of a type where no setting can change it. */
const soleEffect = fact(({ written, type, variant, description }: KnownType): Effect | undefined => {
  // A team's own description gives a community node's parameters, and cannot vouch for what its code does.
  if (!isBuiltIn(type)) return unknownType(written);
  if (variant === 'approvalTool')
    return { kind: 'act', does: `asks a person through ${description.label}`, keys: TYPE };
  // A trigger starts a run, and does nothing in it.
  return description.trigger && { kind: 'none', does: 'starts the workflow', keys: TYPE };
});

function codeEffect(node: WorkflowNode): Effect | undefined {
  for (const site of codeOf(node)) {
    const way = wayOut(site.script);
    if (!way) continue;
    const { span } = locationOf(site, way.span);
    return { kind: 'act', does: `has code that ${way.does}`, keys: ['parameters', ...site.keys], span };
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

function inlineEffect(node: WorkflowNode): Effect | undefined {
  const inner = runsSubWorkflow(node) && inlineWorkflow(node)?.nodes;
  const cause = inner && furthestOf(inner);
  if (!cause) return undefined;
  const { kind, does } = effectOf(cause);
  return {
    kind,
    does: `runs a workflow in which "${cause.name}" ${does}`,
    keys: ['parameters', 'workflowJson'],
  };
}

function furthestOf(nodes: readonly WorkflowNode[]): WorkflowNode | undefined {
  return FURTHEST_FIRST.map((kind) => nodes.find((node) => effectOf(node).kind === kind)).find(Boolean);
}

const RUNS_WORKFLOW = 'runs another workflow, which can do anything';
const USES_MCP = 'calls the tools of an MCP server';

const WORDING = new Map([
  [`${BASE}httpRequest`, 'makes an HTTP request'],
  [`${LANGCHAIN}toolHttpRequest`, 'lets a model make HTTP requests'],
  [`${BASE}graphql`, 'makes a GraphQL request'],
  [`${BASE}executeCommand`, 'runs a command on the host'],
  [`${BASE}respondToWebhook`, "sends a response to the webhook's caller"],
  [`${BASE}executeWorkflow`, RUNS_WORKFLOW],
  [`${LANGCHAIN}toolWorkflow`, RUNS_WORKFLOW],
  [`${LANGCHAIN}retrieverWorkflow`, RUNS_WORKFLOW],
  [`${LANGCHAIN}mcpClient`, USES_MCP],
  [`${LANGCHAIN}mcpClientTool`, USES_MCP],
]);

const typeEffect = fact((known: KnownType): Effect | undefined => {
  const { type, description } = known;
  const isChosen = !TYPE_EFFECTS.has(type) && byName(description.parameters).has(selectorOf(known));
  const kind = isChosen ? undefined : operationEffect(type, () => undefined)?.kind;
  return kind && { kind, does: WORDING.get(type) ?? `uses ${description.label}`, keys: TYPE };
});

function chosenEffect(node: WorkflowNode, known: KnownType): Effect {
  const name = selectorOf(known);
  const keys = own(node.parameters, name) === undefined ? TYPE : ['parameters', name];
  const declaration = declarationIn(topLevel(node)!, name);
  const operation = parameter(node, name);
  const offered = typeof operation === 'string' && (declaration?.options?.includes(operation) ?? true);
  const kind = offered ? operationEffect(known.type, settingOf(node))?.kind : undefined;
  const label = `${known.description.label} (${operationOf(node) ?? 'no operation'})`;
  if (!kind)
    return { kind: 'unknown', does: `uses an operation that flowlatch does not know, ${label}`, keys };
  return { kind, does: `uses ${label}`, keys };
}
