// What a node is and does, whatever its type and version. Analyses, rules and commands read this, and name no type.
import type { Json, JsonObject, JsonPath } from '../common/json.ts';
import type { Span } from '../export/location.ts';
import type { WorkflowNode } from '../export/workflow.ts';
import type { Value } from '../script/values/value.ts';
import type { Action, EffectKind } from './operations/table.ts';

export interface Description {
  /** What its type and operation do. `effectOf` adds what its code and sub-workflow do. */
  readonly effect: Effect;
  readonly output: Output;
  /** How many items leave, for those that arrive. */
  readonly count: 'same' | 'one' | 'several';
  /** The names of the files that leave with an item. */
  readonly files: 'same' | 'unknown' | readonly string[];
  /** The names of its outputs, where its own settings make them. */
  readonly outputLabels?: readonly string[];
  /** What some of its parameters are used as, by name. */
  readonly uses?: Readonly<Record<string, Use>>;
  /** The parameters in which it fills in `{{ }}` without expression mode, besides those that the catalog shows. */
  readonly fillsBraces?: readonly string[];
  readonly code?: readonly Code[];
  /** Whether its code runs once, and has to return the items, or once for each item. */
  readonly runsCode?: 'once' | 'for each';
  readonly branches?: Branches;
  /** It picks an output by what a model makes of a text. */
  readonly judges?: true;
  /** One item can leave by several of its outputs. */
  readonly takesEveryOutput?: boolean;
  readonly batches?: Batches;
  readonly merge?: Merge;
  readonly trigger?: Trigger;
  readonly model?: Model;
  readonly question?: Question;
  readonly subWorkflow?: SubWorkflow;
  readonly request?: Request;
  /** It answers whoever started the run. With `item`, the answer is the item that arrives. */
  readonly responds?: 'settings' | 'item';
  readonly respondsWithoutData?: boolean;
  /** It adds rows to a store that has no unique keys. */
  readonly insert?: Insert;
  /** It looks at what is stored or was seen before, so that what follows may get only new items. */
  readonly findsKnown?: boolean;
  /** When it puts out no item for one that arrives, and the run still succeeds. */
  readonly givesNothing?: 'nothing found' | 'no category';
  readonly memory?: Memory;
  /** A setting that n8n accepts, and that is still blank, an example or mistyped, so the node is of no use. */
  readonly unfilled?: Unfilled;
}

/** The furthest that a node reaches. */
export interface Effect {
  readonly kind: EffectKind | 'unknown';
  /** What an outside action does to its owner. */
  readonly action?: Action;
  /** Completes a sentence that starts with the node's name, such as "uses Gmail (message: send)". */
  readonly does: string;
  /** The setting that decides this, from the node. */
  readonly keys: JsonPath;
  readonly span?: Span;
}

/** How the fields of the items that leave follow from those that arrive. */
export type Output =
  | { readonly kind: 'same' }
  | Edit
  | { readonly kind: 'own'; readonly value: Value }
  /** What its code or its sub-workflow returns. */
  | { readonly kind: 'returned' }
  /** Anything that arrives, or that its settings read, can be in any field. */
  | { readonly kind: 'unknown' };

export interface Edit {
  readonly kind: 'edit';
  readonly keeps:
    'all' | 'none' | { readonly only: readonly FieldPath[] } | { readonly except: readonly FieldPath[] };
  readonly assignments: readonly Assignment[];
  /** For a node whose job is to pick fields, the setting that keeps all the others too, and how to turn it off. */
  readonly passThrough?: { readonly key: string; readonly remedy: string };
}

export type FieldPath = readonly string[];

export interface Assignment {
  /** Empty to spread the value over the item. Undefined where an expression gives the name. */
  readonly path: FieldPath | undefined;
  readonly from:
    | { readonly setting: Json | undefined }
    /** A field of the input, one element of it, or the list of it over all items. */
    | { readonly field: FieldPath; readonly as: 'itself' | 'element' | 'list' }
    /** Something made of all that the node's settings read: their text, or only a figure such as a hash. */
    | { readonly allSettings: 'text' | 'figure' }
    | { readonly value: Value };
  /** What n8n converts the value to. */
  readonly type?: 'string' | 'number' | 'boolean' | 'array' | 'object';
}

export type Use = 'prompt' | 'sql' | 'shell' | 'code' | 'address' | 'recipient' | 'json' | 'file';

/** A parameter that holds a program. */
export interface Code {
  readonly keys: JsonPath;
  readonly language: 'javascript' | 'python';
  /** Its `item` is the item's fields, and so is what it returns. */
  readonly itemIsFields?: true;
}

/** The output of the items that a node discards. */
export const NOWHERE = -1;

export interface Branches {
  /** An item leaves by the first rule that it fits, or with `takesEveryOutput` by each. */
  readonly rules: readonly {
    readonly output: number;
    readonly conditions: readonly Condition[];
    readonly needsAll: boolean;
  }[];
  /** The output of an item that fits no rule. */
  readonly otherwise: number;
}

