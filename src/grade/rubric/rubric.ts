// A rubric as it is graded by. It is plain data, so the offline page can hold one.
import type { JsonObject } from '../../common/json.ts';
import type { Setup } from '../../scenario/schema.ts';
import type { Exercise, Level } from '../result.ts';
import type { RubricFile, Wanted } from './schema.ts';

export interface Criterion {
  readonly id: string;
  readonly title: string;
  readonly level: Level;
  readonly points?: number;
  readonly feedback?: string;
  readonly revisit?: string;
  /** The rule that must not fire, if it is one. */
  readonly rule?: string;
}

export interface Check {
  readonly id: string;
  readonly needs: readonly string[];
  readonly expect: Wanted;
  readonly never?: Wanted;
  readonly unless?: Wanted;
}

/** One run to make: a scenario, with one of its examples if it has any. */
export interface Case {
  readonly name: string;
  readonly setup: Setup;
  readonly cells: JsonObject;
  readonly record?: JsonObject;
  readonly trace?: 'prose';
  readonly checks: readonly Check[];
}

export interface Rubric
  extends Exercise, Pick<RubricFile, 'nodes' | 'labels' | 'record' | 'variants' | 'standIns'> {
  readonly passAt: number;
  /** The rules first. */
  readonly criteria: readonly Criterion[];
  readonly cases: readonly Case[];
  /** By Data Table, every column that the rubric names. */
  readonly columns: Readonly<Record<string, readonly string[]>>;
}
