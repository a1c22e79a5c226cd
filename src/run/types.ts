import type { JsonObject } from '../common/json.ts';
import type { ColumnType } from '../nodes/tables.ts';

/** What a model answers: its text, or the HTTP status of a failed call. */
export type Reply = string | { readonly status: number };

export interface ModelRequest {
  /** The chain that asks. */
  readonly node: string;
  /** How many calls came before this one in the run. */
  readonly index: number;
  readonly prompt: string;
  /** The chat messages that go before the prompt. */
  readonly messages: readonly { readonly role: string; readonly text: string }[];
}

export interface ModelCall extends ModelRequest {
  readonly reply: Reply;
}

/** One reply for each call, the last repeating, or a function that answers each call. */
export type Replies = readonly Reply[] | ((request: ModelRequest) => Reply);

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

/** A file of n8n's, as text, as bytes or as parsed JSON. */
export type ExportSource = string | Uint8Array | object;

export interface RunOptions {
  /** A saved execution, whose input and replies are used unless `input` or `replies` is given. */
  readonly replay?: ExportSource;
  readonly replies?: Replies;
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
  /** What the run met and does not model. */
  readonly unsupported?: { readonly node: string; readonly feature: string };
  readonly route: readonly Step[];
  readonly modelCalls: number;
  readonly calls: readonly ModelCall[];
  /** By table name, without the `id` and the dates that n8n adds. */
  readonly rows: Readonly<Record<string, Row[]>>;
}