export interface Condition {
  readonly left: Json | undefined;
  readonly test:
    'true' | 'exists' | 'filled' | 'equals' | 'less' | 'greater' | 'contains' | 'regex' | 'other';
  readonly isNegated: boolean;
  readonly right: Json | undefined;
  /** The type that the left side must have, where n8n converts nothing. */
  readonly strictType?: 'string' | 'number' | 'boolean' | 'array' | 'object';
}

export interface Batches {
  /** The output on which it hands out each batch. The other one is `done`. */
  readonly output: number;
  readonly size: Json | undefined;
  /** Whenever this comes to `true`, it takes what arrives as a new list. */
  readonly reset: Json | undefined;
}

export interface Merge {
  /** It makes one item from one of each input, and so waits for all of them. */
  readonly pairs: boolean;
  /** It puts out nothing when one of its inputs gets no item. */
  readonly needsEveryInput: boolean;
  /** It pairs the items whose fields match, which is of use only for lists. */
  readonly matchesFields: boolean;
  /** It puts out the items of one input after those of another. */
  readonly appends: boolean;
  /** The only input whose fields it keeps. */
  readonly keptInput?: number;
}

export interface Trigger {
  /** `bot` and `mail` are set off by a message. `event` is any other thing that happens in an app. */
  readonly kind:
    'manual' | 'schedule' | 'workflow' | 'webhook' | 'form' | 'chat' | 'mcp' | 'bot' | 'mail' | 'event';
  /** If anyone who knows its address can set it off, the setting that would prevent that, and what to choose there. */
  readonly openUnless?: {
    readonly keys: JsonPath;
    readonly remedy: string;
    /** Most of those who use it mean it to be open. */
    readonly isForStrangers?: true;
  };
  /** Only someone who can open the editor can set it off. */
  readonly isOwnersAlone?: boolean;
  /** Strangers write some of its fields and the app writes the others, and we do not know which. */
  readonly isPartlyStrangers?: true;
  /** Its caller gets whatever the last node puts out. */
  readonly returnsLastItem?: boolean;
  /** Its caller gets only what a responding node sends. */
  readonly needsResponder?: boolean;
  /** It takes no method but GET and HEAD, whose requests seldom have a body. */
  readonly takesOnlyGet?: boolean;
}

export interface Model {
  /** Only `text` is a reply. A classifier's `choice` picks an output. */
  readonly gives: 'text' | 'choice' | 'media';
  /** How many questions it puts for one item, when each is answered well at once. */
  readonly questions: number;
  /** Why there is no limit to them. Completes a sentence that starts with the node's name. */
  readonly unlimited?: string;
  /** The settings that multiply its questions. */
  readonly repeats: readonly Repeat[];
  /** A parser or the provider holds the reply to a schema. */
  readonly hasSchema?: boolean;
  /** The prompt that the author wrote, or `chatInput` where it takes that field of its input. */
  readonly prompt?: JsonPath | 'chatInput';
  /** It is given something besides its prompt: a tool, a memory or a file that its settings name. */
  readonly hasOtherInput?: boolean;
  /** It is shown the pictures that arrive. */
  readonly seesFiles?: boolean;
}

/** A setting that makes a node call a model more often than the canvas shows. */
export interface Repeat {
  readonly cause: 'retry' | 'fallback' | 'auto-fix' | 'iterations' | 'pages' | 'code';
  /** What it multiplies the calls by. Infinite where nothing limits it. */
  readonly times: number;
  /** Only a model that misbehaves gets there, so it belongs in the ceiling and in no finding. */
  readonly isUnlikely?: boolean;
  /** The node that has the setting: the one that calls the model, or its output parser. */
  readonly node: WorkflowNode;
  readonly path: JsonPath;
  readonly span?: Span;
  /** What to do about it. */
  readonly remedy: string;
}

/** The node stops the run until a person answers. */
export interface Question {
  /** The run goes on after a yes or not at all. */
  readonly resumesOnlyOnYes: boolean;
  /** When its time is up, it lets the item through with no answer. */
  readonly canTimeOut: boolean;
}

export interface SubWorkflow {
  /** Of a stored workflow, as it is written. */
  readonly id?: string;
  /** A workflow that the node holds as JSON. */
  readonly inline?: Json;
  /** The item that the other workflow starts with. */
  readonly input: Output;
}

export interface Insert {
  /** The operation that would update the row instead, as the editor names it. */
  readonly upsert: string;
  /** The columns that are mapped by hand, with their settings. */
  readonly cells: JsonObject;
  /** Where `cells` is among its parameters. */
  readonly keys: JsonPath;
}

export interface Request {
  /** Undefined where an expression gives it. */
  readonly method: string | undefined;
  /** A model fills in parts of it, without `$fromAI`. */
  readonly hasPlaceholders?: boolean;
  /** The setting in which one of those parts is in the host of the address. */
  readonly hostPlaceholder?: JsonPath;
}

/** It keeps an agent's conversations, each under a key. */
export interface Memory {
  /** The setting that gives the key. Undefined where it takes the `sessionId` of its input, or of a Chat Trigger. */
  readonly key: string | undefined;
}

export interface Unfilled {
  readonly keys: JsonPath;
  /** Completes a sentence that starts with the node's name. */
  readonly problem: string;
  readonly remedy: string;
}
