import { groupBy } from '../common/group-by.ts';
import type { Json } from '../common/json.ts';
import { isStickyNote, type Workflow, type WorkflowNode } from '../export/workflow.ts';
import { topLevel } from '../nodes/catalog/parameters.ts';
import { typeLabel } from '../nodes/catalog/type-label.ts';
import { credentialNeeds, credentialsOf } from '../nodes/credentials.ts';
import { describe } from '../nodes/describe.ts';
import type { Effect, Trigger } from '../nodes/description.ts';
import { effectOf } from '../nodes/effect.ts';
import { asksModel, modelNameOf, modelsOf, repeatsOf, repeatText } from '../nodes/models.ts';
import { isSubNode } from '../nodes/ports.ts';
import { calledWorkflow, partsOf } from '../nodes/sub-workflow.ts';
import { tablesOf, type Table } from '../nodes/tables.ts';
import { isTrigger } from '../nodes/triggers.ts';
import { destinationsOf } from './hosts.ts';
import { callCeiling } from './loops/ceiling.ts';
import { callsOfNode } from './loops/model-calls.ts';
import type { Mask } from './secrets/mask.ts';

/** What a reviewer asks about a workflow. It is plain data, with nodes by name and every secret masked. */
export interface Summary {
  readonly name: string | null;
  readonly active: boolean;
  /** Without sticky notes. */
  readonly nodeCount: number;
  readonly triggers: readonly Start[];
  readonly models: readonly ModelStep[];
  readonly reads: readonly Step[];
  /** Writes to n8n's own tables and stores. */
  readonly stores: readonly Step[];
  readonly actions: readonly Step[];
  /** Nodes of which flowlatch cannot tell what they do. */
  readonly unknown: readonly Step[];
  /** Null stands for an address that is worked out at run time. */
  readonly hosts: readonly Needed<{ host: string | null }>[];
  readonly credentials: readonly Needed<{ type: string; name: string | null }>[];
  /** Nodes that may need credentials beyond those. */
  readonly credentialsUnknownFor: readonly string[];
  readonly tables: readonly Needed<Omit<Table, 'nodes'>>[];
  /** For one item. Null where nothing bounds it. */
  readonly maxModelCalls: number | null;
  /** Why there is no bound, and what the number leaves out. */
  readonly callNotes: readonly string[];
}

export interface Step {
  readonly node: string;
  readonly does: string;
  readonly disabled: boolean;
}

export interface Start extends Step {
  /** Who or what can set it off, in words. */
  readonly startedBy: string;
  /** Anyone who finds it can set it off. */
  readonly isOpen: boolean;
}

export interface ModelStep {
  readonly node: string;
  readonly models: readonly { readonly provider: string; readonly model: string | null }[];
  /** For one run of this node on one item. */
  readonly maxCalls: number | null;
  /** The settings that multiply its calls. */
  readonly repeats: readonly string[];
}

type Needed<T> = Readonly<T> & { readonly nodes: readonly string[] };

/** Takes the `maskFor` of the file that the workflow came from. */
export function summarize(workflow: Workflow, mask: Mask): Summary {
  const everyWorkflow = partsOf(workflow);
  const nodes = everyWorkflow.flatMap(({ nodes }) => nodes);
  const having = (kind: Effect['kind']): Step[] =>
    nodes
      .filter((node) => effectOf(node).kind === kind && !isTrigger(node) && !calledWorkflow(node))
      .map((node) => toStep(node, effectOf(node).does));
  const calls = callCeiling(workflow);
  const summary: Summary = {
    name: workflow.name ?? null,
    active: workflow.json.active === true,
    nodeCount: workflow.steps.length,
    triggers: workflow.nodes.filter(isTrigger).map(toStart),
    models: nodes.filter((node) => asksModel(node) && (!isSubNode(node) || isTool(node))).map(toModelStep),
    reads: having('read'),
    stores: having('store'),
    actions: having('act'),
    unknown: having('unknown'),
    hosts: needs(nodes, (node) => destinationsOf(node).map(({ host }) => ({ host: host ?? null }))),
    credentials: needs(nodes, credentialNeeds),
    credentialsUnknownFor: nodes.filter(hidesCredentials).map(({ name }) => name),
    tables: everyWorkflow
      .flatMap(tablesOf)
      .map((table) => ({ ...table, nodes: table.nodes.map(({ name }) => name) })),
    maxModelCalls: finite(calls.most),
    callNotes: calls.notes,
  };
  return JSON.parse(JSON.stringify(summary), (_, value: Json) =>
    typeof value === 'string' ? mask(value) : value,
  ) as Summary;
}

