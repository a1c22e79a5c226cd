import type { Json, JsonPath } from '../common/json.ts';
import type { Location } from '../export/location.ts';
import type { ExportDocument } from '../export/read.ts';
import type { Connection, Workflow, WorkflowNode } from '../export/workflow.ts';
import type { Sketch } from '../nodes/sketch.ts';

export const PRESETS = ['strict', 'team'] as const;
export type Preset = (typeof PRESETS)[number];

export const SEVERITIES = ['error', 'warning', 'info'] as const;
export type Severity = (typeof SEVERITIES)[number];

/** A rule is one file in `rules/`, named after its id, whose default export is this. */
export interface Rule {
  readonly id: string;
  /** What it finds, in a line. */
  readonly summary: string;
  /** Why that matters, and where the rule's limits lie. Markdown. */
  readonly reason: string;
  readonly severity: Readonly<Record<Preset, Severity | 'off'>>;
  readonly examples: { readonly bad: Sketch; readonly good: Sketch };
  /** It answers for an inline sub-workflow at the node that holds it, so it is not run on that one again. */
  readonly coversInline?: true;
  check(workflow: Workflow, context: Context): Iterable<Problem>;
  /** Checks what a file holds around its workflows. These paths start at the document. */
  checkWrapper?(document: ExportDocument, context: Context): Iterable<Problem>;
}

export interface Context {
  readonly preset: Preset;
  /** Whether the config lets this node reach outside n8n. */
  allows(node: WorkflowNode): boolean;
  /** For a rule that leaves a cause to another, and must report it after all where that one is off. */
  readonly isOn: (ruleId: string) => boolean;
}

/** What a rule reports. The engine turns its location into a line, a column and a frame. */
export interface Problem extends Location {
  readonly node?: WorkflowNode;
  /** What will go wrong, naming the node as the editor does. */
  readonly message: string;
  /** What to click or type. */
  readonly fix: string;
  readonly route?: readonly Connection[];
  /** The most that it is, where it does less harm than the rule's worst, or is in doubt. */
  readonly severity?: Severity;
  /** Changes that are safe to make unasked, and that end the problem. */
  readonly repair?: readonly Change[];
}

/** A value to set. The keys of its path need not exist yet. */
export interface Change {
  readonly path: JsonPath;
  readonly value: Json;
}
