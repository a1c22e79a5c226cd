// What grading gives, for whichever rubric. Reports and gradebooks read only this.
import type { Mask } from '../analysis/secrets/mask.ts';
import type { Workflow } from '../export/workflow.ts';
import type { RunResult } from '../run/types.ts';

export type Verdict = 'pass' | 'fail' | 'review';

/** `fail` and `review` decide a verdict. A `note` fails only when grading is strict. */
export type Level = 'fail' | 'review' | 'note';

export interface Reason {
  /** The id of the rubric's check, or of something that can happen under any rubric, such as `cannot-run`. */
  readonly topic: string;
  readonly level: Level;
  /** The mistake in a few words. It is the same for every student with this topic and level. */
  readonly title: string;
  /** What happened, naming nodes as the editor does. */
  readonly message: string;
  /** What to click or type. */
  readonly fix: string;
  /** The part of the course to read again. */
  readonly revisit?: string;
  readonly node?: string;
  /** The `path` of the file that it is about. */
  readonly file?: string;
}

export interface Points {
  /** With the verdict `review`, these are not final. */
  readonly earned: number;
  readonly possible: number;
}

export interface CheckResult {
  readonly id: string;
  readonly title: string;
  /** What it is to fail this check. */
  readonly level: Level;
  /** `skipped` follows from another check that it needs. */
  readonly status: 'passed' | 'failed' | 'undecided' | 'skipped';
  /** Only for a check that has points of its own. */
  readonly points?: Points;
}

/** What became of one file. */
export interface FileAccount {
  readonly path: string;
  readonly kind: 'workflow' | 'trace' | 'system' | 'picture' | 'unreadable' | 'refused';
  /** Why some or all of it was not used. */
  readonly reason?: string;
}

/** One student's result. It is plain data, and every secret in it is already masked. */
export interface Submission {
  readonly student: string;
  /** Moodle's or Canvas's. */
  readonly id?: string;
  readonly late?: boolean;
  readonly verdict: Verdict;
  readonly points: Points;
  /** An instructor gave the verdict and the points. `why` is what had needed a person. */
  readonly decision?: { readonly why: string; readonly comment?: string };
  /** In the rubric's order. */
  readonly checks: readonly CheckResult[];
  /** Failures, then what needs a person, then notes. */
  readonly reasons: readonly Reason[];
  readonly files: readonly FileAccount[];
  /** How often their workflows were run. */
  readonly effort: { readonly runs: number };
}

/** What a report says about the rubric. */
export interface Exercise {
  readonly title: string;
  /** What a pass means, to follow "passes:". */
  readonly passed: string;
}

/** One run of a workflow. `route` holds just the nodes that ran, in order, with the items that left each output. */
export interface ShownRun extends Pick<RunResult, 'status' | 'error' | 'route'> {
  /** The scenario's name, to complete "with ...". */
  readonly given: string;
}

/** A result with what it takes to draw it. Keep only `submission`, and the memory of a class stays small. */
export interface Graded {
  readonly exercise: Exercise;
  readonly submission: Submission;
  /** The workflow that decided the verdict, and the run that shows why. Neither is masked. */
  readonly shown?: { readonly workflow: Workflow; readonly outcome?: ShownRun; readonly mask: Mask };
  readonly nodeIds: readonly string[];
}

const LEVELS: readonly Level[] = ['fail', 'review', 'note'];

export function gravestFirst(a: { readonly level: Level }, b: { readonly level: Level }): number {
  return LEVELS.indexOf(a.level) - LEVELS.indexOf(b.level);
}