/** The lesson's ceiling on a day's usage. A figure is null where the calls have no bound. */
export interface Ceiling {
  readonly itemsPerDay: number;
  readonly tokensPerCall?: number;
  readonly callsPerDay: number | null;
  readonly tokensPerDay?: number | null;
}

export function usageCeiling(
  { maxModelCalls }: Summary,
  itemsPerDay: number,
  tokensPerCall?: number,
): Ceiling {
  const callsPerDay = maxModelCalls === null ? null : itemsPerDay * maxModelCalls;
  if (tokensPerCall === undefined) return { itemsPerDay, callsPerDay };
  return {
    itemsPerDay,
    tokensPerCall,
    callsPerDay,
    tokensPerDay: callsPerDay === null ? null : callsPerDay * tokensPerCall,
  };
}

function toStep({ name, disabled }: WorkflowNode, does: string): Step {
  return { node: name, does, disabled };
}

/** Who can set off each kind of trigger, and who can where it is open. */
const STARTERS: Record<Trigger['kind'], readonly [closed: string, open?: string]> = {
  manual: ['a person in the editor'],
  schedule: ['the clock'],
  workflow: ['another workflow'],
  webhook: ['callers that it authenticates', 'anyone who has its address'],
  mcp: ['clients that it authenticates', 'anyone who has its address'],
  form: ['people that it authenticates', 'anyone who has its link'],
  chat: ['people who are logged in', 'anyone who has its link'],
  bot: ['people in the chats that it listens to', 'anyone who writes to it'],
  mail: ['anyone who can send mail to the mailbox'],
  event: ['whoever can cause that event'],
};

function toStart(node: WorkflowNode): Start {
  const { kind, openUnless } = describe(node).trigger!;
  const [closed, open = 'anyone'] = STARTERS[kind];
  return {
    ...toStep(node, typeLabel(node)),
    startedBy: openUnless ? open : closed,
    isOpen: !!openUnless || kind === 'mail',
  };
}

/** Shared exports often have their credentials taken out, and then only a node's type says what it needs. */
function hidesCredentials(node: WorkflowNode): boolean {
  if (describe(node).subWorkflow) return !calledWorkflow(node);
  return !isStickyNote(node) && !topLevel(node) && credentialsOf(node).length === 0;
}

function isTool({ outgoing }: WorkflowNode): boolean {
  return outgoing.some(({ kind }) => kind === 'ai_tool');
}

function finite(amount: number): number | null {
  return Number.isFinite(amount) ? amount : null;
}

function toModelStep(node: WorkflowNode): ModelStep {
  const attached = modelsOf(node).filter((model) => !model.disabled && modelsOf(model).length === 0);
  const models = (attached.length > 0 ? attached : [node]).map((model) => ({
    provider: destinationsOf(model)[0]?.host ?? typeLabel(model),
    model: modelNameOf(model),
  }));
  return {
    node: node.name,
    models: [...new Map(models.map((model) => [JSON.stringify(model), model])).values()],
    maxCalls: finite(callsOfNode(node)),
    repeats: repeatsOf(node).map(repeatText),
  };
}

/** Gathers what the nodes need, with the nodes that need each. */
function needs<T>(nodes: readonly WorkflowNode[], needsOf: (node: WorkflowNode) => T[]): Needed<T>[] {
  const all = nodes.flatMap((node) => needsOf(node).map((need) => ({ need, user: node.name })));
  return [...groupBy(all, ({ need }) => JSON.stringify(need)).values()].map((same) => ({
    ...same[0]!.need,
    nodes: [...new Set(same.map(({ user }) => user))],
  }));
}
