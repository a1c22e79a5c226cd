import type { WorkflowNode } from '../../export/workflow.ts';
import type { RowMarks } from '../scope.ts';
import type { Definition } from '../step.ts';
import type { Source } from './source.ts';
import type { Sight } from './values.ts';

/** One way to write a node. It is used only if its definition builds back to the node's own parameters. */
export interface Proposal {
  readonly method: string;
  /** The arguments between the name and the settings. `declare` gives a value a name of its own. */
  arguments(declare: Declare): unknown[];
  readonly settings?: object;
  readonly rows?: readonly RowMarks[];
  readonly definition: Definition;
}

export type Declare = (hint: string, source: Source) => Source;

export type Form = (node: WorkflowNode, sight: Sight) => Proposal | undefined;

/** The `version` setting of a short form, which is left out at its default. Undefined if the form lacks the version. */
export function versionAmong<const Version extends number>(
  { json }: WorkflowNode,
  [byDefault, ...others]: readonly Version[],
): { version?: Version } | undefined {
  if (json.typeVersion === byDefault) return {};
  const version = others.find((other) => other === json.typeVersion);
  return version && { version };
}

export function stringIn(value: unknown): string | undefined {
  return typeof value === 'string' ? value : undefined;
}

export function booleanIn(value: unknown): boolean | undefined {
  return typeof value === 'boolean' ? value : undefined;
}

export function numberIn(value: unknown): number | undefined {
  return typeof value === 'number' ? value : undefined;
}
