import type { JsonObject } from '../common/json.ts';
import type { OnError } from '../export/workflow.ts';
import type { Fields } from './shape.ts';
import type { Trail } from './step.ts';

/** The Settings tab of a node, by n8n's own keys. */
export interface TabSettings {
  readonly disabled?: boolean;
  readonly alwaysOutputData?: boolean;
  readonly executeOnce?: boolean;
  readonly retryOnFail?: boolean;
  readonly maxTries?: number;
  readonly waitBetweenTries?: number;
  /** How older exports spell `onError: 'continueRegularOutput'`. */
  readonly continueOnFail?: boolean;
  readonly notes?: string;
  readonly notesInFlow?: boolean;
  readonly webhookId?: string;
}

export const TAB_SETTINGS = {
  disabled: 'boolean',
  alwaysOutputData: 'boolean',
  executeOnce: 'boolean',
  retryOnFail: 'boolean',
  maxTries: 'number',
  waitBetweenTries: 'number',
  continueOnFail: 'boolean',
  notes: 'string',
  notesInFlow: 'boolean',
  webhookId: 'string',
} as const satisfies Record<keyof TabSettings, string>;

/** The kind of connection by which each sort of sub-node is attached. */
export const SLOTS = {
  model: 'ai_languageModel',
  memory: 'ai_memory',
  tools: 'ai_tool',
  outputParser: 'ai_outputParser',
  embeddings: 'ai_embedding',
  document: 'ai_document',
  textSplitter: 'ai_textSplitter',
  vectorStore: 'ai_vectorStore',
  retriever: 'ai_retriever',
  reranker: 'ai_reranker',
} as const;

export type Slot = keyof typeof SLOTS;

/** A model, tool, memory or the like. One value is one node, however many nodes use it. */
export interface SubNode<Fits extends Slot = Slot> {
  readonly name: string;
  readonly trail: Trail;
  /** Of a chat model, as `chatModel()` spells it. */
  readonly provider?: string;
  /** A model whose reply Basic LLM Chain parses. */
  readonly givesJson?: boolean;
  /** Of a `parser()`, the fields that it gives. */
  readonly parses?: Fields;
  readonly fits?: (slot: Fits) => void;
}

declare const PARSED: unique symbol;

export interface Parser<Parsed> extends SubNode<'outputParser'> {
  readonly [PARSED]: Parsed;
}

export type SubNodes = { readonly [Name in Slot]?: SubNode<Name> | readonly SubNode<Name>[] };

export type Credential = string | { readonly id: string | null; readonly name: string };

export interface NodeSettings extends TabSettings, SubNodes {
  /** By credential type: the credential's name in n8n. Never the key itself. */
  readonly credentials?: Readonly<Record<string, Credential>>;
  readonly onError?: OnError;
  /** Parameters that the catalog does not list, written beside the others. */
  readonly untypedParameters?: object;
  /** Further keys of the node's JSON, written as they are. */
  readonly untypedSettings?: JsonObject;
}

/** For the short forms, which otherwise write the first of their versions. */
export interface Versioned<Versions extends readonly number[]> {
  readonly version?: Versions[number];
}
