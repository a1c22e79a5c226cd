import type { JsonObject } from '../../common/json.ts';
import type { Reads } from '../expression/variables.ts';
import type { Item } from '../state.ts';

/** A value with a number that is the same each time, since JSON keeps no identity. */
export type Numbered<T> = readonly [id: number, value: T];

/** The one way out of the sandbox. Only JSON crosses, and none of these has an effect outside the run. */
export interface Host extends Reads {
  numberedOutput(...where: Parameters<Reads['output']>): Numbered<Numbered<Item>[]>;
  numberedItem(
    read: 'ancestor' | 'positional' | 'outputItem',
    ...where: Parameters<Reads['outputItem']>
  ): Numbered<Item> | undefined;
  /** n8n's own `toNumber()`, which knows the world's currency signs. */
  toNumber(text: string): number;
  jsonError(text: string): string | undefined;
  /** V8's words for an error of QuickJS. */
  reword(name: string, message: string, stack: string): string;
  staticData(scope: string): JsonObject;
  keepStaticData(scope: string, data: JsonObject): void;
  /** The run's clock, in milliseconds since 1970. */
  now(): number;
  /** The next of a series that is the same in each run. */
  seed(): number;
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
