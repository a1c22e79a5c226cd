import type { LintOptions } from '../lint/lint.ts';
import type { Preset } from '../lint/rule.ts';

/** How the export at a path is to be linted. A preset from the command line wins. */
export function lintOptionsFor(_path: string, preset?: Preset): LintOptions {
  return { preset };
}
