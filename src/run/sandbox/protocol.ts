import type { JsonObject } from '../../common/json.ts';
import type { Reads } from '../expression/variables.ts';

/** The one way out of the sandbox. Only JSON crosses, and none of these has an effect outside the run. */
export interface Host extends Reads {
  jsonError(text: string): string | undefined;
  /** V8's words for an error of QuickJS. */
  reword(name: string, message: string, stack: string): string;
  staticData(scope: string): JsonObject;
  keepStaticData(scope: string, data: JsonObject): void;
  /** Luxon's source, and the workflow's time zone. */
  dates(): { source: string; zone: string };
  /** QuickJS has no `Intl`. */
  intl(format: string, method: string, locale: unknown, options: unknown, values: unknown[]): unknown;
}

/** What the host asks of the sandbox. `value` and `text` are expressions; the others are Code in its two modes. */
export type Job = 'value' | 'text' | 'eachItem' | 'allItems';

export interface Answer {
  readonly value?: unknown;
  /** JSON has no way to write these. */
  readonly special?: { readonly kind: 'date' | 'number'; readonly text: string };
  readonly error?: { readonly message: string; readonly stack?: string };
}
