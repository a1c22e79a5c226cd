import { isBuiltIn, knownType, type KnownType } from '../catalog/catalog.ts';
import { byName, declarationIn, parameter, topLevel } from '../catalog/parameters.ts';
import { fact } from '../fact.ts';
import { valueAt, type JsonPath } from '../json.ts';
import { codeOf, locationOf, type Location } from '../script/sites.ts';
import { inlineWorkflow } from '../sub-workflow.ts';
import { BASE, LANGCHAIN, parameterPath, type WorkflowNode } from '../workflow.ts';
import { wayOut } from './code.ts';
import { operationEffect, operationParameter } from './operations.ts';
import { onlyReads } from './sql.ts';
import { TYPE_EFFECTS, type EffectKind } from './types.ts';

/** The furthest that a node reaches. Its location is the setting that decides this. */
export interface Effect extends Location {
  readonly kind: EffectKind | 'unknown';
  /** Completes a sentence that starts with the node's name, such as "uses Gmail (message: send)". */
  readonly does: string;
}

export const effectOf: (node: WorkflowNode) => Effect = fact((node): Effect => {
  const known = knownType(node);
  const path = [...node.path, 'type'];
  // A team's own description gives a community node's parameters, and cannot vouch for what its code does.
  if (!known || !isBuiltIn(known.type))
    return { kind: 'unknown', does: `is of a type that flowlatch does not know, ${node.type}`, path };
  if (known.variant === 'approvalTool')
    return { kind: 'act', does: `asks a person through ${known.description.label}`, path };
  // A trigger starts a run, and does nothing in it.
  if (known.description.trigger) return { kind: 'none', does: 'starts the workflow', path };
  return (
    codeEffect(node) ??
    builtInToolEffect(node) ??
    inlineEffect(node) ??
    typeEffect(node, known) ??
    chosenEffect(node, known)
  );
});

/** The node's operation as `resource: operation`, with defaults filled in. Undefined where its type has none. */
export function operationOf(node: WorkflowNode): string | undefined {
  const chosen = [
    parameter(node, 'resource'),
    parameter(node, operationParameter(knownType(node)?.type ?? '')),
  ];
  return chosen.filter((part) => typeof part === 'string').join(': ') || undefined;
}

function codeEffect(node: WorkflowNode): Effect | undefined {
  for (const site of codeOf(node)) {
    const way = wayOut(site.script);
    if (way) return { kind: 'act', does: `has code that ${way.does}`, ...locationOf(site, way.span) };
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

function builtInToolEffect(node: WorkflowNode): Effect | undefined {
  if (!node.type.startsWith(LANGCHAIN)) return undefined;
  const keys = BUILT_IN_TOOLS.find(
    (keys) => valueAt(node.parameters, keys) && parameter(node, keys[0] as string),
  );
  if (!keys) return undefined;
  const tool = keys[1] || (valueAt(node.parameters, keys) as string);
  return {
    kind: 'act',
    does: `lets the model use its built-in tool ${tool}`,
    path: parameterPath(node, ...keys),
  };
}

const FURTHEST_FIRST = ['act', 'unknown', 'read', 'store', 'model', 'none'] as const;

function inlineEffect(node: WorkflowNode): Effect | undefined {
  const inner = inlineWorkflow(node)?.nodes ?? [];
  for (const kind of FURTHEST_FIRST) {
    const cause = inner.find((candidate) => effectOf(candidate).kind === kind);
    if (!cause) continue;
    const does = `runs a workflow in which "${cause.name}" ${effectOf(cause).does}`;
    return { kind, does, path: parameterPath(node, 'workflowJson') };
  }
  return undefined;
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

function typeEffect(node: WorkflowNode, { type, description }: KnownType): Effect | undefined {
  const kind = TYPE_EFFECTS.get(type);
  return (
    kind && { kind, does: WORDING.get(type) ?? `uses ${description.label}`, path: [...node.path, 'type'] }
  );
}

function chosenEffect(node: WorkflowNode, { type, description }: KnownType): Effect {
  const name = operationParameter(type);
  const path = name in node.parameters ? parameterPath(node, name) : [...node.path, 'type'];
  // The first Discord node could only post.
  if (!byName(description.parameters).has(name))
    return { kind: 'act', does: `uses ${description.label}`, path };

  const declaration = declarationIn(topLevel(node)!, name);
  const operation = parameter(node, name);
  const offered = typeof operation === 'string' && (declaration?.options?.includes(operation) ?? true);
  const kind = offered ? operationEffect(type, operation) : undefined;
  const label = `${description.label} (${operationOf(node) ?? 'no operation'})`;
  if (!kind)
    return { kind: 'unknown', does: `uses an operation that flowlatch does not know, ${label}`, path };
  return { kind: kindOfQuery(node, operation as string) ?? kind, does: `uses ${label}`, path };
}

/** Where the operation runs the user's own query, the query decides. */
function kindOfQuery(node: WorkflowNode, operation: string): EffectKind | undefined {
  if (operation !== 'executeQuery' && operation !== 'execute' && operation !== 'aggregate') return undefined;
  const query = parameter(node, 'query') ?? parameter(node, 'sqlQuery');
  if (typeof query !== 'string') return undefined;
  const reads = operation === 'aggregate' ? !/\$out\b|\$merge\b|^=\s*\{\{/.test(query) : onlyReads(query);
  return reads ? 'read' : 'act';
}

/** What the node's type and operation do, whatever its code, tools or query add to that. */
export function declaredEffect(node: WorkflowNode): Effect['kind'] {
  const known = knownType(node);
  if (!known || !isBuiltIn(known.type)) return 'unknown';
  if (known.description.trigger) return 'none';
  return (
    TYPE_EFFECTS.get(known.type) ??
    (effectOf(node).kind === 'act' ? chosenEffect(node, known) : effectOf(node)).kind
  );
}
