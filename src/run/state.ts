import type { JsonObject } from '../common/json.ts';
import type { Workflow, WorkflowNode } from '../export/workflow.ts';
import type { Spend } from './limits.ts';
import type { Meter } from './meter.ts';
import type { Sandbox } from './sandbox/sandbox.ts';
import type { NodeError } from './stops.ts';
import type { Tables } from './tables/tables.ts';
import type { ModelCall, ModelRequest, RunOptions, Sent, Step, WebhookResponse } from './types.ts';
import type { Work } from './work.ts';

/** Items, links and sources have n8n's own shape, since a Code node can read and return them. */
export interface Item {
  readonly json: JsonObject;
  /** Files by name. Each has its content as base64 in `data`, and details such as `mimeType`. */
  readonly binary?: Readonly<Record<string, JsonObject>>;
  readonly pairedItem?: Link | number | readonly (Link | number)[];
}

/** The input item that an output item came from. */
export interface Link {
  readonly item: number;
  readonly input?: number;
  /** Loop Over Items hands out items that came in during an earlier run. */
  readonly sourceOverwrite?: Source;
}

export interface Source {
  readonly previousNode: string;
  readonly previousNodeOutput: number;
  readonly previousNodeRun: number;
}

/** The items on each of a node's inputs or outputs. */
export type Ports = readonly (readonly Item[])[];

/** A node that is due, with what reached it. */
export interface Task {
  readonly node: WorkflowNode;
  readonly inputs: Ports;
  readonly sources: readonly (Source | undefined)[];
}

export interface NodeRun {
  readonly outputs: Ports;
  readonly sources: Task['sources'];
}

/** What Loop Over Items remembers between its runs. */
export interface Loop {
  readonly items: readonly Item[];
  readonly source: Source | undefined;
  readonly batchSize: number;
  readonly processed: Item[];
  handedOut: number;
  round: number;
  done: boolean;
}

export interface RunnerOptions extends Omit<RunOptions, 'replay' | 'workflows'> {
  readonly workflows?: readonly Workflow[];
  /** In place of `limits.seconds`, for a caller that sets the clock or adds up the work of several runs. */
  readonly meter?: Meter;
  /** What a node gave in a saved execution, for a run of it that cannot be computed. */
  readonly savedOutputs?: (node: WorkflowNode, runIndex: number) => Ports | undefined;
  /** Whether a node's pinned data is used. Left out, all of it is. */
  readonly keepPin?: (node: WorkflowNode) => boolean;
  /**
   * For a node that stands in a model's place, the field that holds the reply. The node runs as usual, and then each
   * of its items costs a model call and gets the scripted reply in that field.
   */
  readonly replyField?: (node: WorkflowNode) => string | undefined;
}

/** Everything about one run that is under way. */
export interface Run {
  readonly workflow: Workflow;
  readonly options: RunnerOptions;
  /** Another run can take the sandbox while this one waits, so it is set again after each wait. */
  sandbox: Sandbox;
  readonly spend: Spend;
  readonly meter: Meter;
  readonly tables: Tables;
  readonly pins: ReadonlyMap<string, readonly Item[]>;
  readonly history: Map<string, NodeRun[]>;
  readonly loops: Map<string, Loop>;
  readonly staticData: Map<string, JsonObject>;
  readonly route: Step[];
  readonly calls: ModelCall[];
  readonly sent: Sent[];
  readonly warnings: Set<string>;
  /** How often each node was answered, by name. */
  readonly answered: Map<string, number>;
  /** What each chat memory holds, by session. */
  readonly memories: Map<string, ModelRequest['messages'][number][]>;
  /** Runs a sub-workflow, and gives the outputs of its last node, linked to `items` where that can be done. */
  readonly call: (workflow: Workflow, items: readonly Item[]) => Work<Ports>;
  /** Runs a node that is not on the route, such as a tool. */
  readonly execute: Execute;
  /** It is a sub-workflow's run. */
  readonly isCalled: boolean;
  response?: WebhookResponse;
  /** The node that runs now, or ran last. */
  at: WorkflowNode;
  waiting: boolean;
  /** How often `Math.random` was seeded. */
  seeds: number;
  /** An error that the latest node went on from. n8n reports it if no other node runs after it. */
  lingering?: NodeError;
}

/** What a node's code is given. */
export interface Turn extends Task {
  readonly run: Run;
  /** The first input. */
  readonly items: readonly Item[];
  /** On Error is set to go on. */
  readonly continues: boolean;
  /** The `$` names that only some settings have, such as `$response` in those of paging. */
  readonly locals?: JsonObject;
  /** For a node that runs as a tool, what the model passed to it: `$fromAI` reads this. */
  readonly toolInput?: JsonObject;
}

/** A node that asks for a reply or an answer is a generator, since those can come from an async function. */
export type Execute = (turn: Turn) => Ports | Work<Ports>;

export interface Executor {
  readonly execute: Execute;
  /** The nodes of the type that it runs. The others are answered. */
  readonly when?: (node: WorkflowNode) => boolean;
  /** It takes the node's answers itself, and works its output out from them. */
  readonly isAnswered?: true;
}

/** By node type. */
export type Executors = Readonly<Record<string, Execute | Executor>>;
