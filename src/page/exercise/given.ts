// What `flowlatch page --rubric` puts before the page's own script.
import type { Rubric } from '../../grade/rubric/rubric.ts';

export interface Module {
  /** By what it requires, the place of that module in the list. */
  readonly needs: Readonly<Record<string, number>>;
  readonly run: (...scope: unknown[]) => void;
}

export interface Given {
  readonly rubric: Rubric;
  /** From the installed copy of n8n's package. The first only says where the entries are. */
  readonly modules: readonly Module[];
  /** In base 64. */
  readonly files: Readonly<Record<string, string>>;
  readonly builtins: readonly string[];
}

declare const FLOWLATCH: Given;

export const GIVEN = FLOWLATCH;
