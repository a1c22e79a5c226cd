import type { JsonObject } from '../common/json.ts';
import { reach } from '../export/graph.ts';
import type { WorkflowNode } from '../export/workflow.ts';
import type { Scope } from './scope.ts';
import type { NodeSettings } from './settings.ts';
import type { Shape } from './shape.ts';
import { noteMade } from './strays.ts';

/** One kind of node with its arguments: what each file in `nodes/` makes. */
export interface Definition {
  readonly type: string;
  readonly version: number | undefined;
  /** The versions that a short form can write. */
  readonly versions?: readonly number[];
  /** The names of outputs that must each lead somewhere, or be left open on purpose. */
  readonly exits?: readonly string[];
  /** The settings that it takes besides those of any node. */
  readonly options?: readonly string[];
  write(scope: Scope): { parameters: JsonObject; shape: Shape };
  /** Throws if the finished workflow around the node is wrong for it. */
  readonly check?: (node: WorkflowNode) => void;
}

export interface Step {
  readonly name: string;
  readonly definition: Definition;
  readonly settings: NodeSettings;
  readonly isSubNode?: boolean;
}

/** A place that a chain goes on from, and the input of the next node that it will enter. */
export interface End {
  readonly from: string;
  readonly output: number | string;
  readonly input: number;
  /** At the start of a branch, this end stands for whatever leads into that branch. */
  readonly entryOf?: object;
}

export interface Link extends End {
  /** Absent for an output that is left open on purpose. */
  readonly to?: string;
  readonly kind: string;
  /** It was asked for by name, so it may close a loop, and it tells nothing about the next node's input. */
  readonly byName?: boolean;
}

/** One call of the DSL and the calls that it builds on. Nothing in it ever changes. */
export interface Trail {
  readonly step?: Step;
  readonly links: readonly Link[];
  readonly before: readonly Trail[];
  /** Orders the export as the source is written. */
  readonly serial: number;
}

let calls = 0;

export function trail(before: readonly Trail[], links: readonly Link[] = [], step?: Step): Trail {
  const made = { step, links, before, serial: calls++ };
  noteMade(made);
  return made;
}

export function unroll(last: readonly Trail[]): { steps: Step[]; links: Link[] } {
  const all = [...reach(last, ({ before }) => before)].sort((a, b) => a.serial - b.serial);
  return { steps: all.flatMap(({ step }) => step ?? []), links: all.flatMap(({ links }) => links) };
}
