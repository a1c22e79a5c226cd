import { roomForFacts, type Subject } from '../common/fact.ts';
import { isObject, objectsIn, toNumber, type Json, type JsonObject, type JsonPath } from '../common/json.ts';

export const BASE = 'n8n-nodes-base.';
export const LANGCHAIN = '@n8n/n8n-nodes-langchain.';

export const STICKY_NOTE = `${BASE}stickyNote`;

/** An export as a graph. Every `path` in it starts at `json`. */
export interface Workflow extends Subject {
  readonly json: JsonObject;
  readonly name: string | undefined;
  readonly nodes: readonly WorkflowNode[];
  /** The nodes without the sticky notes, which take no part in a run. */
  readonly steps: readonly WorkflowNode[];
  /** Of two nodes with one name, n8n keeps the later. */
  readonly byName: ReadonlyMap<string, WorkflowNode>;
  readonly connections: readonly Connection[];
  /** Connections with an end that names no node. */
  readonly looseConnections: readonly LooseConnection[];
  /** The parts of `connections` that are not in n8n's form. A target that lacks only its list is a connection too. */
  readonly malformedConnections: readonly JsonPath[];
}

export interface WorkflowNode extends Subject {
  readonly workflow: Workflow;
  readonly json: JsonObject;
  readonly path: JsonPath;
  /** Empty for the sticky notes that have none. */
  readonly name: string;
  readonly type: string;
  readonly version: number;
  /** As written. n8n leaves defaults out, so read a setting with `parameter()`. */
  readonly parameters: JsonObject;
  readonly disabled: boolean;
  readonly incoming: Connection[];
  readonly outgoing: Connection[];
}

export interface Connection {
  readonly from: WorkflowNode;
  readonly to: WorkflowNode;
  /** `main` carries items. The others, such as `ai_tool`, lead from a sub-node to the node that uses it. */
  readonly kind: string;
  readonly output: number;
  readonly input: number;
  /** The `{ node, type, index }` entry. */
  readonly path: JsonPath;
}

export interface LooseConnection extends Omit<Connection, 'from' | 'to'> {
  readonly from: string;
  readonly to: string;
}

/** Takes any JSON that has a workflow's outline, with the oddities of real files. */
export function toWorkflow(json: JsonObject): Workflow {
  const nodes: WorkflowNode[] = [];
  const steps: WorkflowNode[] = [];
  const byName = new Map<string, WorkflowNode>();
  const connections: Connection[] = [];
  const looseConnections: LooseConnection[] = [];
  const malformedConnections: JsonPath[] = [];
  const name = typeof json.name === 'string' ? json.name : undefined;
  const facts = roomForFacts();
  const workflow: Workflow = {
    json,
    name,
    nodes,
    steps,
    byName,
    connections,
    looseConnections,
    malformedConnections,
    facts,
  };

  for (const [entry, index] of objectsIn(json.nodes)) {
    const node = toNode(workflow, entry, index);
    nodes.push(node);
    if (!isStickyNote(node)) steps.push(node);
    if (node.name) byName.set(node.name, node);
  }
  for (const written of writtenConnections(json.connections, malformedConnections)) {
    const from = byName.get(written.from);
    const to = byName.get(written.to);
    if (!from || !to) {
      looseConnections.push(written);
      continue;
    }
    const { kind, output, input, path } = written;
    const connection: Connection = { from, to, kind, output, input, path };
    connections.push(connection);
    from.outgoing.push(connection);
    to.incoming.push(connection);
  }
  return workflow;
}

function toNode(workflow: Workflow, json: JsonObject, index: number): WorkflowNode {
  const { name, type, typeVersion, parameters, disabled } = json;
  return {
    workflow,
    json,
    path: ['nodes', index],
    name: typeof name === 'string' ? name : '',
    type: typeof type === 'string' ? type : '',
    version: toNumber(typeVersion) || 1,
    parameters: isObject(parameters) ? parameters : {},
    disabled: disabled === true,
    incoming: [],
    outgoing: [],
    facts: roomForFacts(),
  };
}

function writtenConnections(sources: Json | undefined, malformed: JsonPath[]): LooseConnection[] {
  const written: LooseConnection[] = [];
  const refuse = (value: Json | undefined, ...keys: JsonPath): void => {
    if (value && Object.keys(value).length > 0) malformed.push(['connections', ...keys]);
  };
  const add = (target: Json | undefined, from: string, kind: string, output: number, at?: number): void => {
    const path =
      at === undefined ? ['connections', from, kind, output] : ['connections', from, kind, output, at];
    if (!isObject(target) || typeof target.node !== 'string') return refuse(target, ...path.slice(1));
    if (at === undefined) malformed.push(path);
    written.push({ from, to: target.node, kind, output, input: toNumber(target.index), path });
  };
  if (!isObject(sources)) return written;
  for (const from in sources) {
    const kinds = sources[from];
    if (!isObject(kinds)) {
      refuse(kinds, from);
      continue;
    }
    for (const kind in kinds) {
      const outputs = kinds[kind];
      if (!Array.isArray(outputs)) {
        refuse(outputs, from, kind);
        continue;
      }
      for (let output = 0; output < outputs.length; output++) {
        const slot = outputs[output];
        if (!Array.isArray(slot)) add(slot, from, kind, output);
        else for (let at = 0; at < slot.length; at++) add(slot[at], from, kind, output, at);
      }
    }
  }
  return written;
}

export function isStickyNote({ type }: WorkflowNode): boolean {
  return type === STICKY_NOTE;
}

/** The path of a parameter, from the workflow. */
export function parameterPath(node: WorkflowNode, ...keys: JsonPath): JsonPath {
  return node.path.concat('parameters', keys);
}

export const ON_ERROR = ['stopWorkflow', 'continueRegularOutput', 'continueErrorOutput'] as const;

export type OnError = (typeof ON_ERROR)[number];

/** The node's On Error setting, which older exports spell `continueOnFail`. */
export function onError({ json }: WorkflowNode): OnError {
  if (json.onError === 'continueErrorOutput' || json.onError === 'continueRegularOutput') return json.onError;
  return json.onError === undefined && json.continueOnFail === true
    ? 'continueRegularOutput'
    : 'stopWorkflow';
}

/** How often n8n tries the node before it gives up. */
export function maxTries({ json }: WorkflowNode): number {
  return json.retryOnFail === true ? Math.min(5, Math.max(2, toNumber(json.maxTries) || 3)) : 1;
}
