import type { Json, JsonObject } from '../common/json.ts';
import type { ExportSource } from '../export/read.ts';
import type { ColumnType } from '../nodes/tables.ts';

/** A model's wish to use a tool, by the name that the model knows or by its node's name. */
export interface ToolCall {
  readonly tool: string;
  readonly input?: JsonObject;
}

/** What a model answers: its text, one or several tool calls, or the HTTP status of a failed call. */
export type Reply = string | ToolCall | readonly ToolCall[] | { readonly status: number };

export interface ToolOffer {
  readonly name: string;
  readonly description: string;
  /** A JSON Schema of its input. */
  readonly parameters: JsonObject;
}

export interface ToolUse extends Required<ToolCall> {
  readonly result: string;
}

export interface ModelRequest {
  /** The node that asks. */
  readonly node: string;
  /** How many calls came before this one in the run. */
  readonly index: number;
  readonly prompt: string;
  /** The chat messages that go before the prompt. */
  readonly messages: readonly { readonly role: string; readonly text: string }[];
  /** The tools that the model may call. */
  readonly tools?: readonly ToolOffer[];
  /** What follows the prompt: the tools that the model has called so far, and what they gave. */
  readonly toolUses?: readonly ToolUse[];
  /** The reply has to be JSON, which fits the JSON Schema if there is one. */
  readonly format?: { readonly type: 'json'; readonly schema?: JsonObject };
}

export interface ModelCall extends ModelRequest {
  readonly reply: Reply;
}

/** One reply for each call, the last repeating, or a function that answers each call. */
export type Replies = readonly Reply[] | ((request: ModelRequest) => Reply | Promise<Reply>);

/** One call of a node that is answered. */
export interface Sent {
  readonly node: string;
  /** With defaults filled in and expressions worked out. */
  readonly parameters: JsonObject;
  /** What the model passed to a tool, or the fields of an item that the node maps automatically. */
  readonly input?: JsonObject;
}

export interface AnswerRequest extends Sent {
  /** How many calls of this node came before. */
  readonly index: number;
  /** The item that the call is made for. */
  readonly item: JsonObject;
}

/** An object is one item, a list is several, and `{ $error }` is a failure. For HTTP Request it is the response's body. */
export type Answer = Json;

/** One answer for each call, the last repeating, or a function. One that gives `undefined` has no answer. */
export type NodeAnswers =
  readonly Answer[] | ((request: AnswerRequest) => Answer | undefined | Promise<Answer | undefined>);

/** By node name, or `*` for any other node that is not computed. */
export type Answers = Readonly<Record<string, NodeAnswers>>;

/** What the caller of a webhook gets. */
export interface WebhookResponse {
  readonly status: number;
  readonly headers: JsonObject;
  readonly body?: Json;
}

export type Cell = string | number | boolean | null;
export type Row = Record<string, Cell>;

export interface TableSetup {
  /** Left out, they are the lesson's, or else those that the workflow's nodes list. */
  readonly columns?: Readonly<Record<string, ColumnType>>;
  readonly rows?: readonly Row[];
}

export interface Limits {
  /** Work is counted and not timed: a second is about what a laptop does in one. */
  readonly seconds: number;
  /** How often nodes run, in all. */
  readonly steps: number;
  /** The size of all items, prompts and values that the run makes, in characters. */
  readonly output: number;
}

export interface RunOptions {
  /** A saved execution, whose input, replies and answers are used where none are given. */
  readonly replay?: ExportSource;
  readonly replies?: Replies;
  /** A function by itself answers every node that is not computed. */
  readonly answers?: Answers | Exclude<NodeAnswers, readonly Answer[]>;
  /** The name of the trigger to start from. */
  readonly start?: string;
  /** What `$env` holds. The machine's own environment is never read. */
  readonly env?: Readonly<Record<string, string>>;
  /** What `$vars` holds. */
  readonly vars?: Readonly<Record<string, string>>;
  /** Stops the clock at this moment, so that only waits move it. Text is an ISO date, in UTC unless it has a zone. */
  readonly now?: string | Date;
  /** The workflows that this one can call by id. */
  readonly workflows?: readonly ExportSource[];
  /** Items to use in place of the workflow's own input. */
  readonly input?: readonly JsonObject[];
  readonly tables?: Readonly<Record<string, TableSetup>>;
  readonly limits?: Partial<Limits>;
}

/** One run of one node. */
export interface Step {
  readonly node: string;
  /** The items that left by each output. None if the node stopped the run. */
  readonly outputs: readonly (readonly JsonObject[])[];
  readonly pinned: boolean;
  /** The route of each sub-workflow that it ran. */
  readonly subRoutes?: readonly (readonly Step[])[];
}

export interface RunError {
  /** `node` and `model` are failures that n8n would report. `limit` is a run that was cut off, such as an endless loop. */
  readonly kind: 'node' | 'model' | 'limit';
  readonly limit?: 'time' | 'memory' | 'stack' | 'steps' | 'output';
  readonly node: string;
  readonly message: string;
}

export interface RunResult {
  readonly status: 'success' | 'error' | 'waiting' | 'unsupported';
  readonly error?: RunError;
  /** What the run met and does not model, or a node that lacks an answer. */
  readonly unsupported?: {
    readonly node: string;
    readonly feature: string;
    /** For a node that lacks an answer, an entry of `answers` to fill in. */
    readonly entry?: Readonly<Record<string, readonly Answer[]>>;
  };
  /** Where n8n may do otherwise, as for a node that is not set up, or for columns that the run had to assume. */
  readonly warnings?: readonly string[];
  readonly route: readonly Step[];
  readonly modelCalls: number;
  readonly calls: readonly ModelCall[];
  readonly sent: readonly Sent[];
  /** What the first Respond to Webhook node answered. */
  readonly response?: WebhookResponse;
  /** By table name, without the `id` and the dates that n8n adds. */
  readonly rows: Readonly<Record<string, Row[]>>;
}
