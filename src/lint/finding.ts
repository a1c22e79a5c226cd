import type { Position } from '../export/locate.ts';
import type { Ignore } from './config.ts';
import type { Severity } from './rule.ts';
import type { Verdict } from './verdict.ts';

/** A problem at its place in a file. It is plain data, and every secret in it is already masked. */
export interface Finding extends Position {
  readonly rule: string;
  readonly severity: Severity;
  readonly message: string;
  readonly fix: string;
  /** Null for a finding about the workflow or the file as a whole. */
  readonly node: string | null;
  /** The workflow's name, in a file that holds several. */
  readonly workflow?: string;
  /** The place ends on its first line, just before this column. */
  readonly endColumn: number;
  readonly frame: Frame;
  readonly route?: readonly Stop[];
  /** With the rule and the node, this recognises the finding after edits elsewhere in the file. */
  readonly mark: string;
  /** Of the node's settings. It is only for a baseline, and no report has it. */
  readonly digest?: string;
  /** `--fix` repairs it. */
  readonly fixable?: true;
}

/** The source line, cut down around the place if it is long. `start` and `end` index `text`. */
export interface Frame {
  readonly text: string;
  readonly start: number;
  readonly end: number;
}

/** One node of a route, with the output that the route leaves it by. */
export interface Stop {
  readonly node: string;
  readonly output?: number;
  /** The output's name, where the node has several. */
  readonly branch?: string;
}

export interface LintResult {
  readonly workflows: number;
  readonly findings: readonly Finding[];
  /** One for each workflow, in the file's order. */
  readonly verdicts?: readonly Verdict[];
  /** For each finding that is left out because of an ignore, that ignore. */
  readonly ignored?: readonly Ignore[];
  /** How many findings are left out because the baseline has them. */
  readonly baselined?: number;
  /** How many errors are reported although a config or baseline that is not trusted accepts them. */
  readonly overruled?: number;
  /** Why some or all of the file was not read. */
  readonly error?: string;
  readonly errorPosition?: Position;
  /** The error only says that the file is another kind of JSON. */
  readonly notAWorkflow?: true;
}

export interface FileResult extends LintResult {
  readonly path: string;
  /** How many findings `--fix` repaired. */
  readonly fixed?: number;
}

export function isError({ severity }: Finding): boolean {
  return severity === 'error';
}
